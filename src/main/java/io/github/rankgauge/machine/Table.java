package io.github.rankgauge.machine;

import io.github.rankgauge.internal.Printable;
import io.github.rankgauge.internal.Units;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.StringJoiner;

/**
 * The time of one operation, by size.
 *
 * @param transfers how many times over a rank moves a point's bytes: 3 for the triad, 1 for a
 *     ping-pong, and for a halo the messages that a rank of the busiest node sends, in the mean
 * @param points at least one, by rising size
 */
public record Table(String name, double transfers, List<Point> points) {
  static final int MOST_POINTS = 10_000;

  private static final String COLUMNS = "%s%10s %10s %7s %11s";

  /** Refuses points that are out of order. */
  public Table {
    points = List.copyOf(points);
    if (points.isEmpty() || points.size() > MOST_POINTS) {
      throw new IllegalArgumentException("A table has 1 to 10,000 points, not " + points.size());
    }
    for (int i = 1; i < points.size(); i++) {
      if (points.get(i).bytes() <= points.get(i - 1).bytes()) {
        throw new IllegalArgumentException("The sizes of the table " + name + " do not rise");
      }
    }
  }

  /**
   * The time for any size. It is linear between two points, the first point's below them all, and
   * at the last point's bandwidth above them all.
   */
  public double seconds(long bytes) {
    requireSize(bytes);
    Point last = last();
    if (bytes >= last.bytes()) {
      return last.seconds() * (last.bytes() == 0 ? 1 : (double) bytes / (double) last.bytes());
    }
    int found =
        Collections.binarySearch(
            points, new Point(bytes, 0, 0), Comparator.comparingLong(Point::bytes));
    if (found >= -1) {
      return points.get(Math.max(found, 0)).seconds();
    }
    Point below = points.get(-found - 2);
    Point above = points.get(-found - 1);
    double share = (double) (bytes - below.bytes()) / (double) (above.bytes() - below.bytes());
    return below.seconds() + share * (above.seconds() - below.seconds());
  }

  /** One rank's bandwidth at a size, with every transfer counted. */
  public double bytesPerSecond(long bytes) {
    return bytes == 0 ? 0 : transfers * (double) bytes / seconds(bytes);
  }

  /** The point of the largest size. */
  public Point last() {
    return points.get(points.size() - 1);
  }

  /** The postal model of these points. */
  public PostalFit postalFit() {
    return new PostalFit(new Segmentation(points).pieces());
  }

  /** The table as text, with a prefix on each line. */
  public String format(String prefix) {
    StringJoiner lines = new StringJoiner("\n");
    lines.add(prefix + Printable.of(name));
    lines.add(Units.format(COLUMNS, prefix, "size", "median", "spread", "a rank"));
    for (Point point : points) {
      double rate = bytesPerSecond(point.bytes());
      lines.add(
          Units.format(
              COLUMNS,
              prefix,
              Units.bytes((double) point.bytes()),
              Units.seconds(point.seconds()),
              Units.format("%.0f%%", 100 * point.spread()),
              rate > 0 && Double.isFinite(rate) ? Units.rate(rate) : "-"));
    }
    return lines.toString();
  }

  @Override
  public String toString() {
    return format("");
  }

  static void requireSize(long bytes) {
    if (bytes < 0) {
      throw new IllegalArgumentException("The size " + bytes + " is negative");
    }
  }
}
