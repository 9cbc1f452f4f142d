package io.github.rankgauge.collectives;

import org.jspecify.annotations.Nullable;

/**
 * How a communicator's ranks lie.
 *
 * @param ranksPerNode on the fullest node
 * @param sharesMemory whether every node could map its shared memory
 */
record Geometry(int ranks, int nodes, int ranksPerNode, boolean sharesMemory) {
  /** Why an algorithm cannot run here, or null. */
  @Nullable String obstacleTo(Algorithm algorithm) {
    if (algorithm == Algorithm.TWO_PROC && ranks != 2) {
      return "two_proc is for 2 ranks, not " + ranks;
    } else if (algorithm == Algorithm.SHARED && nodes > 1) {
      return "shared is for one node, and these ranks are on " + nodes;
    } else if (!sharesMemory && algorithm.compareTo(Algorithm.SHARED) >= 0) {
      return algorithm + " needs room in /dev/shm, which a node lacks";
    }
    return null;
  }
}
