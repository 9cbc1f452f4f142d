package io.github.rankgauge.analysis;

import io.github.rankgauge.environment.Problem;
import io.github.rankgauge.internal.Units;
import io.github.rankgauge.metrics.Factor;
import io.github.rankgauge.metrics.Loss;
import io.github.rankgauge.metrics.Metrics;
import io.github.rankgauge.metrics.Totals;
import java.util.Optional;
import java.util.function.ObjDoubleConsumer;

/** Words the losses of threads and of GPUs. */
final class ThreadAndGpuCauses {
  private ThreadAndGpuCauses() {}

  /** Gives each cause, and its nanoseconds. */
  static void forEach(AnalysisScope scope, Evidence evidence, ObjDoubleConsumer<Cause> action) {
    Totals totals = scope.result().totals();
    Optional<Problem> crowded = evidence.problem(Problem.TEAM_ONE_CORE, Problem.OVERSUBSCRIBED);
    Metrics metrics = scope.metrics();
    long perRank = totals.numOmpParallels() / Math.max(1, totals.numMpiRanks());
    String sections = "A rank runs " + Units.count(perRank, "parallel section") + ".";
    action.accept(
        evidence
            .causeOf(
                Loss.Cause.UNEVEN_THREADS,
                "they wait for each other",
                "Their load balance is "
                    + Units.efficiency(metrics.get(Factor.OMP_LOAD_BALANCE))
                    + ".",
                "Hand the work out in smaller pieces, as schedule(dynamic) does.")
            .causedBy(crowded),
        Losses.to(Loss.Cause.UNEVEN_THREADS, metrics));
    action.accept(
        evidence
            .causeOf(
                Loss.Cause.THREAD_SCHEDULING,
                "every thread of a parallel section waits that long",
                sections,
                "Merge small parallel sections into fewer.")
            .causedBy(crowded),
        Losses.to(Loss.Cause.THREAD_SCHEDULING, metrics));
    action.accept(
        evidence.causeOf(
            Loss.Cause.SERIAL_SECTION,
            "workers idle while one thread computes",
            "The coverage of parallel sections is "
                + Units.efficiency(metrics.get(Factor.OMP_COVERAGE_EFFICIENCY))
                + ".",
            "Run that code on the whole team, or use more ranks with fewer threads."),
        Losses.to(Loss.Cause.SERIAL_SECTION, metrics));
    // A host that waits for a busy GPU loses nothing that could be won back.
    double idleShare = 1 - metrics.get(Factor.GPU_PARALLEL_EFFICIENCY).orElse(0);
    action.accept(
        evidence.causeOf(
            Loss.Cause.GPU_RUNTIME,
            "the host spends that long in CUDA calls, and the GPU idles as long",
            evidence.devices(),
            "Keep data on the device, queue more work before waiting, and copy from pinned memory."),
        Math.min(
            Losses.to(Loss.Cause.GPU_RUNTIME, metrics), idleShare * (double) totals.elapsedTime()));
  }
}
