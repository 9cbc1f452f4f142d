package io.github.rankgauge.analysis;

import io.github.rankgauge.environment.Problem;
import io.github.rankgauge.internal.Printable;
import io.github.rankgauge.internal.Units;
import io.github.rankgauge.metrics.Totals;
import io.github.rankgauge.run.GpuProblem;
import io.github.rankgauge.run.Run;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Finds the warnings of an analysis. */
final class WarningRules {
  private WarningRules() {}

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
    Totals totals = scope.result().totals();
    List<Warning> warnings = new ArrayList<>();
    scope
        .run()
        .ending()
        .map(
            ending ->
                "The job did not end normally; this is what was measured until then. "
                    + Printable.of(ending.reason()))
        .ifPresent(message -> warnings.add(new Warning("incomplete", message)));
    addAboutMissingRanks(scope.run(), warnings);
    addAboutThreads(scope, warnings);
    scope.machine().ifPresent(machine -> warnings.addAll(ModelComparison.warnings(scope, machine)));
    if (totals.numOversubscribedNodes() > 0) {
      warnings.add(
          new Warning(
              Problem.OVERSUBSCRIBED,
              "There are more ranks or threads than cores on %s, so waiting for a core counts as work or as MPI."
                  .formatted(Units.count(totals.numOversubscribedNodes(), "node"))));
    }
    addAboutGpus(scope, warnings);
    List<String> open =
        scope.run().regions().keySet().stream()
            .filter(name -> scope.isWholeRun() || name.equals(scope.region()))
            .filter(name -> scope.run().region(name).totals().numStillOpen() > 0)
            .toList();
    if (!open.isEmpty()) {
      warnings.add(
          new Warning(
              "open-region",
              "Still open at the end, and closed there: the region %s%s."
                  .formatted(
                      Printable.name(open.get(0)),
                      open.size() > 1 ? " and " + Units.count(open.size() - 1, "other") : "")));
    }
    return warnings;
  }

  private static void addAboutMissingRanks(Run run, List<Warning> warnings) {
    long missing = run.nodeOfRank().size() - run.region(Run.GLOBAL).totals().numMpiRanks();
    if (missing > 0 && run.complete() && !run.origin().job().isEmpty()) {
      warnings.add(
          new Warning(
              "missing-ranks",
              "%s of %s ran without the probe, and the figures are those of the others. Every node must see the run's folder, and every rank link MPI dynamically and keep LD_PRELOAD."
                  .formatted(missing, Units.count(run.nodeOfRank().size(), "rank"))));
    }
  }

  private static void addAboutGpus(AnalysisScope scope, List<Warning> warnings) {
    Totals totals = scope.result().totals();
    if (totals.numSharedGpus() > 0) {
      warnings.add(
          new Warning(
              "shared-gpu",
              "Ranks share %s, so the GPU times are upper bounds."
                  .formatted(Units.count(totals.numSharedGpus(), "GPU"))));
    }
    if (totals.numUnseenGpuRanks() > 0) {
      long problem =
          Arrays.stream(scope.result().ranks().column("gpuProblem"))
              .filter(code -> code != 0)
              .findFirst()
              .orElse(0);
      warnings.add(
          new Warning("no-cupti", GpuProblem.explain(totals.numUnseenGpuRanks(), problem)));
    }
  }

  private static void addAboutThreads(AnalysisScope scope, List<Warning> warnings) {
    Totals totals = scope.result().totals();
    if (totals.numUnseenTeams() > 0) {
      warnings.add(
          new Warning(
              "no-ompt",
              "The thread factors are n/a: the OpenMP runtime of %s reports nothing through OMPT, which GCC's libgomp lacks. Measure with 'rankgauge run --libomp' to use LLVM's libomp (Debian: libomp-dev)."
                  .formatted(Units.count(totals.numUnseenTeams(), "rank"))));
    }
    if (scope.run().origin().countsIdleWorkersTwice() && totals.usesThreads()) {
      warnings.add(
          new Warning(
              "talp-idle-workers",
              "This version of TALP counts workers that idle during MPI twice, so parallel efficiency is too low and serial code too long."));
    }
    double elsewhere = scope.timeOfFunctions() - totals.mpiTime();
    if (scope.isWholeRun()
        && elsewhere > Finding.NEGLIGIBLE_SHARE * (totals.usefulTime() + totals.mpiTime())) {
      warnings.add(
          new Warning(
              "other-threads",
              "Other threads spent %s in MPI. The factors follow only the thread that started it, and its parallel sections."
                  .formatted(Units.time(elsewhere))));
    }
    Delays delays = new Delays(scope);
    delays
        .mostDescheduledRow()
        .filter(row -> delays.descheduling().isEmpty())
        .map(
            row ->
                "Rank %s was descheduled for %s of its %s of useful time%s: it shares a core, sleeps, or waits for I/O."
                    .formatted(
                        scope.result().ranks().rankAt(row),
                        Units.time(scope.result().ranks().perCpu("descheduledTime", row)),
                        Units.time(scope.result().ranks().perCpu("usefulTime", row)),
                        totals.usesThreads() ? " a thread" : ""))
        .ifPresent(message -> warnings.add(new Warning("descheduled", message)));
  }
}
