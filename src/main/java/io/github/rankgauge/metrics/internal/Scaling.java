package io.github.rankgauge.metrics.internal;

import io.github.rankgauge.metrics.Metrics;
import io.github.rankgauge.metrics.Totals;
import java.util.List;
import java.util.OptionalDouble;

/** How a problem's size follows the CPUs, and the POP factors between two runs of a region. */
public enum Scaling {
  /** The problem stays the same. */
  STRONG,
  /** The problem grows with the CPUs. */
  WEAK;

  private static final double LEAST_WEAK_GROWTH = 0.75;

  /** The factors of a run against the reference, the run with the fewest CPUs. */
  public enum Factor {
    /** The reference's elapsed time over this run's. */
    SPEEDUP("speedup"),
    /** Parallel efficiency times computation scalability. */
    GLOBAL_EFFICIENCY("globalEfficiency"),
    /** What growing useful time leaves: the product of the next three. */
    COMPUTATION_SCALABILITY("computationScalability"),
    /** What more instructions leave. */
    INSTRUCTION_SCALING("instructionScaling"),
    /** What fewer instructions per cycle leave. */
    IPC_SCALING("ipcScaling"),
    /** What a slower clock leaves. */
    FREQUENCY_SCALING("frequencyScaling");

    private final String key;

    Factor(String key) {
      this.key = key;
    }

    /** The name in JSON and CSV. */
    public String key() {
      return key;
    }
  }

  /** Strong if the work of any run grows much less than its CPUs, or if no run has more CPUs. */
  public static Scaling guess(List<Totals> byCpus) {
    Totals reference = byCpus.get(0);
    boolean counted = haveCounters(byCpus);
    boolean grows = false;
    for (Totals run : byCpus) {
      double cpus = (double) run.numCpus() / (double) reference.numCpus();
      double work =
          counted
              ? run.instructions() / reference.instructions()
              : run.usefulTime() / reference.usefulTime();
      if (cpus > 1 && work < LEAST_WEAK_GROWTH * cpus) {
        return STRONG;
      }
      grows |= cpus > 1;
    }
    return grows ? WEAK : STRONG;
  }

  /** Whether all of them have cycles and instructions. */
  public static boolean haveCounters(List<Totals> runs) {
    return runs.stream().allMatch(run -> run.cycles() > 0 && run.instructions() > 0);
  }

  /** One factor. It is empty where a time or a counter that it needs is 0. */
  public OptionalDouble compute(Factor factor, Totals reference, Metrics metrics) {
    Totals run = metrics.totals();
    double size = this == WEAK ? (double) run.numCpus() / (double) reference.numCpus() : 1;
    double computation = size * reference.usefulTime() / run.usefulTime();
    double value =
        switch (factor) {
          case SPEEDUP -> (double) reference.elapsedTime() / (double) run.elapsedTime();
          case GLOBAL_EFFICIENCY -> computation * metrics.parallelEfficiency().orElse(0);
          case COMPUTATION_SCALABILITY -> computation;
          case INSTRUCTION_SCALING -> size * reference.instructions() / run.instructions();
          case IPC_SCALING ->
              (run.instructions() / run.cycles()) / (reference.instructions() / reference.cycles());
          case FREQUENCY_SCALING ->
              (run.cycles() / run.usefulTime()) / (reference.cycles() / reference.usefulTime());
        };
    return value > 0 && Double.isFinite(value) ? OptionalDouble.of(value) : OptionalDouble.empty();
  }
}
