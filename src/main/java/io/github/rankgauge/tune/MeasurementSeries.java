package io.github.rankgauge.tune;

import io.github.rankgauge.mpi.internal.CollectiveKind;
import java.util.List;

/**
 * One collective on one number of ranks: what is measured, and saved, at a time.
 *
 * @param sizes rising
 */
record MeasurementSeries(CollectiveKind target, int ranks, List<Long> sizes) {
  /**
   * The lower end of the range that a measured size covers: halfway to the size before, and at
   * least half of its own.
   */
  long least(int index) {
    long size = sizes.get(index);
    long alone = size <= 1 ? 0 : size / 2 + 1;
    return index == 0 ? alone : Math.max(alone, most(index - 1) + 1);
  }

  /** The upper end of that range. */
  long most(int index) {
    long size = sizes.get(index);
    long alone = Math.max(0, 2 * size - 1);
    return index + 1 == sizes.size()
        ? alone
        : Math.min(alone, (long) Math.sqrt((double) size * (double) sizes.get(index + 1)));
  }

  /** Roughly in proportion to the time that it takes. */
  double weight() {
    return sizes.stream().mapToDouble(size -> 1 + (double) size / (64 << 10)).sum() * ranks;
  }

  @Override
  public String toString() {
    return target + " on " + ranks + " ranks";
  }
}
