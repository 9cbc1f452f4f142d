package io.github.rankgauge.measure;

/**
 * An operation beside its yardstick.
 *
 * @param bytes the message's size, or 0
 * @param seconds the median
 * @param spread the range of the middle half of the rounds, as a share of the median
 * @param allocatedBytes on the Java heap, by one operation
 * @param ratio the median over the rounds of the operation's time over the yardstick's
 * @param ratioLow with {@code ratioHigh}, a 95% interval for it
 */
public record Comparison(
    String name,
    long bytes,
    double seconds,
    double spread,
    double allocatedBytes,
    String yardstick,
    double yardstickSeconds,
    double ratio,
    double ratioLow,
    double ratioHigh) {
  /** Compares two series from the same rounds. */
  public static Comparison of(
      String name, long bytes, Interleaving.Cost cost, String yardstick, Samples reference) {
    Samples ratios = cost.seconds().with(reference, (own, other) -> own / other);
    return new Comparison(
        name,
        bytes,
        cost.seconds().median(),
        cost.seconds().spread(),
        cost.allocatedBytes(),
        yardstick,
        reference.median(),
        ratios.median(),
        ratios.medianLow(),
        ratios.medianHigh());
  }
}
