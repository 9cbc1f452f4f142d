package io.github.rankgauge.mpi.internal;

import io.github.rankgauge.memory.internal.Primitive;
import io.github.rankgauge.memory.internal.Span;
import io.github.rankgauge.natives.Binding;
import org.jspecify.annotations.Nullable;

/** The memory into which MPI copies buffered sends. A process has at most one. */
public final class SendBuffer {
  private static final int SPARE_BYTES = 64 << 20;

  private volatile @Nullable Span memory;
  private volatile int room;

  SendBuffer() {}

  /** Gives MPI so many bytes. */
  public synchronized void attach(Call call, int bytes) {
    if (bytes <= 0) {
      throw call.refusal("the buffer cannot have " + bytes + " bytes");
    } else if (memory != null) {
      throw call.session.misuse("a buffer is attached already");
    }
    // Once Open MPI has found the buffer full, it loses all later messages to that peer. So it gets
    // much more, which costs no memory until it is used.
    int generous = (int) Math.min(Integer.MAX_VALUE - SPARE_BYTES, 4L * bytes) + SPARE_BYTES;
    Span attached = Span.allocate(Primitive.BYTE, generous);
    call.check(Binding.attachBuffer(attached.address(), generous), attached);
    room = bytes;
    memory = attached;
  }

  /** Waits until its messages have been sent. With no buffer it does nothing. */
  public synchronized void detach(Call call) {
    Span attached = memory;
    if (attached != null) {
      call.check(Binding.detachBuffer());
      memory = null;
      attached.close();
    }
  }

  /** Throws if a message cannot fit. Open MPI would let a short one pass. */
  public void checkRoom(Call call, Span message) {
    if (memory == null || room < message.dataBytes()) {
      throw call.session.misuse(
          "a buffered send of %d bytes needs room that Mpi.attachBuffer has given"
              .formatted(message.dataBytes()));
    }
  }
}
