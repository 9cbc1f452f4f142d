package io.github.rankgauge.machine;

import java.util.Locale;

/**
 * A kind of collective call. Its size is the whole buffer, or one rank's block where it has any.
 */
public enum Collective {
  /** It has no size. */
  BARRIER,
  /** From one rank to all. */
  BROADCAST,
  /** To one rank; also a scan. */
  REDUCE,
  /** To all ranks. */
  ALL_REDUCE,
  /** Sized by a block. */
  REDUCE_SCATTER,
  /** Sized by a block; also a scatter. */
  GATHER,
  /** Sized by a block. */
  ALL_GATHER,
  /** Sized by a block. */
  ALL_TO_ALL;

  /** The name of its measured table, such as {@code collective.allreduce}. */
  public String table() {
    return "collective." + name().replace("_", "").toLowerCase(Locale.ROOT);
  }

  /** A small message's time for each round of a tree, and the transfer of what a rank receives. */
  double estimate(Table pingPong, int ranks, long bytes) {
    int rounds = Integer.SIZE - Integer.numberOfLeadingZeros(ranks - 1);
    double latency = pingPong.seconds(0);
    double received =
        switch (this) {
          case BARRIER -> 0;
          case BROADCAST, REDUCE -> ranks > 1 ? (double) bytes : 0;
          case ALL_REDUCE -> 2.0 * (double) bytes * (ranks - 1) / ranks;
          default -> (double) bytes * (ranks - 1);
        };
    return rounds * latency + Math.max(0, pingPong.seconds((long) received) - latency);
  }
}
