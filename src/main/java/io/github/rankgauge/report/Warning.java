package io.github.rankgauge.report;

import io.github.rankgauge.environment.Problem;
import io.github.rankgauge.internal.Printable;
import io.github.rankgauge.internal.Units;
import io.github.rankgauge.metrics.Totals;
import io.github.rankgauge.monitor.internal.GpuProblem;
import io.github.rankgauge.monitor.internal.Run;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A reason to read the figures with care, or a fault of the job's set-up. */
record Warning(String id, String message) {
  static List<Warning> about(Report report) {
    List<Warning> warnings = aboutFigures(report);
    for (Problem problem : report.run().environment().problems()) {
      // Both may find a node oversubscribed, and the environment knows the ranks.
      warnings.removeIf(warning -> warning.id().equals(problem.id()));
      warnings.add(new Warning(problem.id(), problem.message()));
    }
    return warnings;
  }

  static List<Warning> aboutFigures(Report report) {
    Totals totals = report.result().totals();
    List<Warning> warnings = new ArrayList<>();
    report
        .run()
        .ending()
        .map(
            ending ->
                "The job did not end normally; this is what was measured until then. "
                    + Printable.of(ending.reason()))
        .ifPresent(message -> warnings.add(new Warning("incomplete", message)));
    addAboutMissingRanks(report.run(), warnings);
    addAboutThreads(report, warnings);
    report.machine().ifPresent(machine -> warnings.addAll(Expectation.warnings(report, machine)));
    if (totals.numOversubscribedNodes() > 0) {
      warnings.add(
          new Warning(
              Problem.OVERSUBSCRIBED,
              "There are more ranks or threads than cores on %s, so waiting for a core counts as work or as MPI."
                  .formatted(Units.count(totals.numOversubscribedNodes(), "node"))));
    }
    addAboutGpus(report, warnings);
    List<String> open =
        report.run().regions().keySet().stream()
            .filter(name -> report.isWholeRun() || name.equals(report.region()))
            .filter(name -> report.resultOf(name).totals().numStillOpen() > 0)
            .toList();
    if (!open.isEmpty()) {
      warnings.add(
          new Warning(
              "open-region",
              "Still open at the end, and closed there: the region %s%s."
                  .formatted(
                      Texts.shortened(open.get(0), Texts.NAME_WIDTH),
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

  private static void addAboutGpus(Report report, List<Warning> warnings) {
    Totals totals = report.result().totals();
    if (totals.numSharedGpus() > 0) {
      warnings.add(
          new Warning(
              "shared-gpu",
              "Ranks share %s, so the GPU times are upper bounds."
                  .formatted(Units.count(totals.numSharedGpus(), "GPU"))));
    }
    if (totals.numUnseenGpuRanks() > 0) {
      long problem =
          Arrays.stream(report.result().ranks().column("gpuProblem"))
              .filter(code -> code != 0)
              .findFirst()
              .orElse(0);
      warnings.add(
          new Warning("no-cupti", GpuProblem.explain(totals.numUnseenGpuRanks(), problem)));
    }
  }

  private static void addAboutThreads(Report report, List<Warning> warnings) {
    Totals totals = report.result().totals();
    if (totals.numUnseenTeams() > 0) {
      warnings.add(
          new Warning(
              "no-ompt",
              "The thread factors are n/a: the OpenMP runtime of %s reports nothing through OMPT, which GCC's libgomp lacks. Measure with 'rankgauge run --libomp' to use LLVM's libomp (Debian: libomp-dev)."
                  .formatted(Units.count(totals.numUnseenTeams(), "rank"))));
    }
    if (report.run().origin().countsIdleWorkersTwice() && totals.usesThreads()) {
      warnings.add(
          new Warning(
              "talp-idle-workers",
              "This version of TALP counts workers that idle during MPI twice, so parallel efficiency is too low and serial code too long."));
    }
    double elsewhere = Extremes.timeOf(Extremes.costliestFunctions(report)) - totals.mpiTime();
    if (report.isWholeRun()
        && elsewhere > Finding.NEGLIGIBLE_SHARE * (totals.usefulTime() + totals.mpiTime())) {
      warnings.add(
          new Warning(
              "other-threads",
              "Other threads spent %s in MPI. The factors follow only the thread that started it, and its parallel sections."
                  .formatted(Units.time(elsewhere))));
    }
    Delays delays = new Delays(report);
    delays
        .mostDescheduledRow()
        .filter(row -> delays.descheduling().isEmpty())
        .map(
            row ->
                "Rank %s was descheduled for %s of its %s of useful time%s: it shares a core, sleeps, or waits for I/O."
                    .formatted(
                        report.result().ranks().rankAt(row),
                        Units.time(report.result().ranks().perCpu("descheduledTime", row)),
                        Units.time(report.result().ranks().perCpu("usefulTime", row)),
                        totals.usesThreads() ? " a thread" : ""))
        .ifPresent(message -> warnings.add(new Warning("descheduled", message)));
  }
}
