package io.github.rankgauge.report;

import io.github.rankgauge.internal.Printable;
import io.github.rankgauge.internal.Units;
import io.github.rankgauge.metrics.Loss;
import io.github.rankgauge.monitor.internal.CallGroup;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Turns the losses of a report's region into findings. */
final class Diagnosis {
  private static final String COSTS = " costs ";

  private final Report report;
  private final Delays delays;
  private final List<Finding> findings = new ArrayList<>();

  Diagnosis(Report report) {
    this.report = report;
    delays = new Delays(report.result());
    delays.collector().ifPresent(this::addCollector);
    delays.descheduling().ifPresent(this::addDescheduling);
    report.metrics().losses().forEach(this::add);
    findings.sort(Comparator.comparingDouble(Finding::seconds).reversed());
  }

  /** The losses that matter, the largest first. */
  List<Finding> findings() {
    return findings;
  }

  /** What costs most, and what the factors cannot show. */
  String verdict() {
    if (report.metrics().parallelEfficiency().isEmpty()) {
      return "No time was measured, so there is nothing to judge.";
    } else if (findings.isEmpty()) {
      return report.result().totals().numUnseenTeams() > 0
          ? "MPI loses almost no time: nothing there costs as much as 2% of it."
          : "Almost no time is lost: nothing costs as much as 2% of it.";
    }
    return findings.get(0).message().replaceFirst(COSTS, " costs most, ")
        + findings.stream()
            .skip(1)
            .filter(Finding::hidesInUsefulTime)
            .map(finding -> " " + finding.message())
            .collect(Collectors.joining());
  }

  private void addCollector(Delays.Delay delay) {
    String effect = "rank %s pauses for %s".formatted(delay.rank(), Units.time(delay.own()));
    add(Finding.COLLECTOR, delay.gain(), "Garbage collection", effect + waitingFor(delay));
  }

  private void addDescheduling(Delays.Delay delay) {
    String effect =
        "rank %s was descheduled for %s of its useful time%s. It shares a core, sleeps, or waits for I/O"
            .formatted(delay.rank(), Units.time(delay.own()), waitingFor(delay));
    add(Finding.DESCHEDULING, delay.gain(), "Having no CPU", effect);
  }

  private String waitingFor(Delays.Delay delay) {
    return shareOf(delay.imbalance()) >= Finding.NEGLIGIBLE_SHARE / 2
        ? ", and the other ranks wait for it"
        : "";
  }

  private void add(Loss loss) {
    String id = Finding.idOf(loss.cause());
    double nanos = loss.seconds() * Units.NANOS_PER_SECOND;
    String subject = subjectOf(loss.cause());
    switch (loss.cause()) {
      case UNEVEN_WORK -> {
        double explained =
            delays.collector().map(Delays.Delay::imbalance).orElse(0.0)
                + delays.descheduling().map(Delays.Delay::imbalance).orElse(0.0);
        String rank = delays.busiestRank().map(number -> "rank " + number).orElse("the busiest");
        add(id, nanos - Math.max(explained, 0), subject, "the other ranks wait for " + rank);
      }
      case COMMUNICATION ->
          add(id, nanos, subject, "even the busiest rank spends that long in MPI" + costliest());
      case UNEVEN_THREADS -> add(id, nanos, subject, "they wait for each other");
      case THREAD_SCHEDULING ->
          add(id, nanos, subject, "every thread of a parallel section waits that long");
      case SERIAL_SECTION -> add(id, nanos, subject, "workers idle while one thread computes");
      case GPU_RUNTIME -> add(id, nanos, subject, "the host spends that long in CUDA calls");
    }
  }

  static String subjectOf(Loss.Cause cause) {
    return switch (cause) {
      case UNEVEN_WORK -> "Uneven work";
      case COMMUNICATION -> "Communication";
      case UNEVEN_THREADS -> "Uneven work among threads";
      case THREAD_SCHEDULING -> "Scheduling threads";
      case SERIAL_SECTION -> "Serial code";
      case GPU_RUNTIME -> "Waiting for the GPU";
    };
  }

  private void add(String id, double nanos, String subject, String effect) {
    if (shareOf(nanos) >= Finding.NEGLIGIBLE_SHARE) {
      String message =
          Units.format(
              "%s%s%s (%.0f%% of the %s): %s.",
              subject,
              COSTS,
              Units.time(nanos),
              100 * shareOf(nanos),
              report.isWholeRun() ? "run" : "region",
              effect);
      findings.add(new Finding(id, nanos / Units.NANOS_PER_SECOND, message));
    }
  }

  private double shareOf(double nanos) {
    return nanos / (double) Math.max(report.result().totals().elapsedTime(), 1);
  }

  private String costliest() {
    List<Map.Entry<String, CallGroup.Sums>> functions = Extremes.costliestFunctions(report);
    // The list lacks the calls of inner regions, and one of those may have taken longer.
    double unlisted = report.result().totals().mpiTime() - Extremes.timeOf(functions);
    return functions.stream()
        .findFirst()
        .filter(function -> function.getValue().time() >= unlisted)
        .map(function -> ", and " + Printable.of(function.getKey()) + " takes longest")
        .orElse("");
  }
}
