package io.github.rankgauge.run;

/**
 * Ranks' greatest resident sizes by the end of each eighth of their time. No array is ever changed.
 *
 * @param peaks in bytes: {@link #STEPS} for the first of the ranks, and so on
 */
@SuppressWarnings("ArrayRecordComponent")
public record MemoryGrowth(long[] ranks, long[] peaks) {
  public static final int STEPS = 8;

  /** Of a run that has not recorded it. */
  public static final MemoryGrowth NONE = new MemoryGrowth(new long[0], new long[0]);

  public long peak(int row, int step) {
    return peaks[row * STEPS + step];
  }
}
