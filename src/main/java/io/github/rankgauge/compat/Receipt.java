package io.github.rankgauge.compat;

import io.github.rankgauge.mpi.Comm;
import io.github.rankgauge.mpi.Envelope;
import io.github.rankgauge.mpi.Status;

/** What an operation has received or read. The source and the tag are as the binding has them. */
public record Receipt(int source, int tag, long bytes, boolean wasCancelled) {
  /** Of an operation that receives nothing. */
  public static final Receipt EMPTY = new Receipt(Comm.ANY_SOURCE, Comm.ANY_TAG, 0, false);

  /** Of a probe. */
  public static Receipt of(Envelope envelope) {
    return new Receipt(envelope.source(), envelope.tag(), envelope.bytes(), false);
  }

  /** Delivers a receive's data. */
  public static Receipt after(Status status, Operand filled) {
    filled.deliver(status.count());
    return new Receipt(status.source(), status.tag(), filled.bytesOf(status.count()), false);
  }
}
