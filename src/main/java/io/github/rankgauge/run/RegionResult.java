package io.github.rankgauge.run;

import io.github.rankgauge.metrics.NodeSummary;
import io.github.rankgauge.metrics.Totals;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * A region in a run.
 *
 * @param ranks empty for a file of TALP that lists no processes
 * @param devices each rank's use of each GPU; empty for a file of TALP
 */
public record RegionResult(Totals totals, RankTable ranks, List<DeviceUse> devices) {
  /** How much shorter than the longest a row's rank stayed. TALP's files count no such time. */
  public double idleTimeAt(int row) {
    long gap = totals.elapsedTime() - ranks.column("elapsedTime")[row];
    return totals.idleTime() > 0 ? (double) Math.max(gap, 0) : 0;
  }

  /** A row's rank as a node of its own. */
  public NodeSummary summaryAt(int row) {
    double useful = (double) ranks.column("usefulTime")[row];
    double waiting = (double) ranks.column("mpiTime")[row] + idleTimeAt(row);
    return new NodeSummary(1, useful, waiting, useful);
  }

  /** The summary of each node that entered the region, by the node's index. */
  public SortedMap<Integer, NodeSummary> nodes(Run run) {
    SortedMap<Integer, NodeSummary> nodes = new TreeMap<>();
    for (int row = 0; row < ranks.rows(); row++) {
      nodes.merge(run.nodeOfRank().get(ranks.rankAt(row)), summaryAt(row), NodeSummary::plus);
    }
    return nodes;
  }

  /** By row, the elapsed time in which a rank does not wait for MPI. */
  public double[] workPerCpu() {
    long[] cpus = ranks.column("numCpus");
    long[] mpi = ranks.column("mpiTime");
    long[] idleWorkers = ranks.column("mpiWorkerIdleTime");
    double elapsed = (double) totals.elapsedTime();
    return IntStream.range(0, ranks.rows())
        .mapToDouble(
            row ->
                elapsed
                    - idleTimeAt(row)
                    - ((double) mpi[row] + (double) idleWorkers[row]) / (double) cpus[row])
        .toArray();
  }
}
