package io.github.rankgauge.mpi.internal;

import io.github.rankgauge.memory.internal.Primitive;
import io.github.rankgauge.memory.internal.Span;
import io.github.rankgauge.natives.Binding;
import org.jspecify.annotations.Nullable;

/** The memory into which MPI copies buffered sends. A process has at most one. */
public final class SendBuffer {
  private volatile @Nullable Span memory;

  SendBuffer() {}

  /** Gives MPI so many bytes. */
  public synchronized void attach(Call call, int bytes) {
    if (bytes <= 0) {
      throw call.refusal("the buffer cannot have " + bytes + " bytes");
    } else if (memory != null) {
      throw call.session.misuse("a buffer is attached already");
    }
    Span attached = Span.allocate(Primitive.BYTE, bytes);
    call.check(Binding.attachBuffer(attached.address(), bytes), attached);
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
    Span attached = memory;
    if (attached == null || attached.size() < message.dataBytes()) {
      throw call.session.misuse(
          "a buffered send of %d bytes needs room that Mpi.attachBuffer has given"
              .formatted(message.dataBytes()));
    }
  }
}
