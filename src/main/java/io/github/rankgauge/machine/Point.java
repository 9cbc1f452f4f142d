package io.github.rankgauge.machine;

/**
 * One size in a {@link Table}.
 *
 * @param seconds the median time
 * @param spread the range of the middle half of the repetitions, as a share of the median
 */
public record Point(long bytes, double seconds, double spread) {
  private static final double LEAST_SHARE = 0.01;

  /** Refuses what cannot have been measured. */
  public Point {
    if (bytes < 0 || !(seconds >= 0 && spread >= 0) || Double.isInfinite(seconds + spread)) {
      throw new IllegalArgumentException(
          "A point cannot have %s bytes, %s seconds and a spread of %s"
              .formatted(bytes, seconds, spread));
    }
  }

  /** With the launch overhead subtracted. The floor keeps the time positive, with no jump. */
  Point less(double launch) {
    return new Point(bytes, Math.max(seconds - launch, LEAST_SHARE * seconds), spread);
  }
}
