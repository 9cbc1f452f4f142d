package io.github.rankgauge.report.html;

import io.github.rankgauge.analysis.Analysis;
import io.github.rankgauge.analysis.FunctionTime;
import io.github.rankgauge.internal.Units;
import io.github.rankgauge.run.CallGroup;
import io.github.rankgauge.run.CallSums;
import io.github.rankgauge.run.RegionResult;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The MPI functions, and their time by the size of their messages. */
final class CallSections {
  static final String CALLS = "calls";
  static final String SIZES = "sizes";

  private static final int MOST_SHOWN = 10;

  /** A function with less than this share of the run is folded away. */
  private static final double LEAST_SHARE = 0.005;

  private CallSections() {}

  /** A rank's mean time in MPI, with its wait for the last rank to end. */
  static double timeInMpi(Analysis analysis) {
    return analysis.result().totals().mpiTime() / analysis.ranks() + timeAfterEnd(analysis);
  }

  private static double timeAfterEnd(Analysis analysis) {
    RegionResult region = analysis.result();
    return IntStream.range(0, region.ranks().rows()).mapToDouble(region::idleTimeAt).sum()
        / analysis.ranks();
  }

  static void addCalls(Html page, Analysis analysis) {
    List<Map.Entry<String, CallSums>> functions = analysis.functions();
    if (functions.isEmpty()) {
      return;
    }
    double ranks = analysis.ranks();
    double elapsed = (double) Math.max(1, analysis.result().totals().elapsedTime());
    double inCalls = functions.stream().mapToDouble(any -> any.getValue().time()).sum() / ranks;
    double afterEnd = timeAfterEnd(analysis);
    page.beginSection(
        CALLS,
        "MPI calls",
        "Every call was counted and timed. A call's time includes any wait for other ranks. The average rank spends "
            + Units.time(inCalls)
            + " in these calls"
            + (analysis.isWholeRun() ? "" : ", which leave out those of inner regions")
            + (afterEnd < inCalls / 1000
                ? "."
                : ", and waits " + Units.time(afterEnd) + " for the last rank to end."));
    int shown =
        (int)
            functions.stream()
                .filter(function -> function.getValue().time() / ranks >= LEAST_SHARE * elapsed)
                .limit(MOST_SHOWN)
                .count();
    double rest = functions.stream().skip(shown).mapToDouble(any -> any.getValue().time()).sum();
    boolean sampled =
        analysis.transfers().stream().anyMatch(any -> any.sampledTransfer().isPresent());
    String transfer = "the part that moves messages";
    new HtmlTable(
            "MPI calls",
            Column.code("Function", ""),
            Column.figure("Calls", "by all ranks"),
            Column.figure("Time", "averaged over the ranks"),
            Column.figure("Share", "of the elapsed time"),
            Column.figure("Mean size", "of a call's data"),
            sampled
                ? Column.sampled("Transfer", transfer)
                : Column.figure("Transfer", transfer + ", by the machine's model"),
            sampled ? Column.sampled("Waiting", "the rest") : Column.figure("Waiting", "the rest"))
        .explainingRows((row, function) -> MpiTerms.of(function))
        .addTo(
            page,
            functions.stream().map(function -> rowOf(analysis, function, elapsed)).toList(),
            shown,
            Units.count(functions.size() - shown, "minor function")
                + ", "
                + Units.time(rest / ranks)
                + " in all");
  }

  private static List<String> rowOf(
      Analysis analysis, Map.Entry<String, CallSums> function, double elapsed) {
    CallSums sums = function.getValue();
    double ranks = analysis.ranks();
    Optional<FunctionTime> split =
        analysis.transfers().stream()
            .filter(any -> any.isSplit() && any.function().equals(function.getKey()))
            .findAny();
    return List.of(
        function.getKey(),
        Units.format("%,d", sums.count()),
        Units.time(sums.time() / ranks),
        Units.share(sums.time() / ranks / elapsed),
        sums.bytes() == 0 ? "" : Units.bytes(sums.meanBytes()),
        split.map(known -> Units.time(known.transfer() / ranks)).orElse(""),
        split.map(known -> Units.time(known.waiting() / ranks)).orElse(""));
  }

  static void addSizes(Html page, Analysis analysis) {
    Map<Long, List<CallGroup>> bySize =
        analysis.run().calls().values().stream()
            .flatMap(groups -> analysis.within(groups).stream())
            .filter(group -> group.sums().messages() > 0)
            .collect(Collectors.groupingBy(CallGroup::maxBytes, TreeMap::new, Collectors.toList()));
    StackedBarChart chart =
        new StackedBarChart(
            "Time, by the most data that a call moves",
            List.of(Colour.ALL_MPI.named("MPI", "waiting for other ranks, and moving messages")));
    for (var size : bySize.entrySet().stream().limit(Long.SIZE).toList()) {
      CallSums sums = CallSums.of(size.getValue());
      String calls = Units.count(sums.messages(), "call");
      chart.add(Units.bytes((double) size.getKey()), calls, sums.time() / analysis.ranks());
    }
    String markup = chart.markup();
    if (!markup.isEmpty()) {
      page.beginSection(
          SIZES,
          "Message sizes",
          "The average rank's time in MPI, by the size of each call's data. Calls that only wait, such as barriers, have 0 B.");
      page.addMarkup(markup);
    }
  }
}
