package io.github.rankgauge.run;

import java.util.ArrayList;
import java.util.List;

/**
 * The point-to-point messages from one rank to another.
 *
 * @param to or {@link #OTHER_PEERS}
 */
public record Traffic(int from, int to, long count, long bytes) {
  /** Stands for all the peers of a rank that a large job's file has no room for. */
  public static final int OTHER_PEERS = -1;

  /** Some pairs, the one with the most bytes first. */
  public static List<Traffic> largestFirst(List<Traffic> pairs) {
    List<Traffic> sorted = new ArrayList<>(pairs);
    sorted.sort((a, b) -> Long.compare(b.bytes, a.bytes));
    return sorted;
  }
}
