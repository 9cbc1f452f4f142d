package mpi;

import io.github.rankgauge.compat.Data;
import io.github.rankgauge.compat.FasterCollectives;
import io.github.rankgauge.compat.Messages;
import io.github.rankgauge.compat.Receipt;
import io.github.rankgauge.compat.Start;
import io.github.rankgauge.compat.Transfer;
import io.github.rankgauge.mpi.ErrorClass;
import io.github.rankgauge.mpi.InterComm;
import io.github.rankgauge.mpi.MpiException;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** The part of {@link Comm} that passes messages between two ranks, and checks ranks and tags. */
abstract class PointToPoint {
  /** MPI's own, which {@code Comm.from} reads. */
  protected long handle;

  Errhandler errors;
  private @Nullable FasterCollectives collectives;

  PointToPoint(Errhandler errors) {
    this.errors = errors;
  }

  public void send(Object buf, int count, Datatype type, int dest, int tag) throws MPIException {
    errors.run(
        () ->
            Messages.send(
                core(), Messages.Mode.STANDARD, type.in(buf, count), peer(dest), tag(tag)));
  }

  public Request iSend(Buffer buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    return start(
        () ->
            Messages.startSend(
                core(), Messages.Mode.STANDARD, type.in(buf, count), peer(dest), tag(tag)),
        buf);
  }

  public Prequest sendInit(Buffer buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    return prepareSend(Messages.Mode.STANDARD, buf, count, type, dest, tag);
  }

  public void bSend(Object buf, int count, Datatype type, int dest, int tag) throws MPIException {
    errors.run(
        () -> Messages.send(core(), MPI.buffered(), type.in(buf, count), peer(dest), tag(tag)));
  }

  public Request ibSend(Buffer buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    return start(
        () -> Messages.startSend(core(), MPI.buffered(), type.in(buf, count), peer(dest), tag(tag)),
        buf);
  }

  public Prequest bSendInit(Buffer buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    return prepareSend(Messages.Mode.BUFFERED, buf, count, type, dest, tag);
  }

  public void sSend(Object buf, int count, Datatype type, int dest, int tag) throws MPIException {
    errors.run(
        () ->
            Messages.send(
                core(), Messages.Mode.SYNCHRONOUS, type.in(buf, count), peer(dest), tag(tag)));
  }

  public Request isSend(Buffer buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    return start(
        () ->
            Messages.startSend(
                core(), Messages.Mode.SYNCHRONOUS, type.in(buf, count), peer(dest), tag(tag)),
        buf);
  }

  public Prequest sSendInit(Buffer buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    return prepareSend(Messages.Mode.SYNCHRONOUS, buf, count, type, dest, tag);
  }

  public void rSend(Object buf, int count, Datatype type, int dest, int tag) throws MPIException {
    errors.run(
        () ->
            Messages.send(core(), Messages.Mode.READY, type.in(buf, count), peer(dest), tag(tag)));
  }

  public Request irSend(Buffer buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    return start(
        () ->
            Messages.startSend(
                core(), Messages.Mode.READY, type.in(buf, count), peer(dest), tag(tag)),
        buf);
  }

  public Prequest rSendInit(Buffer buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    return prepareSend(Messages.Mode.READY, buf, count, type, dest, tag);
  }

  public Status recv(Object buf, int count, Datatype type, int source, int tag)
      throws MPIException {
    return errors.get(
        () ->
            statusAfter(
                Messages.receive(core(), type.in(buf, count), source(source), tagOrAny(tag))));
  }

  public Request iRecv(Buffer buf, int count, Datatype type, int source, int tag)
      throws MPIException {
    return start(
        () -> Messages.startReceive(core(), type.in(buf, count), source(source), tagOrAny(tag)),
        buf);
  }

  public Prequest recvInit(Buffer buf, int count, Datatype type, int source, int tag)
      throws MPIException {
    Errhandler.requireDirect(buf);
    Data data = errors.get(() -> type.in(buf, count));
    return new Prequest(
        () -> Messages.startReceive(core(), data, source(source), tagOrAny(tag)), errors);
  }

  public Status sendRecv(
      Object sendbuf,
      int sendcount,
      Datatype sendtype,
      int dest,
      int sendtag,
      Object recvbuf,
      int recvcount,
      Datatype recvtype,
      int source,
      int recvtag)
      throws MPIException {
    return errors.get(
        () ->
            statusAfter(
                Messages.sendReceive(
                    core(),
                    sendtype.in(sendbuf, sendcount),
                    peer(dest),
                    tag(sendtag),
                    recvtype.in(recvbuf, recvcount),
                    source(source),
                    tagOrAny(recvtag))));
  }

  public Status sendRecvReplace(
      Object buf, int count, Datatype type, int dest, int sendtag, int source, int recvtag)
      throws MPIException {
    return sendRecv(buf, count, type, dest, sendtag, buf, count, type, source, recvtag);
  }

  public Status probe(int source, int tag) throws MPIException {
    return errors.get(() -> new Status(Receipt.of(core().probe(source(source), tagOrAny(tag)))));
  }

  public @Nullable Status iProbe(int source, int tag) throws MPIException {
    return errors
        .get(() -> core().tryProbe(source(source), tagOrAny(tag)))
        .map(Receipt::of)
        .map(Status::new)
        .orElse(null);
  }

  public int pack(Object inbuf, int incount, Datatype type, byte[] outbuf, int position)
      throws MPIException {
    errors.run(() -> type.in(inbuf, incount).pack(ByteBuffer.wrap(outbuf), position));
    return position + packSize(incount, type);
  }

  public int unpack(byte[] inbuf, int position, Object outbuf, int outcount, Datatype type)
      throws MPIException {
    int bytes = packSize(outcount, type);
    errors.run(() -> type.in(outbuf, outcount).unpack(ByteBuffer.wrap(inbuf), position, bytes));
    return position + bytes;
  }

  public int packSize(int incount, Datatype type) throws MPIException {
    return errors.get(() -> Math.toIntExact(type.in(null, incount).bytes()));
  }

  /** Null makes it the null communicator. */
  final void open(@Nullable FasterCollectives made) {
    collectives = made;
    handle = made == null ? 0 : Start.handleOf(made.comm());
  }

  boolean isOpen() {
    return collectives != null;
  }

  FasterCollectives collectives() {
    if (collectives == null) {
      throw new MpiException("The communicator is null, or has been freed", ErrorClass.COMM);
    }
    return collectives;
  }

  final io.github.rankgauge.mpi.Comm core() {
    return collectives().comm();
  }

  final Request start(Errhandler.Call<Transfer> starting, Buffer... buffers) throws MPIException {
    Errhandler.requireDirect(buffers);
    return new Request(errors.get(starting), errors);
  }

  // The binding has the same numbers for the wildcards and the absent peer.

  final int peer(int rank) {
    return rank == MPI.PROC_NULL ? rank : member(rank, ErrorClass.RANK);
  }

  final int source(int rank) {
    return rank == MPI.ANY_SOURCE ? rank : peer(rank);
  }

  final int root(int rank) {
    if (collectives().isInter() && (rank == MPI.ROOT || rank == MPI.PROC_NULL)) {
      return rank == MPI.ROOT ? InterComm.ROOT : rank;
    }
    return member(rank, ErrorClass.ROOT);
  }

  final int tagOrAny(int tag) {
    return tag == MPI.ANY_TAG ? tag : tag(tag);
  }

  private static Status statusAfter(Receipt receipt) {
    MPI.FREED.deliver();
    return new Status(receipt);
  }

  private static int tag(int tag) {
    if (tag < 0) {
      throw new MpiException("The tag " + tag + " is negative", ErrorClass.TAG);
    }
    return tag;
  }

  private int member(int rank, ErrorClass otherwise) {
    if (rank < 0 || rank >= collectives().peers()) {
      throw new MpiException(
          "There is no rank " + rank + " among " + collectives().peers(), otherwise);
    }
    return rank;
  }

  private Prequest prepareSend(
      Messages.Mode mode, Buffer buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    Errhandler.requireDirect(buf);
    Data data = errors.get(() -> type.in(buf, count));
    return new Prequest(
        () ->
            Messages.startSend(
                core(),
                mode == Messages.Mode.BUFFERED ? MPI.buffered() : mode,
                data,
                peer(dest),
                tag(tag)),
        errors);
  }
}
