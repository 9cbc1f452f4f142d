package io.github.rankgauge.collectives;

import java.util.Objects;

/**
 * An algorithm with its parameters, each of which 0 leaves open.
 *
 * @param segmentSize the bytes that the ring, and the broadcast of {@code default}, send at a time
 * @param treeFanout the children of a rank in that broadcast; 4 if left open
 * @param chainFanout the number of chains that replace the tree in that broadcast
 */
public record Choice(Algorithm algorithm, long segmentSize, int treeFanout, int chainFanout) {
  /** Leaves everything to the selection. */
  public static final Choice OPEN = of(Algorithm.IGNORE);

  /** Refuses negative parameters. */
  public Choice {
    Objects.requireNonNull(algorithm, "The algorithm is null");
    if (segmentSize < 0 || treeFanout < 0 || chainFanout < 0) {
      throw new IllegalArgumentException("A segment size or a fan-out cannot be negative");
    }
  }

  /** With its parameters left open. */
  public static Choice of(Algorithm algorithm) {
    return new Choice(algorithm, 0, 0, 0);
  }

  /** By the algorithm's id or name. */
  public static Choice of(String idOrName) {
    return of(Algorithm.of(idOrName));
  }

  /** The same, with another segment size. */
  public Choice withSegmentSize(long bytes) {
    return new Choice(algorithm, bytes, treeFanout, chainFanout);
  }

  /** The same, with another fan-out of the tree. */
  public Choice withTreeFanout(int children) {
    return new Choice(algorithm, segmentSize, children, chainFanout);
  }

  /** The same, with another number of chains. */
  public Choice withChainFanout(int chains) {
    return new Choice(algorithm, segmentSize, treeFanout, chains);
  }

  @Override
  public String toString() {
    return algorithm
        + (segmentSize > 0 ? " segmentsize=" + segmentSize : "")
        + (treeFanout > 0 ? " tree_fanout=" + treeFanout : "")
        + (chainFanout > 0 ? " chain_fanout=" + chainFanout : "");
  }

  /** This, with what it leaves open taken from another. The two fan-outs go together. */
  Choice over(Choice other) {
    Choice fanouts = treeFanout > 0 || chainFanout > 0 ? this : other;
    return new Choice(
        algorithm == Algorithm.IGNORE ? other.algorithm : algorithm,
        segmentSize > 0 ? segmentSize : other.segmentSize,
        fanouts.treeFanout,
        fanouts.chainFanout);
  }
}
