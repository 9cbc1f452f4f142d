package io.github.rankgauge.compat;

import io.github.rankgauge.memory.Buffer;
import io.github.rankgauge.memory.internal.Primitive;
import io.github.rankgauge.mpi.Comm;
import io.github.rankgauge.mpi.Request;

/** Passes {@link Data} between two ranks. */
public final class Messages {
  /** MPI's kinds of send. */
  public enum Mode {
    STANDARD,
    SYNCHRONOUS,
    BUFFERED,
    READY
  }

  private Messages() {}

  /** A blocking send. */
  public static void send(Comm comm, Mode mode, Data data, int to, int tag) {
    Buffer buffer = Operand.of(data).buffer();
    switch (mode) {
      case STANDARD -> comm.send(buffer, to, tag);
      case SYNCHRONOUS -> comm.sendSynchronous(buffer, to, tag);
      case BUFFERED -> comm.sendBuffered(buffer, to, tag);
      case READY -> comm.sendReady(buffer, to, tag);
    }
  }

  /** Begins a send. */
  public static Transfer startSend(Comm comm, Mode mode, Data data, int to, int tag) {
    Buffer buffer = Operand.of(data).buffer();
    Request request =
        switch (mode) {
          case STANDARD -> comm.startSend(buffer, to, tag);
          case SYNCHRONOUS -> comm.startSendSynchronous(buffer, to, tag);
          case BUFFERED -> comm.startSendBuffered(buffer, to, tag);
          case READY -> comm.startSendReady(buffer, to, tag);
        };
    return Transfer.of(request, status -> new Receipt(status.source(), tag, data.bytes(), false));
  }

  /** A blocking receive. */
  public static Receipt receive(Comm comm, Data data, int from, int tag) {
    Operand filled = Operand.receiving(data, data.shape().element());
    return Receipt.after(comm.receive(filled.buffer(), from, tag), filled);
  }

  /** Begins a receive. */
  public static Transfer startReceive(Comm comm, Data data, int from, int tag) {
    Operand filled = Operand.receiving(data, data.shape().element());
    return Transfer.receiving(
        comm.startReceive(filled.buffer(), from, tag), status -> Receipt.after(status, filled));
  }

  /** Both at once. */
  public static Receipt sendReceive(
      Comm comm, Data send, int to, int sendTag, Data receive, int from, int tag) {
    Primitive element = commonElement(send, receive);
    Operand filled = Operand.receiving(receive, element);
    return Receipt.after(
        comm.sendReceive(
            Operand.of(send, element).buffer(), to, sendTag, filled.buffer(), from, tag),
        filled);
  }

  /** The binding wants one type on both sides. */
  static Primitive commonElement(Data send, Data receive) {
    return send.shape().element() == receive.shape().element()
        ? send.shape().element()
        : Primitive.BYTE;
  }
}
