package mpi;

import io.github.rankgauge.compat.Data;
import io.github.rankgauge.compat.ExchangeCall.Kind;
import io.github.rankgauge.compat.Operand;
import io.github.rankgauge.compat.Transfer;
import java.nio.Buffer;
import java.util.List;
import java.util.stream.IntStream;

/** The part of {@link Comm} in which all ranks send and receive. */
abstract class Exchanges extends RootedCollectives {
  Exchanges(Errhandler errors) {
    super(errors);
  }

  public void barrier() throws MPIException {
    errors.run(() -> collectives().get().barrier());
    errors.run(MPI.FREED::deliver);
  }

  public Request iBarrier() throws MPIException {
    return start(() -> Transfer.of(core().startBarrier(), () -> {}));
  }

  public void allGather(Object buf, int count, Datatype type) throws MPIException {
    errors.run(
        () ->
            equal(
                    Kind.ALL_GATHER,
                    () -> type.in(buf, count).block(core().rank()),
                    () -> type.in(buf, count),
                    0)
                .run());
  }

  public Request iAllGather(Buffer buf, int count, Datatype type) throws MPIException {
    return start(
        () ->
            equal(
                    Kind.ALL_GATHER,
                    () -> type.in(buf, count).block(core().rank()),
                    () -> type.in(buf, count),
                    0)
                .start(),
        buf);
  }

  public void allGatherv(Object recvbuf, int[] recvcount, int[] rdispls, Datatype recvtype)
      throws MPIException {
    errors.run(
        () ->
            blocks(
                    Kind.ALL_GATHER,
                    () -> recvtype.in(recvbuf, recvcount, rdispls).block(core().rank()),
                    () -> recvtype.in(recvbuf, recvcount, rdispls),
                    0)
                .run());
  }

  public Request iAllGatherv(Buffer recvbuf, int[] recvcount, int[] rdispls, Datatype recvtype)
      throws MPIException {
    return start(
        () ->
            blocks(
                    Kind.ALL_GATHER,
                    () -> recvtype.in(recvbuf, recvcount, rdispls).block(core().rank()),
                    () -> recvtype.in(recvbuf, recvcount, rdispls),
                    0)
                .start(),
        recvbuf);
  }

  public void allGather(
      Object sendbuf,
      int sendcount,
      Datatype sendtype,
      Object recvbuf,
      int recvcount,
      Datatype recvtype)
      throws MPIException {
    errors.run(
        () ->
            equal(
                    Kind.ALL_GATHER,
                    () -> sendtype.in(sendbuf, sendcount),
                    () -> recvtype.in(recvbuf, recvcount),
                    0)
                .run());
  }

  public Request iAllGather(
      Buffer sendbuf,
      int sendcount,
      Datatype sendtype,
      Buffer recvbuf,
      int recvcount,
      Datatype recvtype)
      throws MPIException {
    return start(
        () ->
            equal(
                    Kind.ALL_GATHER,
                    () -> sendtype.in(sendbuf, sendcount),
                    () -> recvtype.in(recvbuf, recvcount),
                    0)
                .start(),
        sendbuf,
        recvbuf);
  }

  public void allGatherv(
      Object sendbuf,
      int sendcount,
      Datatype sendtype,
      Object recvbuf,
      int[] recvcount,
      int[] rdispls,
      Datatype recvtype)
      throws MPIException {
    errors.run(
        () ->
            blocks(
                    Kind.ALL_GATHER,
                    () -> sendtype.in(sendbuf, sendcount),
                    () -> recvtype.in(recvbuf, recvcount, rdispls),
                    0)
                .run());
  }

  public Request iAllGatherv(
      Buffer sendbuf,
      int sendcount,
      Datatype sendtype,
      Buffer recvbuf,
      int[] recvcount,
      int[] rdispls,
      Datatype recvtype)
      throws MPIException {
    return start(
        () ->
            blocks(
                    Kind.ALL_GATHER,
                    () -> sendtype.in(sendbuf, sendcount),
                    () -> recvtype.in(recvbuf, recvcount, rdispls),
                    0)
                .start(),
        sendbuf,
        recvbuf);
  }

  public void allToAll(
      Object sendbuf,
      int sendcount,
      Datatype sendtype,
      Object recvbuf,
      int recvcount,
      Datatype recvtype)
      throws MPIException {
    errors.run(
        () ->
            equal(
                    Kind.ALL_TO_ALL,
                    () -> sendtype.in(sendbuf, sendcount),
                    () -> recvtype.in(recvbuf, recvcount),
                    0)
                .run());
  }

  public Request iAllToAll(
      Buffer sendbuf,
      int sendcount,
      Datatype sendtype,
      Buffer recvbuf,
      int recvcount,
      Datatype recvtype)
      throws MPIException {
    return start(
        () ->
            equal(
                    Kind.ALL_TO_ALL,
                    () -> sendtype.in(sendbuf, sendcount),
                    () -> recvtype.in(recvbuf, recvcount),
                    0)
                .start(),
        sendbuf,
        recvbuf);
  }

  public void allToAllv(
      Object sendbuf,
      int[] sendcount,
      int[] sdispls,
      Datatype sendtype,
      Object recvbuf,
      int[] recvcount,
      int[] rdispls,
      Datatype recvtype)
      throws MPIException {
    errors.run(
        () ->
            blocks(
                    Kind.ALL_TO_ALL,
                    () -> sendtype.in(sendbuf, sendcount, sdispls),
                    () -> recvtype.in(recvbuf, recvcount, rdispls),
                    0)
                .run());
  }

  public Request iAllToAllv(
      Buffer sendbuf,
      int[] sendcount,
      int[] sdispls,
      Datatype sendtype,
      Buffer recvbuf,
      int[] recvcount,
      int[] rdispls,
      Datatype recvtype)
      throws MPIException {
    return start(
        () ->
            blocks(
                    Kind.ALL_TO_ALL,
                    () -> sendtype.in(sendbuf, sendcount, sdispls),
                    () -> recvtype.in(recvbuf, recvcount, rdispls),
                    0)
                .start(),
        sendbuf,
        recvbuf);
  }

  public void allToAllw(
      Buffer sendBuf,
      int[] sendCount,
      int[] sDispls,
      Datatype[] sendTypes,
      Buffer recvBuf,
      int[] recvCount,
      int[] rDispls,
      Datatype[] recvTypes)
      throws MPIException {
    Errhandler.requireDirect(sendBuf, recvBuf);
    errors.run(
        () -> {
          List<Operand> filled = parts(recvBuf, recvCount, rDispls, recvTypes);
          core()
              .allToAllW(
                  buffersOf(parts(sendBuf, sendCount, sDispls, sendTypes)), buffersOf(filled));
          filled.forEach(Operand::deliver);
        });
  }

  public Request iAllToAllw(
      Buffer sendBuf,
      int[] sendCount,
      int[] sDispls,
      Datatype[] sendTypes,
      Buffer recvBuf,
      int[] recvCount,
      int[] rDispls,
      Datatype[] recvTypes)
      throws MPIException {
    return start(
        () -> {
          List<Operand> filled = parts(recvBuf, recvCount, rDispls, recvTypes);
          return Transfer.of(
              core()
                  .startAllToAllW(
                      buffersOf(parts(sendBuf, sendCount, sDispls, sendTypes)), buffersOf(filled)),
              () -> filled.forEach(Operand::deliver));
        },
        sendBuf,
        recvBuf);
  }

  /** The displacements are bytes. */
  private List<Operand> parts(Buffer buffer, int[] counts, int[] displacements, Datatype[] types) {
    return IntStream.range(0, collectives().peers())
        .mapToObj(
            peer ->
                Operand.of(
                    new Data(buffer, displacements[peer], counts[peer], types[peer].shape())))
        .toList();
  }

  private static List<io.github.rankgauge.memory.Buffer> buffersOf(List<Operand> parts) {
    return parts.stream().map(Operand::buffer).toList();
  }
}
