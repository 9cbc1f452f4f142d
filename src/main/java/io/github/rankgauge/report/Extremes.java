package io.github.rankgauge.report;

import io.github.rankgauge.metrics.Metrics;
import io.github.rankgauge.monitor.internal.CallGroup;
import io.github.rankgauge.monitor.internal.RankTable;
import io.github.rankgauge.monitor.internal.RegionResult;
import io.github.rankgauge.monitor.internal.Run;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Puts a region's ranks and MPI functions in order. */
final class Extremes {
  private Extremes() {}

  /** By row, the elapsed time in which a rank does not wait for MPI. */
  static double[] workPerCpu(RegionResult region) {
    RankTable ranks = region.ranks();
    long[] cpus = ranks.column("numCpus");
    long[] mpi = ranks.column("mpiTime");
    long[] idleWorkers = ranks.column("mpiWorkerIdleTime");
    double elapsed = (double) region.totals().elapsedTime();
    return IntStream.range(0, ranks.rows())
        .mapToDouble(
            row ->
                elapsed
                    - region.idleTimeAt(row)
                    - ((double) mpi[row] + (double) idleWorkers[row]) / (double) cpus[row])
        .toArray();
  }

  /** The rows of the ranks, from the one that waits least for MPI to the one that waits most. */
  static List<Integer> rowsByWork(RegionResult region) {
    double[] work = workPerCpu(region);
    return IntStream.range(0, work.length)
        .boxed()
        .sorted(Comparator.comparingDouble(row -> -work[row]))
        .toList();
  }

  /** By falling time. For one region, these are the calls that no inner region claims. */
  static List<Map.Entry<String, CallGroup.Sums>> costliestFunctions(Report report) {
    return report.run().calls().entrySet().stream()
        .map(
            calls -> Map.entry(calls.getKey(), CallGroup.Sums.of(within(report, calls.getValue()))))
        .filter(function -> function.getValue().count() > 0)
        .sorted(Comparator.comparingDouble(function -> -function.getValue().time()))
        .toList();
  }

  static double timeOf(List<Map.Entry<String, CallGroup.Sums>> functions) {
    return functions.stream().mapToDouble(function -> function.getValue().time()).sum();
  }

  static List<CallGroup> within(Report report, List<CallGroup> groups) {
    return groups.stream()
        .filter(group -> report.isWholeRun() || group.region().equals(report.region()))
        .toList();
  }

  /** For the whole run its other regions, by falling time; for a region none. */
  static List<Metrics> longestRegions(Report report) {
    return report.run().regions().keySet().stream()
        .filter(name -> report.isWholeRun() && !name.equals(Run.GLOBAL))
        .map(report::metricsOf)
        .sorted(Comparator.comparingLong(region -> -region.totals().elapsedTime()))
        .toList();
  }
}
