package mpi;

import io.github.rankgauge.compat.ExchangeCall.Kind;
import java.nio.Buffer;

/** The part of {@link Comm} in which the neighbours in a topology send and receive. */
abstract class NeighborExchanges extends Exchanges {
  NeighborExchanges(Errhandler errors) {
    super(errors);
  }

  public void neighborAllGather(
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
                    Kind.NEIGHBOR_ALL_GATHER,
                    () -> sendtype.in(sendbuf, sendcount),
                    () -> recvtype.in(recvbuf, recvcount),
                    0)
                .run());
  }

  public Request iNeighborAllGather(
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
                    Kind.NEIGHBOR_ALL_GATHER,
                    () -> sendtype.in(sendbuf, sendcount),
                    () -> recvtype.in(recvbuf, recvcount),
                    0)
                .start(),
        sendbuf,
        recvbuf);
  }

  public void neighborAllGatherv(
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
                    Kind.NEIGHBOR_ALL_GATHER,
                    () -> sendtype.in(sendbuf, sendcount),
                    () -> recvtype.in(recvbuf, recvcount, rdispls),
                    0)
                .run());
  }

  public Request iNeighborAllGatherv(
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
                    Kind.NEIGHBOR_ALL_GATHER,
                    () -> sendtype.in(sendbuf, sendcount),
                    () -> recvtype.in(recvbuf, recvcount, rdispls),
                    0)
                .start(),
        sendbuf,
        recvbuf);
  }

  public void neighborAllToAll(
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
                    Kind.NEIGHBOR_ALL_TO_ALL,
                    () -> sendtype.in(sendbuf, sendcount),
                    () -> recvtype.in(recvbuf, recvcount),
                    0)
                .run());
  }

  public Request iNeighborAllToAll(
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
                    Kind.NEIGHBOR_ALL_TO_ALL,
                    () -> sendtype.in(sendbuf, sendcount),
                    () -> recvtype.in(recvbuf, recvcount),
                    0)
                .start(),
        sendbuf,
        recvbuf);
  }

  public void neighborAllToAllv(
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
                    Kind.NEIGHBOR_ALL_TO_ALL,
                    () -> sendtype.in(sendbuf, sendcount, sdispls),
                    () -> recvtype.in(recvbuf, recvcount, rdispls),
                    0)
                .run());
  }

  public Request iNeighborAllToAllv(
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
                    Kind.NEIGHBOR_ALL_TO_ALL,
                    () -> sendtype.in(sendbuf, sendcount, sdispls),
                    () -> recvtype.in(recvbuf, recvcount, rdispls),
                    0)
                .start(),
        sendbuf,
        recvbuf);
  }
}
