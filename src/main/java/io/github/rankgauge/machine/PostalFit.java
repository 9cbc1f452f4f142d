package io.github.rankgauge.machine;

import io.github.rankgauge.internal.Units;
import java.util.List;
import java.util.stream.Collectors;

/**
 * The postal model, in which a time is a latency plus the size over a bandwidth. It comes in
 * pieces, since both change where MPI changes its protocol or the data leaves a cache.
 *
 * @param pieces at least one, by rising size
 */
public record PostalFit(List<Piece> pieces) {
  /**
   * The line that holds from a size on.
   *
   * @param latency in seconds
   * @param bytesPerSecond infinite where the size makes no difference
   */
  public record Piece(long fromBytes, double latency, double bytesPerSecond) {
    @Override
    public String toString() {
      return "from %s: %s%s"
          .formatted(
              Units.bytes((double) fromBytes),
              Units.seconds(latency),
              Double.isFinite(bytesPerSecond) ? " + size / " + Units.rate(bytesPerSecond) : "");
    }
  }

  /** Copies the list. */
  public PostalFit {
    pieces = List.copyOf(pieces);
  }

  /** The model's time for a size. */
  public double seconds(long bytes) {
    Table.requireSize(bytes);
    Piece piece =
        pieces.stream()
            .filter(any -> any.fromBytes() <= bytes)
            .reduce(pieces.get(0), (earlier, later) -> later);
    return piece.latency() + (double) bytes / piece.bytesPerSecond();
  }

  @Override
  public String toString() {
    return pieces.stream().map(Piece::toString).collect(Collectors.joining("\n"));
  }
}
