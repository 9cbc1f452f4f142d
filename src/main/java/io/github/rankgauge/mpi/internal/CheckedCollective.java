package io.github.rankgauge.mpi.internal;

import io.github.rankgauge.memory.Buffer;
import io.github.rankgauge.memory.Bytes;
import io.github.rankgauge.memory.internal.Buffers;
import io.github.rankgauge.memory.internal.Primitive;
import io.github.rankgauge.memory.internal.Span;
import io.github.rankgauge.mpi.Comm;
import io.github.rankgauge.natives.Binding;

/**
 * A collective on data with a known result, for timing; see checked_collectives.cpp. Any other way
 * to make the same call can be checked on its buffers.
 */
public final class CheckedCollective {
  private final Communicator comm;
  private final int function;
  private final int bytes;
  private final Span send;
  private final Span receive;

  /** {@code bytes} is the size of the data, or of a block. The buffers are off the heap. */
  public CheckedCollective(Comm comm, CollectiveKind kind, long bytes, Bytes send, Bytes receive) {
    this.comm = Communicator.of(comm);
    String name = kind.mpiName();
    function =
        Binding.functionNamed("MPI_" + Character.toUpperCase(name.charAt(0)) + name.substring(1));
    this.bytes = Math.toIntExact(bytes);
    int needed = Math.toIntExact(kind.bufferBytes(comm.size(), bytes));
    this.send = Span.of(send.slice(0, needed));
    this.receive = Span.of(receive.slice(0, needed));
  }

  /** Whether the data are doubles, which are summed, or else bytes, under exclusive or. */
  public boolean holdsDoubles() {
    return bytes % Double.BYTES == 0;
  }

  /** The elements in the data, or in a block. */
  public int count() {
    return holdsDoubles() ? bytes / Double.BYTES : bytes;
  }

  /** The first so many blocks of what is sent, as a buffer of the data's type. */
  public Buffer sent(int blocks) {
    return view(send, blocks);
  }

  /** Likewise, of what is received. */
  public Buffer received(int blocks) {
    return view(receive, blocks);
  }

  /** Makes the library's call from C, so many times. */
  public void runInC(long times) {
    runInC(comm, 0, times);
  }

  /** On a communicator of the same ranks. See the binding for {@code ignoredType}. */
  public void runInC(Communicator on, long ignoredType, long times) {
    on.session()
        .check(
            Binding.runCollective(
                function,
                send.address(),
                receive.address(),
                bytes,
                ignoredType,
                on.handle(),
                times));
  }

  /** Fills in the data, and clears the result. */
  public void prepare() {
    Binding.prepareCollective(function, send.address(), receive.address(), bytes, comm.handle());
  }

  /** Whether this rank has the result of one call, whose root was the last rank. */
  public boolean isRight() {
    return Binding.isCollectiveRight(function, receive.address(), bytes, comm.handle());
  }

  private Buffer view(Span span, int blocks) {
    Primitive element = holdsDoubles() ? Primitive.DOUBLE : Primitive.BYTE;
    return Buffers.over(Span.borrow(element, span.address(), (long) count() * blocks));
  }
}
