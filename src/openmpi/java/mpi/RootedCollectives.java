package mpi;

import io.github.rankgauge.compat.Data;
import io.github.rankgauge.compat.ExchangeCall;
import io.github.rankgauge.compat.ExchangeCall.Kind;
import io.github.rankgauge.compat.Operand;
import io.github.rankgauge.compat.Transfer;
import io.github.rankgauge.mpi.ErrorClass;
import io.github.rankgauge.mpi.MpiException;
import java.nio.Buffer;
import java.util.function.Supplier;

/**
 * The part of {@link Comm} whose collectives have a root. One with a single buffer works in place.
 */
abstract class RootedCollectives extends PointToPoint {
  RootedCollectives(Errhandler errors) {
    super(errors);
  }

  public void bcast(Object buf, int count, Datatype type, int root) throws MPIException {
    errors.run(() -> collectives().broadcast(type.in(buf, count), root(root)));
  }

  public Request iBcast(Buffer buf, int count, Datatype type, int root) throws MPIException {
    return start(
        () -> {
          Operand data = Operand.of(type.in(buf, count));
          return Transfer.of(
              core().startBroadcast(data.buffer(), root(root)), () -> data.deliver());
        },
        buf);
  }

  public void gather(
      Object sendbuf,
      int sendcount,
      Datatype sendtype,
      Object recvbuf,
      int recvcount,
      Datatype recvtype,
      int root)
      throws MPIException {
    errors.run(
        () ->
            equal(
                    Kind.GATHER,
                    () -> sendtype.in(sendbuf, sendcount),
                    () -> recvtype.in(recvbuf, recvcount),
                    root(root))
                .run());
  }

  public Request iGather(
      Buffer sendbuf,
      int sendcount,
      Datatype sendtype,
      Buffer recvbuf,
      int recvcount,
      Datatype recvtype,
      int root)
      throws MPIException {
    return start(
        () ->
            equal(
                    Kind.GATHER,
                    () -> sendtype.in(sendbuf, sendcount),
                    () -> recvtype.in(recvbuf, recvcount),
                    root(root))
                .start(),
        sendbuf,
        recvbuf);
  }

  public void gather(Object buf, int count, Datatype type, int root) throws MPIException {
    errors.run(
        () ->
            equal(
                    Kind.GATHER,
                    () -> ownBlock(type.in(buf, count), root),
                    () -> type.in(buf, count),
                    root(root))
                .run());
  }

  public Request iGather(Buffer buf, int count, Datatype type, int root) throws MPIException {
    return start(
        () ->
            equal(
                    Kind.GATHER,
                    () -> ownBlock(type.in(buf, count), root),
                    () -> type.in(buf, count),
                    root(root))
                .start(),
        buf);
  }

  public void gatherv(
      Object sendbuf,
      int sendcount,
      Datatype sendtype,
      Object recvbuf,
      int[] recvcount,
      int[] rdispls,
      Datatype recvtype,
      int root)
      throws MPIException {
    errors.run(
        () ->
            blocks(
                    Kind.GATHER,
                    () -> sendtype.in(sendbuf, sendcount),
                    () -> recvtype.in(recvbuf, recvcount, rdispls),
                    root(root))
                .run());
  }

  public Request iGatherv(
      Buffer sendbuf,
      int sendcount,
      Datatype sendtype,
      Buffer recvbuf,
      int[] recvcount,
      int[] rdispls,
      Datatype recvtype,
      int root)
      throws MPIException {
    return start(
        () ->
            blocks(
                    Kind.GATHER,
                    () -> sendtype.in(sendbuf, sendcount),
                    () -> recvtype.in(recvbuf, recvcount, rdispls),
                    root(root))
                .start(),
        sendbuf,
        recvbuf);
  }

  public void gatherv(Object recvbuf, int[] recvcount, int[] rdispls, Datatype recvtype, int root)
      throws MPIException {
    errors.run(
        () ->
            blocks(
                    Kind.GATHER,
                    () -> recvtype.in(recvbuf, recvcount, rdispls).block(core().rank()),
                    () -> recvtype.in(recvbuf, recvcount, rdispls),
                    root(root))
                .run());
  }

  public Request iGatherv(
      Buffer recvbuf, int[] recvcount, int[] rdispls, Datatype recvtype, int root)
      throws MPIException {
    return start(
        () ->
            blocks(
                    Kind.GATHER,
                    () -> recvtype.in(recvbuf, recvcount, rdispls).block(core().rank()),
                    () -> recvtype.in(recvbuf, recvcount, rdispls),
                    root(root))
                .start(),
        recvbuf);
  }

  public void gatherv(Object buf, int count, Datatype type, int root) throws MPIException {
    errors.run(
        () ->
            blocks(
                    Kind.GATHER,
                    () -> type.in(buf, count),
                    RootedCollectives::onlyForOthers,
                    root(root))
                .run());
  }

  public Request iGatherv(Buffer buf, int count, Datatype type, int root) throws MPIException {
    return start(
        () ->
            blocks(
                    Kind.GATHER,
                    () -> type.in(buf, count),
                    RootedCollectives::onlyForOthers,
                    root(root))
                .start(),
        buf);
  }

  public void scatter(
      Object sendbuf,
      int sendcount,
      Datatype sendtype,
      Object recvbuf,
      int recvcount,
      Datatype recvtype,
      int root)
      throws MPIException {
    errors.run(
        () ->
            equal(
                    Kind.SCATTER,
                    () -> sendtype.in(sendbuf, sendcount),
                    () -> recvtype.in(recvbuf, recvcount),
                    root(root))
                .run());
  }

  public Request iScatter(
      Buffer sendbuf,
      int sendcount,
      Datatype sendtype,
      Buffer recvbuf,
      int recvcount,
      Datatype recvtype,
      int root)
      throws MPIException {
    return start(
        () ->
            equal(
                    Kind.SCATTER,
                    () -> sendtype.in(sendbuf, sendcount),
                    () -> recvtype.in(recvbuf, recvcount),
                    root(root))
                .start(),
        sendbuf,
        recvbuf);
  }

  public void scatter(Object buf, int count, Datatype type, int root) throws MPIException {
    errors.run(
        () ->
            equal(
                    Kind.SCATTER,
                    () -> type.in(buf, count),
                    () -> ownBlock(type.in(buf, count), root),
                    root(root))
                .run());
  }

  public Request iScatter(Buffer buf, int count, Datatype type, int root) throws MPIException {
    return start(
        () ->
            equal(
                    Kind.SCATTER,
                    () -> type.in(buf, count),
                    () -> ownBlock(type.in(buf, count), root),
                    root(root))
                .start(),
        buf);
  }

  public void scatterv(
      Object sendbuf,
      int[] sendcount,
      int[] sdispls,
      Datatype sendtype,
      Object recvbuf,
      int recvcount,
      Datatype recvtype,
      int root)
      throws MPIException {
    errors.run(
        () ->
            blocks(
                    Kind.SCATTER,
                    () -> sendtype.in(sendbuf, sendcount, sdispls),
                    () -> recvtype.in(recvbuf, recvcount),
                    root(root))
                .run());
  }

  public Request iScatterv(
      Buffer sendbuf,
      int[] sendcount,
      int[] sdispls,
      Datatype sendtype,
      Buffer recvbuf,
      int recvcount,
      Datatype recvtype,
      int root)
      throws MPIException {
    return start(
        () ->
            blocks(
                    Kind.SCATTER,
                    () -> sendtype.in(sendbuf, sendcount, sdispls),
                    () -> recvtype.in(recvbuf, recvcount),
                    root(root))
                .start(),
        sendbuf,
        recvbuf);
  }

  public void scatterv(Object sendbuf, int[] sendcount, int[] sdispls, Datatype sendtype, int root)
      throws MPIException {
    errors.run(
        () ->
            blocks(
                    Kind.SCATTER,
                    () -> sendtype.in(sendbuf, sendcount, sdispls),
                    () -> sendtype.in(sendbuf, sendcount, sdispls).block(core().rank()),
                    root(root))
                .run());
  }

  public Request iScatterv(
      Buffer sendbuf, int[] sendcount, int[] sdispls, Datatype sendtype, int root)
      throws MPIException {
    return start(
        () ->
            blocks(
                    Kind.SCATTER,
                    () -> sendtype.in(sendbuf, sendcount, sdispls),
                    () -> sendtype.in(sendbuf, sendcount, sdispls).block(core().rank()),
                    root(root))
                .start(),
        sendbuf);
  }

  public void scatterv(Object buf, int count, Datatype type, int root) throws MPIException {
    errors.run(
        () ->
            blocks(
                    Kind.SCATTER,
                    RootedCollectives::onlyForOthers,
                    () -> type.in(buf, count),
                    root(root))
                .run());
  }

  public Request iScatterv(Buffer buf, int count, Datatype type, int root) throws MPIException {
    return start(
        () ->
            blocks(
                    Kind.SCATTER,
                    RootedCollectives::onlyForOthers,
                    () -> type.in(buf, count),
                    root(root))
                .start(),
        buf);
  }

  final ExchangeCall equal(Kind kind, Supplier<Data> send, Supplier<Data> receive, int root) {
    return new ExchangeCall(collectives(), kind, false, send, receive, root);
  }

  final ExchangeCall blocks(Kind kind, Supplier<Data> send, Supplier<Data> receive, int root) {
    return new ExchangeCall(collectives(), kind, true, send, receive, root);
  }

  private Data ownBlock(Data data, int root) {
    return data.block(core().rank() == root ? root : 0);
  }

  private static Data onlyForOthers() {
    throw new MpiException("The root needs the form with counts and displacements", ErrorClass.ARG);
  }
}
