package io.github.rankgauge.threads;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * All that a launch changes between the leader and one worker: one cache line, which travels there
 * and back. It is off the heap, since the JVM aligns no object to a line.
 */
final class Mailbox {
  /** Processors fetch lines in pairs. */
  private static final int ROOM = 128;

  private static final int BUSY = 0;
  private static final int TICKET = 8;
  private static final VarHandle WORD =
      MethodHandles.byteBufferViewVarHandle(long[].class, ByteOrder.nativeOrder());

  private final ByteBuffer line = ByteBuffer.allocateDirect(2 * ROOM).alignedSlice(ROOM);

  /** Tells the worker to start, in the recorder's section of that ticket. */
  void post(long ticket) {
    WORD.set(line, TICKET, ticket);
    WORD.setRelease(line, BUSY, 1L);
  }

  boolean isBusy() {
    return (long) WORD.getAcquire(line, BUSY) != 0;
  }

  long ticket() {
    return (long) WORD.get(line, TICKET);
  }

  void finish() {
    WORD.setRelease(line, BUSY, 0L);
  }
}
