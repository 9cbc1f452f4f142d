package mpi;

import io.github.rankgauge.compat.FasterCollectives;
import io.github.rankgauge.compat.Messages;
import io.github.rankgauge.compat.Receipt;
import io.github.rankgauge.compat.Transfer;
import io.github.rankgauge.mpi.ValueRequest;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The part of {@link Comm} that passes messages between two ranks. */
abstract class PointToPoint {
  /** MPJ Express sends so much without waiting for the receive, and programs rely on that. */
  private static final int EAGER_BYTES = 128 << 10;

  /** Every library sends so much at once. */
  private static final int SHORT_BYTES = 2048;

  /** A message moves only while its sender is in MPI, so a receiver that is there gets it now. */
  private static final Duration PATIENCE = Duration.ofMillis(1);

  /** MPI's own, which {@code Comm.from} reads. */
  long handle;

  private final CountedMessages counted = new CountedMessages();

  /** A program may ask it for its count after the receive. */
  private volatile @Nullable Status latestProbe;

  abstract FasterCollectives collectives();

  public void Send(Object buf, int offset, int count, Datatype datatype, int dest, int tag) {
    MPIException.run(
        () -> {
          Items items = new Items(buf, offset, count, datatype);
          long bytes = datatype.travelsAsObject() ? EAGER_BYTES : items.data().bytes();
          if (bytes > EAGER_BYTES || (bytes <= SHORT_BYTES && dest != core().rank())) {
            Messages.send(
                core(), Messages.Mode.STANDARD, items.data(), peer(dest), Tags.toBinding(tag));
            return;
          }
          Transfer sending = startSend(Messages.Mode.STANDARD, items, dest, tag);
          if (!sending.endsWithin(dest == core().rank() ? Duration.ZERO : PATIENCE)) {
            MPI.SENDS.add(sending);
          }
        });
  }

  public void Ssend(Object buf, int offset, int count, Datatype datatype, int dest, int tag) {
    Issend(buf, offset, count, datatype, dest, tag).Wait();
  }

  public void Bsend(Object buf, int offset, int count, Datatype datatype, int dest, int tag) {
    MPI.requireRoom((long) count * datatype.getByteSize());
    MPIException.run(
        () ->
            MPI.SENDS.add(
                startSend(
                    Messages.Mode.STANDARD, new Items(buf, offset, count, datatype), dest, tag)));
  }

  /** As in the original, the receive need not have begun. */
  public void Rsend(Object buf, int offset, int count, Datatype datatype, int dest, int tag) {
    Send(buf, offset, count, datatype, dest, tag);
  }

  public Request Isend(Object buf, int offset, int count, Datatype datatype, int dest, int tag) {
    return MPIException.get(
        () ->
            new Request(
                startSend(
                    Messages.Mode.STANDARD, new Items(buf, offset, count, datatype), dest, tag),
                datatype));
  }

  public Request Issend(Object buf, int offset, int count, Datatype datatype, int dest, int tag) {
    return MPIException.get(
        () ->
            new Request(
                startSend(
                    Messages.Mode.SYNCHRONOUS, new Items(buf, offset, count, datatype), dest, tag),
                datatype));
  }

  public Request Ibsend(Object buf, int offset, int count, Datatype datatype, int dest, int tag) {
    Bsend(buf, offset, count, datatype, dest, tag);
    return new Request(Transfer.ended(Receipt.EMPTY), datatype);
  }

  public Request Irsend(Object buf, int offset, int count, Datatype datatype, int dest, int tag) {
    return Isend(buf, offset, count, datatype, dest, tag);
  }

  public Prequest Send_init(
      Object buf, int offset, int count, Datatype datatype, int dest, int tag) {
    return new Prequest(() -> Isend(buf, offset, count, datatype, dest, tag));
  }

  public Prequest Ssend_init(
      Object buf, int offset, int count, Datatype datatype, int dest, int tag) {
    return new Prequest(() -> Issend(buf, offset, count, datatype, dest, tag));
  }

  public Prequest Bsend_init(
      Object buf, int offset, int count, Datatype datatype, int dest, int tag) {
    return new Prequest(() -> Ibsend(buf, offset, count, datatype, dest, tag));
  }

  public Prequest Rsend_init(
      Object buf, int offset, int count, Datatype datatype, int dest, int tag) {
    return new Prequest(() -> Irsend(buf, offset, count, datatype, dest, tag));
  }

  public Prequest Recv_init(
      Object buf, int offset, int count, Datatype datatype, int source, int tag) {
    return new Prequest(() -> Irecv(buf, offset, count, datatype, source, tag));
  }

  public Status Recv(Object buf, int offset, int count, Datatype datatype, int source, int tag) {
    Items items = new Items(buf, offset, count, datatype);
    Status status =
        MPIException.get(
            () ->
                new Status(
                    datatype.travelsAsObject()
                        ? receiveObjects(items, source(source), Tags.orAny(tag))
                        : Messages.receive(core(), items.data(), source(source), Tags.orAny(tag)),
                    datatype));
    // Of an empty datatype, the original has received as many as were asked for.
    status.count = datatype.Size() == 0 ? count : status.count;
    return status;
  }

  public Request Irecv(Object buf, int offset, int count, Datatype datatype, int source, int tag) {
    Items items = new Items(buf, offset, count, datatype);
    return MPIException.get(
        () ->
            new Request(
                datatype.travelsAsObject()
                    ? startReceiveObjects(items, source(source), Tags.orAny(tag))
                    : Messages.startReceive(core(), items.data(), source(source), Tags.orAny(tag)),
                datatype));
  }

  public Status Sendrecv(
      Object sendbuf,
      int sendoffset,
      int sendcount,
      Datatype sendtype,
      int dest,
      int sendtag,
      Object recvbuf,
      int recvoffset,
      int recvcount,
      Datatype recvtype,
      int source,
      int recvtag) {
    Request sending = Isend(sendbuf, sendoffset, sendcount, sendtype, dest, sendtag);
    Status status = Recv(recvbuf, recvoffset, recvcount, recvtype, source, recvtag);
    sending.Wait();
    return status;
  }

  /** A send copies an array at once, so it may be overwritten. */
  public Status Sendrecv_replace(
      Object buf,
      int offset,
      int count,
      Datatype datatype,
      int dest,
      int sendtag,
      int source,
      int recvtag) {
    return Sendrecv(
        buf, offset, count, datatype, dest, sendtag, buf, offset, count, datatype, source, recvtag);
  }

  public Status Probe(int source, int tag) {
    return Objects.requireNonNull(probe(source, tag, true));
  }

  public @Nullable Status Iprobe(int source, int tag) {
    return probe(source, tag, false);
  }

  final io.github.rankgauge.mpi.Comm core() {
    return collectives().comm();
  }

  private @Nullable Status probe(int source, int tag, boolean waits) {
    int from = source(source);
    CountedMessages.Counted known = counted.find(from, Tags.orAny(tag));
    if (known != null) {
      return new Status(known.receipt(known.objects().length), MPI.OBJECT);
    }
    Status status =
        MPIException.get(
                () ->
                    waits
                        ? Optional.of(core().probe(from, Tags.orAny(tag)))
                        : core().tryProbe(from, Tags.orAny(tag)))
            .map(
                found ->
                    new Status(
                        Receipt.of(found),
                        () -> counted.count(core(), found.source(), found.tag())))
            .orElse(null);
    latestProbe = status;
    return status;
  }

  private Transfer startSend(Messages.Mode mode, Items items, int dest, int tag) {
    if (!items.type().travelsAsObject()) {
      return Messages.startSend(core(), mode, items.data(), peer(dest), Tags.toBinding(tag));
    }
    Object[] objects = items.objects();
    return Transfer.of(
        mode == Messages.Mode.SYNCHRONOUS
            ? core().startSendObjectSynchronous(objects, peer(dest), Tags.toBinding(tag))
            : core().startSendObject(objects, peer(dest), Tags.toBinding(tag)),
        status -> new Receipt(status.source(), status.tag(), objects.length, false));
  }

  private Receipt receiveObjects(Items items, int from, int tag) {
    CountedMessages.Counted known = counted.take(from, tag);
    if (known != null) {
      return known.receipt(items.store(known.objects()));
    }
    io.github.rankgauge.mpi.Message message = core().matchedProbe(from, tag);
    return stored(
        items,
        message.envelope().source(),
        message.envelope().tag(),
        message.receiveObject(Object[].class));
  }

  private Transfer startReceiveObjects(Items items, int from, int tag) {
    CountedMessages.Counted known = counted.take(from, tag);
    if (known != null) {
      return Transfer.ended(known.receipt(items.store(known.objects())));
    }
    ValueRequest<Object[]> request = core().startReceiveObject(Object[].class, from, tag);
    return Transfer.receiving(
        request, status -> stored(items, status.source(), status.tag(), request.value()));
  }

  private Receipt stored(Items items, int source, int tag, Object[] objects) {
    Status probed = latestProbe;
    if (probed != null && probed.source == source && probed.tag == Tags.fromBinding(tag)) {
      probed.noteObjects(objects.length);
    }
    return new Receipt(source, tag, source < 0 ? 0 : items.store(objects), false);
  }

  /** A shift gives -1 beyond an edge. */
  private static int peer(int rank) {
    if (rank == MPI.ANY_SOURCE) {
      throw new MPIException("A message cannot be sent to ANY_SOURCE");
    }
    return rank == MPI.PROC_NULL || rank == -1 ? io.github.rankgauge.mpi.Comm.NO_RANK : rank;
  }

  private static int source(int rank) {
    return rank == MPI.ANY_SOURCE ? io.github.rankgauge.mpi.Comm.ANY_SOURCE : peer(rank);
  }
}
