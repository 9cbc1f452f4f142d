package io.github.rankgauge.analysis;

import io.github.rankgauge.environment.Problem;
import io.github.rankgauge.internal.Printable;
import io.github.rankgauge.internal.Units;
import io.github.rankgauge.metrics.Totals;
import io.github.rankgauge.profile.Profile;
import io.github.rankgauge.run.GpuProblem;
import io.github.rankgauge.run.RankTable;
import io.github.rankgauge.run.Run;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Finds the warnings of an analysis. */
final class WarningRules {
  /** As run/watcher_client.cpp words it. */
  private static final String REFUSED = "[not sampled: the kernel refuses perf_event_open]";

  private static final double MOST_OVERHEAD = 0.03;

  /** Even the shortest job pays for its first samples. */
  private static final double LEAST_OVERHEAD_NANOS = 2e6;

  private final AnalysisScope scope;
  private final Totals totals;
  private final List<Warning> warnings = new ArrayList<>();

  private WarningRules(AnalysisScope scope) {
    this.scope = scope;
    totals = scope.result().totals();
  }

  static List<Warning> about(AnalysisScope scope) {
    List<Warning> warnings = aboutFigures(scope);
    for (Problem problem : scope.run().environment().problems()) {
      // Both may find a node oversubscribed, and the environment knows the ranks.
      warnings.removeIf(warning -> warning.id().equals(problem.id()));
      warnings.add(new Warning(problem.id(), problem.message()));
    }
    return warnings;
  }

  static List<Warning> aboutFigures(AnalysisScope scope) {
    WarningRules rules = new WarningRules(scope);
    rules.checkCompleteness();
    rules.checkThreads();
    scope
        .machine()
        .ifPresent(model -> rules.warnings.addAll(ModelComparison.warnings(scope, model)));
    rules.checkCores();
    rules.checkGpus();
    rules.checkOpenRegions();
    rules.checkOverhead();
    scope.profile().ifPresent(rules::checkSampling);
    return rules.warnings;
  }

  private void checkSampling(Profile profile) {
    if (IntStream.range(1, profile.size()).anyMatch(node -> profile.frame(node).equals(REFUSED))) {
      warn(
          "not-sampled",
          "The profile has only the time in MPI of some ranks, since the kernel refuses perf_event_open. That needs kernel.perf_event_paranoid at 2 or less, and in Docker --cap-add PERFMON.");
    }
  }

  private void checkOverhead() {
    double share = Overhead.of(scope.sampled()).orElse(0);
    if (share > MOST_OVERHEAD
        && share * (double) scope.run().region(Run.GLOBAL).totals().elapsedTime()
            > LEAST_OVERHEAD_NANOS) {
      warn(
          "overhead",
          "Measuring took about %.1f%% of the run, since its MPI calls, regions or file accesses are so many and so short. Their times are too long by that much.",
          100 * share);
    }
  }

  private void checkCores() {
    if (totals.numOversubscribedNodes() > 0) {
      warn(
          Problem.OVERSUBSCRIBED,
          "There are more ranks or threads than cores on %s, so waiting for a core counts as work or as MPI.",
          Units.count(totals.numOversubscribedNodes(), "node"));
    }
  }

  private void checkOpenRegions() {
    List<String> open =
        scope.run().regions().keySet().stream()
            .filter(name -> scope.isWholeRun() || name.equals(scope.region()))
            .filter(name -> scope.run().region(name).totals().numStillOpen() > 0)
            .toList();
    if (!open.isEmpty()) {
      warn(
          "open-region",
          "Still open at the end, and closed there: the region %s%s.",
          Printable.name(open.get(0)),
          open.size() > 1 ? " and " + Units.count(open.size() - 1, "other") : "");
    }
  }

  private void checkCompleteness() {
    Run run = scope.run();
    if (!run.complete()) {
      warn(
          "incomplete",
          "The job did not end normally; this is what was measured until %s. %s",
          run.hang().isPresent() ? "it hung" : "then",
          Printable.of(run.ending().orElseThrow().reason()));
    }
    if (Timeline.hasUnalignedClocks(run)) {
      warn(
          "unaligned-clocks",
          "The nodes' clocks were not aligned, so waiting cannot be told from transfer. That takes UDP over IPv4 to rank 0's node, and a job that lasts some tenths of a second, with neither RANKGAUGE_ALIGN_CLOCKS nor RANKGAUGE_SNAPSHOTS off.");
    }
    long missing = run.nodeOfRank().size() - run.region(Run.GLOBAL).totals().numMpiRanks();
    if (missing > 0 && run.complete() && !run.origin().job().isEmpty()) {
      warn(
          "missing-ranks",
          "%s of %s ran without the probe, and the figures are those of the others. Every node must see the run's folder, and every rank link MPI dynamically and keep LD_PRELOAD.",
          missing,
          Units.count(run.nodeOfRank().size(), "rank"));
    }
  }

  private void checkGpus() {
    if (totals.numSharedGpus() > 0) {
      warn(
          "shared-gpu",
          "Ranks share %s, so the GPU times are upper bounds.",
          Units.count(totals.numSharedGpus(), "GPU"));
    }
    if (totals.numUnseenGpuRanks() > 0) {
      long problem =
          Arrays.stream(scope.result().ranks().column("gpuProblem"))
              .filter(code -> code != 0)
              .findFirst()
              .orElse(0);
      warn("no-cupti", "%s", GpuProblem.explain(totals.numUnseenGpuRanks(), problem));
    }
  }

  private void checkThreads() {
    if (totals.numUnseenTeams() > 0) {
      warn(
          "no-ompt",
          "The thread factors are n/a: the OpenMP runtime of %s reports nothing through OMPT, which GCC's libgomp lacks. Measure with 'rankgauge run --libomp' to use LLVM's libomp (Debian: libomp-dev).",
          Units.count(totals.numUnseenTeams(), "rank"));
    }
    if (scope.run().origin().countsIdleWorkersTwice() && totals.usesThreads()) {
      warn(
          "talp-idle-workers",
          "This version of TALP counts workers that idle during MPI twice, so parallel efficiency is too low and serial code too long.");
    }
    double elsewhere = scope.timeOfFunctions() - totals.mpiTime();
    if (scope.isWholeRun()
        && elsewhere > Finding.NEGLIGIBLE_SHARE * (totals.usefulTime() + totals.mpiTime())) {
      warn(
          "other-threads",
          "Other threads spent %s in MPI. The factors follow only the thread that started it, and its parallel sections.",
          Units.time(elsewhere));
    }
    Delays delays = new Delays(scope);
    RankTable ranks = scope.result().ranks();
    Integer row = delays.mostDescheduledRow().orElse(null);
    if (row != null && delays.descheduling().isEmpty()) {
      warn(
          "descheduled",
          "Rank %s was descheduled for %s of its %s of useful time%s: it shares a core, or sleeps.",
          ranks.rankAt(row),
          Units.time(ranks.perCpu("descheduledTime", row)),
          Units.time(ranks.perCpu("usefulTime", row)),
          totals.usesThreads() ? " a thread" : "");
    }
  }

  private void warn(String id, String pattern, Object... arguments) {
    warnings.add(new Warning(id, Units.format(pattern, arguments)));
  }
}
