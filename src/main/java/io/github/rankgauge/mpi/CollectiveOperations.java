package io.github.rankgauge.mpi;

import io.github.rankgauge.memory.Buffer;

/**
 * What {@link Comm} and {@code Collectives} both do, so that code can take either. Every rank must
 * make each call, in the same order.
 */
public interface CollectiveOperations {
  /** This process's rank, from 0. */
  int rank();

  /** The number of ranks. */
  int size();

  /** Returns when every rank has called it. */
  void barrier();

  /** Copies the root's buffer to every rank's, which must have the same size. */
  void broadcast(Buffer data, int root);

  /** Returns the root's value. */
  default int broadcast(int value, int root) {
    int[] one = {value};
    broadcast(Buffer.of(one), root);
    return one[0];
  }

  /** Returns the root's value. */
  default long broadcast(long value, int root) {
    long[] one = {value};
    broadcast(Buffer.of(one), root);
    return one[0];
  }

  /** Returns the root's value. */
  default double broadcast(double value, int root) {
    double[] one = {value};
    broadcast(Buffer.of(one), root);
    return one[0];
  }

  /** Returns the root's value. */
  default boolean broadcast(boolean value, int root) {
    boolean[] one = {value};
    broadcast(Buffer.of(one), root);
    return one[0];
  }

  /** Replaces each element with its reduction over all ranks. */
  void allReduce(Buffer data, Op op);

  /** Reduces each element of {@code send} over all ranks into {@code receive}. */
  void allReduce(Buffer send, Buffer receive, Op op);

  /** The reduction of one value from each rank. */
  int allReduce(int value, Op op);

  /** The reduction of one value from each rank. */
  long allReduce(long value, Op op);

  /** The reduction of one value from each rank. */
  double allReduce(double value, Op op);

  /** The reduction of one value from each rank. */
  ValueAt allReduce(ValueAt value, Op op);

  /** In place: the buffer has a block for each rank, and this rank's is there already. */
  void allGather(Buffer data);

  /** Lines up the ranks' buffers in every rank's {@code receive}. */
  void allGather(Buffer send, Buffer receive);

  /** In place: this rank's block is in the buffer already. */
  void allGatherV(Buffer data, Blocks blocks);

  /** Puts each rank's buffer in its block on every rank. */
  void allGatherV(Buffer send, Buffer receive, Blocks blocks);
}
