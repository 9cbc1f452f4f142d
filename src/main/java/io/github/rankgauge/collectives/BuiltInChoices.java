package io.github.rankgauge.collectives;

import java.util.Arrays;
import java.util.stream.LongStream;

/** The choice that nothing has overridden. */
final class BuiltInChoices {
  /**
   * Above this, the library's pipelines across nodes beat passing through each node's first rank.
   */
  private static final long TWO_LEVEL_BELOW = 64 << 10;

  /**
   * Open MPI 4.1's fixed choice for allgatherv. A row has the least number of ranks, and then pairs
   * of the least size and an id.
   */
  private static final int[][] FIXED = {
    {1, 0, 3},
    {2, 0, 3, 2 << 10, 5, 4 << 10, 3, 8 << 10, 5},
    {3, 0, 1, 256, 4, 4 << 10, 3, 8 << 10, 4, 16 << 10, 2, 256 << 10, 4},
    {8, 0, 1, 1 << 10, 2},
    {16, 0, 1, 128, 2, 256 << 10, 3},
    {32, 0, 1, 256, 2, 8 << 10, 3},
    {64, 0, 1, 256, 2, 4 << 10, 3},
    {128, 0, 2, 1 << 10, 4, 64 << 10, 3},
    {256, 0, 2, 1 << 10, 3},
    {512, 0, 2, 512, 1, 1 << 10, 2, 4 << 10, 4, 1 << 20, 3},
    {1024, 0, 2, 4 << 10, 4}
  };

  private BuiltInChoices() {}

  /** The choice changes only at such sizes. */
  static LongStream boundaries() {
    return LongStream.rangeClosed(0, 20).map(power -> 1L << power);
  }

  static Decision decide(Operation operation, Geometry geometry, long bytes) {
    if (geometry.sharesMemory() && geometry.nodes() == 1) {
      return by(Algorithm.SHARED, "all ranks are on one node");
    } else if (geometry.nodes() > 1 && !operation.hasTwoLevels()) {
      return by(Algorithm.LIBRARY, "the ranks are on several nodes");
    } else if (geometry.sharesMemory() && geometry.ranksPerNode() > 1 && bytes < TWO_LEVEL_BELOW) {
      return by(Algorithm.TWO_LEVEL, "nodes have several ranks, and the size is below 64 KiB");
    }
    String why =
        !geometry.sharesMemory()
            ? "/dev/shm has no room"
            : geometry.ranksPerNode() == 1
                ? "no ranks share a node"
                : "the size is large for two levels";
    return operation == Operation.ALLGATHERV
        ? by(fixed(geometry.ranks(), bytes), why + ", so Open MPI's fixed table decides")
        : by(Algorithm.LIBRARY, why);
  }

  static Algorithm fixed(int ranks, long bytes) {
    int[] row = Arrays.stream(FIXED).filter(any -> any[0] <= ranks).reduce(FIXED[0], (a, b) -> b);
    int pair = row.length - 2;
    while (row[pair] > bytes) {
      pair -= 2;
    }
    return Algorithm.of(row[pair + 1]);
  }

  private static Decision by(Algorithm algorithm, String reason) {
    return new Decision(Choice.of(algorithm), Decision.Source.BUILT_IN, "built in: " + reason);
  }
}
