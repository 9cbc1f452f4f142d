package io.github.rankgauge.mpi;

import io.github.rankgauge.memory.internal.Primitive;
import io.github.rankgauge.memory.internal.StagingPool;
import io.github.rankgauge.mpi.internal.Session;
import java.util.function.BinaryOperator;

/**
 * One reduction of objects, over a binomial tree that keeps the ranks' order.
 *
 * @param comm one that nothing else uses
 * @param closes whether that is for this reduction alone
 */
record ObjectReduction<T>(Comm comm, boolean closes, BinaryOperator<T> operator) {
  /** Rank 0 has the result. Any other has nothing, or its own failure. */
  Outcome toFirst(T value) {
    return toRoot(value, 0);
  }

  Outcome toRoot(T value, int root) {
    Session session = comm.core.session();
    int rank = comm.rank();
    boolean combines = rank % 2 == 0 && rank + 1 < comm.size();
    Outcome own = combines ? copyOf(Outcome.of(value, session)) : Outcome.of(value, session);
    long step = 1;
    for (; (rank & step) == 0 && step < comm.size(); step *= 2) {
      if (rank + step < comm.size()) {
        own = combine(own, comm.matchedProbe((int) (rank + step), 0).receiveOutcome(null));
      }
    }
    if (rank != 0 || root != 0) {
      own =
          comm.sendOutcome(own, rank == 0 ? root : (int) (rank - step), 0).outcomeOfSender(session);
    }
    if (rank == root && root != 0) {
      own = comm.matchedProbe(0, 0).receiveOutcome(null);
    }
    if (closes) {
      comm.close();
    }
    return own;
  }

  private Outcome combine(Outcome earlier, Outcome later) {
    if (earlier.failure() != null || later.failure() != null) {
      return earlier.failure() != null ? earlier : later;
    }
    Session session = earlier.session();
    try {
      return Outcome.of(operator.apply(earlier.get(), later.get()), session);
    } catch (Throwable thrown) {
      return Outcome.failed(
          new MpiException(session.explain("the operator threw " + thrown), thrown), session);
    }
  }

  private Outcome copyOf(Outcome object) {
    EncodedObject encoded = comm.encode(object);
    Outcome ofSender = encoded.outcomeOfSender(object.session());
    if (ofSender.failure() != null) {
      return ofSender;
    }
    try (StagingPool.Block block = StagingPool.take(encoded.bytes(), null)) {
      encoded.copyTo(block.as(Primitive.BYTE), 0);
      return EncodedObject.read(
          block.as(Primitive.BYTE),
          0,
          encoded.bytes(),
          comm.rank(),
          comm.core.codec(),
          object.session());
    }
  }
}
