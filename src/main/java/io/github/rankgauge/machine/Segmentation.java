package io.github.rankgauge.machine;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * Cuts points into runs that each lie on a line. Errors are relative, or the largest sizes would
 * decide alone.
 */
final class Segmentation {
  /** A further piece must save this much squared error: that of one point that is 14% off. */
  private static final double PRICE_OF_PIECE = 0.02;

  private final List<Point> points;

  /** For the first so many points: the least cost, and the last piece with its first point. */
  private final double[] cost;

  private final int[] start;
  private final PostalFit.Piece[] piece;

  Segmentation(List<Point> points) {
    this.points = points;
    cost = new double[points.size() + 1];
    start = new int[cost.length];
    piece = new PostalFit.Piece[cost.length];
    for (int end = 1; end < cost.length; end++) {
      endPieceAt(end);
    }
  }

  List<PostalFit.Piece> pieces() {
    List<PostalFit.Piece> pieces = new ArrayList<>();
    for (int end = points.size(); end > 0; end = start[end]) {
      pieces.add(piece[end]);
    }
    Collections.reverse(pieces);
    return pieces;
  }

  private void endPieceAt(int end) {
    cost[end] = Double.POSITIVE_INFINITY;
    Sums sums = new Sums();
    for (int first = end - 1; first >= 0; first--) {
      sums.add(points.get(first));
      double latency = sums.latency();
      double slope = sums.slope(latency);
      double total = cost[first] + PRICE_OF_PIECE + sums.error(latency, slope);
      // One point makes no line.
      boolean allowed = points.size() == 1 || (end - first > 1 && first != 1);
      if (allowed && total <= cost[end]) {
        cost[end] = total;
        start[end] = first;
        piece[end] = new PostalFit.Piece(points.get(first).bytes(), latency, 1 / slope);
      }
    }
  }

  /** Least squares for 1 = latency * u + slope * v, where u is 1 / time and v is size / time. */
  private static final class Sums {
    private static final double SHORTEST = 1e-15;

    private double count;
    private double u;
    private double v;
    private double uu;
    private double uv;
    private double vv;

    void add(Point point) {
      double inverse = 1 / Math.max(point.seconds(), SHORTEST);
      double rate = (double) point.bytes() * inverse;
      count++;
      u += inverse;
      v += rate;
      uu += inverse * inverse;
      uv += inverse * rate;
      vv += rate * rate;
    }

    /** From 0 to the latency of a level line, so that neither it nor the slope is negative. */
    double latency() {
      double free = (u * vv - v * uv) / (uu * vv - uv * uv);
      return count > 1 && Double.isFinite(free) ? Math.max(0, Math.min(free, u / uu)) : u / uu;
    }

    double slope(double latency) {
      return latency >= u / uu ? 0 : Math.max(0, (v - latency * uv) / vv);
    }

    double error(double latency, double slope) {
      return count
          - 2 * (latency * u + slope * v - latency * slope * uv)
          + latency * latency * uu
          + slope * slope * vv;
    }
  }
}
