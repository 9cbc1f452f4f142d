package io.github.rankgauge.report.export;

import io.github.rankgauge.memory.internal.Struct;
import io.github.rankgauge.metrics.Totals;
import io.github.rankgauge.metrics.internal.Quantity;
import io.github.rankgauge.run.RankTable;
import io.github.rankgauge.run.RegionResult;
import io.github.rankgauge.run.Run;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/** Counts the time between polls as useful, as TALP does. */
final class TalpAccounting {
  private TalpAccounting() {}

  /** The sums of a rank or of a node. */
  private record Times(double cpus, double useful, double waiting) {
    Times plus(Times more) {
      return new Times(cpus + more.cpus, useful + more.useful, waiting + more.waiting);
    }
  }

  static RegionResult of(Run run, RegionResult region) {
    Totals old = region.totals();
    if (old.pollingTime() == 0 || region.ranks().rows() == 0) {
      return region;
    }
    RankTable table = withPollingAsUseful(region.ranks());
    Map<Integer, Times> ranks = new HashMap<>();
    Map<Integer, Times> nodes = new HashMap<>();
    double busyWorkers = 0;
    for (int row = 0; row < table.rows(); row++) {
      double cpus = (double) table.column("numCpus")[row];
      double idleWorkers = (double) table.column("mpiWorkerIdleTime")[row];
      double waiting =
          (double) table.column("mpiTime")[row] + idleWorkers + region.idleTimeAt(row) * cpus;
      Times own = new Times(cpus, (double) table.column("usefulTime")[row], waiting);
      ranks.put(row, own);
      nodes.merge(run.nodeOfRank().get(table.rankAt(row)), own, Times::plus);
      busyWorkers += (double) region.ranks().column("mpiWorkerIdleTime")[row] - idleWorkers;
    }
    Map<String, Double> changed =
        Map.of(
            "pollingTime", 0.0,
            "usefulTime", old.usefulTime() + old.pollingTime(),
            "mpiTime", Math.max(0, old.mpiTime() - old.pollingTime()),
            "mpiWorkerIdleTime", Math.max(0, old.mpiWorkerIdleTime() - busyWorkers),
            "minMpiNormdProc", -mostPerCpu(ranks.values(), times -> -times.waiting),
            "minMpiNormdNode", -mostPerCpu(nodes.values(), times -> -times.waiting),
            "maxUsefulNormdProc", mostPerCpu(ranks.values(), Times::useful),
            "maxUsefulNormdNode", mostPerCpu(nodes.values(), Times::useful));
    return new RegionResult(with(old, changed), table, region.devices());
  }

  private static RankTable withPollingAsUseful(RankTable ranks) {
    long[] numbers = new long[ranks.rows()];
    long[] useful = ranks.column("usefulTime").clone();
    long[] mpi = ranks.column("mpiTime").clone();
    long[] idleWorkers = ranks.column("mpiWorkerIdleTime").clone();
    for (int row = 0; row < numbers.length; row++) {
      long polling = Math.min(ranks.column("pollingTime")[row], mpi[row]);
      numbers[row] = ranks.rankAt(row);
      idleWorkers[row] -=
          (long) ((double) idleWorkers[row] * (double) polling / (double) Math.max(mpi[row], 1));
      useful[row] += polling;
      mpi[row] -= polling;
    }
    Map<String, long[]> columns = new LinkedHashMap<>(ranks.columns());
    columns.putAll(Map.of("usefulTime", useful, "mpiTime", mpi, "mpiWorkerIdleTime", idleWorkers));
    return new RankTable(numbers, columns);
  }

  private static double mostPerCpu(Collection<Times> all, ToDoubleFunction<Times> time) {
    return all.stream().mapToDouble(one -> time.applyAsDouble(one) / one.cpus).max().orElse(0);
  }

  private static Totals with(Totals totals, Map<String, Double> changed) {
    Struct layout = Struct.of(Totals.class);
    Object[] values = new Object[layout.fields().size()];
    for (int i = 0; i < values.length; i++) {
      Object value = changed.get(Quantity.OF_TOTALS.get(i).key());
      values[i] = value != null ? value : layout.get(layout.fields().get(i), totals);
    }
    return (Totals) layout.create(values);
  }
}
