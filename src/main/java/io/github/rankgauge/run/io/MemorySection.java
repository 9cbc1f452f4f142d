package io.github.rankgauge.run.io;

import io.github.rankgauge.run.MemoryGrowth;
import io.github.rankgauge.storage.JsonValue;
import io.github.rankgauge.storage.UnreadableFileException;

/** Reads the section {@code memory}, which run/memory_section.cpp writes. */
final class MemorySection {
  private MemorySection() {}

  static MemoryGrowth read(JsonValue section, int worldSize) throws UnreadableFileException {
    if (section.isAbsent()) {
      return MemoryGrowth.NONE;
    }
    long[] ranks = section.get("rank").counts(worldSize - 1);
    long[] peaks = section.get("peaks").counts(Long.MAX_VALUE);
    if (peaks.length != (long) MemoryGrowth.STEPS * ranks.length) {
      throw section.get("peaks").damage("does not have eight entries for each rank");
    }
    return new MemoryGrowth(ranks, peaks);
  }
}
