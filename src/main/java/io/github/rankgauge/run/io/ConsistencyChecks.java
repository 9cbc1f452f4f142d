package io.github.rankgauge.run.io;

import io.github.rankgauge.internal.Units;
import io.github.rankgauge.metrics.Totals;
import io.github.rankgauge.run.RankTable;
import io.github.rankgauge.run.RegionResult;
import io.github.rankgauge.run.Run;
import io.github.rankgauge.storage.JsonValue;
import io.github.rankgauge.storage.UnreadableFileException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** Refuses times that cannot all be true, from which efficiencies would be nonsense. */
final class ConsistencyChecks {
  // TALP reads its threads' clocks at different moments, and Rankgauge rounds.
  private static final double SLACK = 1.05;
  private static final double SLACK_NANOS = 100_000;

  private static final List<String> THREAD_TIMES =
      List.of(
          "usefulTime",
          "mpiTime",
          "gpuRuntimeTime",
          "ompLoadImbalanceTime",
          "ompSchedulingTime",
          "ompOutsideParallelTime");

  private ConsistencyChecks() {}

  /** Checks all regions of a run, which were read from that section. */
  static void check(JsonValue section, Run run) throws UnreadableFileException {
    for (Map.Entry<String, RegionResult> entry : run.regions().entrySet()) {
      JsonValue region = section.get(entry.getKey());
      RegionResult result = entry.getValue();
      if (run.origin().dlbVersion().isEmpty()
          && result.ranks().rows() != result.totals().numMpiRanks()) {
        throw region.get("ranks").get("rank").damage("does not have numMpiRanks entries");
      }
      check(region, result, run.origin());
    }
  }

  /** Checks a region's totals, which were read from that place. */
  static void check(JsonValue region, RegionResult result, Run.Origin origin)
      throws UnreadableFileException {
    Totals t = result.totals();
    if (exceeds(
        valuesOf(result.ranks(), "elapsedTime").max().orElse(0), (double) t.elapsedTime())) {
      throw region.get("elapsedTime").damage("contradicts the rest: a rank has more");
    }
    if (t.numCpus() < t.numMpiRanks()) {
      throw region.get("numCpus").damage("is less than numMpiRanks");
    }
    double elapsed = (double) t.elapsedTime();
    double cpus = (double) t.numCpus();
    double available = cpus * (elapsed + SLACK_NANOS);
    String all = "numCpus times elapsedTime";
    limit(region, "usefulTime", t.usefulTime(), all, available);
    limit(region, "mpiTime", t.mpiTime(), all, available);
    limit(region, "idleTime", t.idleTime(), all, available);
    limit(region, "gpuRuntimeTime", t.gpuRuntimeTime(), all, available);
    limit(region, "ompLoadImbalanceTime", t.ompLoadImbalanceTime(), all, available);
    limit(region, "ompSchedulingTime", t.ompSchedulingTime(), all, available);
    String outside =
        region.get(TalpFile.OUTSIDE).isAbsent() ? "ompOutsideParallelTime" : TalpFile.OUTSIDE;
    limit(region, outside, t.ompOutsideParallelTime(), all, available);
    limit(region, "mpiWorkerIdleTime", t.mpiWorkerIdleTime(), outside, t.ompOutsideParallelTime());
    double twice =
        origin.countsIdleWorkersTwice() ? Math.min(t.mpiTime(), t.ompOutsideParallelTime()) : 0;
    double others = t.mpiTime() + t.idleTime() + t.gpuRuntimeTime() - twice;
    others += t.ompLoadImbalanceTime() + t.ompSchedulingTime() + t.ompOutsideParallelTime();
    String rest = all + ", less mpiTime and the other times";
    limit(region, "usefulTime", t.usefulTime(), rest, available - others / SLACK);
    checkExtremes(region, t);
    if (result.ranks().rows() == t.numMpiRanks() && t.numMpiRanks() > 0) {
      RankTable ranks = result.ranks();
      agree(region, "elapsedTime", elapsed, valuesOf(ranks, "elapsedTime").max().orElseThrow());
      agree(region, "usefulTime", t.usefulTime(), valuesOf(ranks, "usefulTime").sum());
      agree(region, "mpiTime", t.mpiTime(), valuesOf(ranks, "mpiTime").sum());
    }
  }

  /** Checks the ranks' own times, which were read from that place. */
  static void check(JsonValue place, RankTable ranks) throws UnreadableFileException {
    long[] elapsed = ranks.column("elapsedTime");
    long[] cpus = ranks.column("numCpus");
    BitSet listed = new BitSet();
    IntStream.range(0, ranks.rows()).map(ranks::rankAt).forEach(listed::set);
    if (listed.cardinality() < ranks.rows()) {
      throw place.damage("lists a rank twice");
    }
    for (String key : THREAD_TIMES) {
      long[] times = ranks.column(key);
      for (int row = 0; row < ranks.rows(); row++) {
        if (cpus[row] == 0) {
          throw place.damage("has no numCpus for rank " + ranks.rankAt(row));
        }
        if (exceeds(
            (double) times[row], (double) cpus[row] * ((double) elapsed[row] + SLACK_NANOS))) {
          throw place.damage(
              "contradicts itself: the %s of rank %s is more than its numCpus times elapsedTime"
                  .formatted(key, ranks.rankAt(row)));
        }
      }
    }
  }

  private static void checkExtremes(JsonValue region, Totals t) throws UnreadableFileException {
    double elapsed = (double) t.elapsedTime();
    double meanWait = t.numCpus() == 0 ? 0 : t.waitingTime() / (double) t.numCpus();
    String mean = "the mean that mpiTime gives";
    limit(region, "minMpiNormdProc", t.minMpiNormdProc(), mean, meanWait);
    limit(region, "minMpiNormdNode", t.minMpiNormdNode(), mean, meanWait);
    limit(region, "minMpiNormdProc", t.minMpiNormdProc(), "minMpiNormdNode", t.minMpiNormdNode());
    if (t.maxUsefulNormdProc() > 0 || t.maxUsefulNormdNode() > 0) {
      String all = "numCpus times maxUsefulNormdNode";
      double most = (t.maxUsefulNormdNode() + SLACK_NANOS) * (double) t.numCpus();
      limit(region, "usefulTime", t.usefulTime(), all, most);
      double ofRank = t.maxUsefulNormdProc();
      limit(region, "maxUsefulNormdNode", t.maxUsefulNormdNode(), "maxUsefulNormdProc", ofRank);
    }
    limit(region, "maxUsefulNormdProc", t.maxUsefulNormdProc(), "elapsedTime", elapsed);
    limit(region, "maxUsefulNormdNode", t.maxUsefulNormdNode(), "elapsedTime", elapsed);
    double ofAllRanks = elapsed * (double) t.numMpiRanks();
    limit(region, "gcTime", t.gcTime(), "numMpiRanks times elapsedTime", ofAllRanks);
    limit(region, "descheduledTime", t.descheduledTime(), "usefulTime", t.usefulTime());
    double active = (double) t.maxGpuActiveTime();
    limit(region, "maxGpuUsefulTime", (double) t.maxGpuUsefulTime(), "maxGpuActiveTime", active);
    limit(region, "maxGpuActiveTime", active, "elapsedTime", elapsed);
    double kernels = ((double) t.maxGpuUsefulTime() + SLACK_NANOS) * (double) t.numGpus();
    limit(region, "gpuUsefulTime", t.gpuUsefulTime(), "numGpus times maxGpuUsefulTime", kernels);
  }

  private static DoubleStream valuesOf(RankTable ranks, String key) {
    return Arrays.stream(ranks.column(key)).asDoubleStream();
  }

  private static void agree(JsonValue region, String key, double value, double ofRanks)
      throws UnreadableFileException {
    if (exceeds(value, ofRanks) || exceeds(ofRanks, value)) {
      String message = "contradicts the rest: it is %s, and the ranks' own times give %s";
      throw region.get(key).damage(Units.format(message, Units.time(value), Units.time(ofRanks)));
    }
  }

  private static void limit(JsonValue region, String key, double value, String bound, double most)
      throws UnreadableFileException {
    if (exceeds(value, most)) {
      throw region
          .get(key)
          .damage("contradicts the rest: %s is more than %s".formatted(Units.time(value), bound));
    }
  }

  private static boolean exceeds(double value, double most) {
    return value > most * SLACK + SLACK_NANOS;
  }
}
