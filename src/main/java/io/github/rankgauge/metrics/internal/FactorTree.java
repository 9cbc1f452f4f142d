package io.github.rankgauge.metrics.internal;

import io.github.rankgauge.metrics.Factor;
import io.github.rankgauge.metrics.Metrics;
import io.github.rankgauge.metrics.Model;
import io.github.rankgauge.metrics.Totals;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/**
 * The factors that apply to a region, as a tree in which children multiply to their parent. With
 * threads or GPUs, parallel efficiency is no such product, so MPI and threads stand beside it.
 */
public final class FactorTree {
  /** A factor, and its name with the branches that lead to it. */
  public record Line(Factor factor, String label) {}

  private FactorTree() {}

  /** The lines, top down. */
  public static List<Line> of(Metrics metrics) {
    return ofAll(List.of(metrics));
  }

  /** The lines that apply to any of some runs, which are in one model. */
  public static List<Line> ofAll(List<Metrics> runs) {
    Model model = runs.get(0).model();
    boolean threads = model != Model.MPI && any(runs, Totals::usesThreads);
    boolean gpus = model != Model.MPI && any(runs, Totals::usesGpus);
    List<Line> lines = new ArrayList<>();
    lines.add(new Line(Factor.PARALLEL_EFFICIENCY, "Parallel efficiency"));
    if (any(runs, totals -> totals.numMpiRanks() > 1 || totals.numMpiCalls() > 0)) {
      if (threads || gpus) {
        lines.add(new Line(Factor.MPI_PARALLEL_EFFICIENCY, "MPI efficiency"));
      }
      // Version 1's own MPI efficiency is not the product of these two either.
      boolean product = model != Model.HYBRID_V1 || !(threads || gpus);
      lines.add(
          new Line(
              Factor.MPI_COMMUNICATION_EFFICIENCY,
              (product ? "|- Communication" : "MPI communication") + " efficiency"));
      if (runs.stream().anyMatch(run -> run.transferTime().isPresent())) {
        String indent = product ? "|  " : "";
        lines.add(new Line(Factor.MPI_SERIALIZATION_EFFICIENCY, indent + "|- Serialization"));
        lines.add(new Line(Factor.MPI_TRANSFER_EFFICIENCY, indent + "`- Transfer"));
      }
      lines.add(
          new Line(Factor.MPI_LOAD_BALANCE, product ? "`- Load balance" : "MPI load balance"));
      if (any(runs, totals -> totals.numNodes() > 1)) {
        String indent = product ? "   " : "";
        lines.add(new Line(Factor.MPI_LOAD_BALANCE_IN, indent + "|- within nodes"));
        lines.add(new Line(Factor.MPI_LOAD_BALANCE_OUT, indent + "`- between nodes"));
      }
    }
    if (threads) {
      lines.add(new Line(Factor.OMP_PARALLEL_EFFICIENCY, "Thread efficiency"));
      lines.add(new Line(Factor.OMP_LOAD_BALANCE, "|- Load balance"));
      lines.add(new Line(Factor.OMP_SCHEDULING_EFFICIENCY, "|- Scheduling efficiency"));
      lines.add(new Line(Factor.OMP_COVERAGE_EFFICIENCY, "`- Coverage"));
    }
    if (gpus) {
      lines.add(new Line(Factor.DEVICE_OFFLOAD_EFFICIENCY, "Offload efficiency"));
      lines.add(new Line(Factor.GPU_PARALLEL_EFFICIENCY, "GPU efficiency"));
      lines.add(new Line(Factor.GPU_LOAD_BALANCE, "|- Load balance"));
      lines.add(new Line(Factor.GPU_COMMUNICATION_EFFICIENCY, "|- Communication efficiency"));
      lines.add(new Line(Factor.GPU_ORCHESTRATION_EFFICIENCY, "`- Orchestration efficiency"));
    }
    return lines;
  }

  private static boolean any(List<Metrics> runs, Predicate<Totals> test) {
    return runs.stream().map(Metrics::totals).anyMatch(test);
  }
}
