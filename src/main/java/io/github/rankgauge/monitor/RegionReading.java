package io.github.rankgauge.monitor;

import io.github.rankgauge.memory.Memory;
import io.github.rankgauge.memory.Records;
import io.github.rankgauge.memory.internal.Span;
import io.github.rankgauge.metrics.NodeSummary;
import io.github.rankgauge.metrics.Totals;
import io.github.rankgauge.natives.Recorder;
import io.github.rankgauge.run.RankTable;

/** One rank's measurements of a region: the longs of RegionReading in recorder/records.h. */
record RegionReading(String region, @SuppressWarnings("ArrayRecordComponent") long[] words) {
  /** What the recorder has for a region now. */
  static RegionReading of(Region region) {
    long[] words = new long[Recorder.readingLength()];
    Recorder.readRegion(region.id, words);
    return new RegionReading(region.name(), words);
  }

  /** Folds the readings of a node's ranks, in a run whose longest elapsed time is given. */
  static Records<Totals> foldNode(long[] readings, long longest) {
    Records<Totals> totals = Memory.host().records(Totals.class, 1);
    Recorder.foldNode(
        readings, readings.length / Recorder.readingLength(), longest, Span.of(totals).address());
    return totals;
  }

  long get(String key) {
    return words[RankTable.KEYS.indexOf(key)];
  }

  /** The totals of a run that is this rank alone. */
  Totals totals() {
    try (Records<Totals> totals = foldNode(words, get("elapsedTime"))) {
      return totals.get(0);
    }
  }

  /** This rank as a node of its own. */
  NodeSummary asNode(long longest) {
    double useful = (double) get("usefulTime");
    double waiting = (double) get("mpiTime") + (double) (longest - get("elapsedTime"));
    return get("numCpus") == 0
        ? new NodeSummary(0, 0, 0, 0)
        : new NodeSummary(1, useful, waiting, useful);
  }
}
