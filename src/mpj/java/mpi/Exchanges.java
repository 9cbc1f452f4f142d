package mpi;

import io.github.rankgauge.compat.Data;
import io.github.rankgauge.compat.ExchangeCall;
import io.github.rankgauge.compat.ExchangeCall.Kind;
import io.github.rankgauge.compat.FasterCollectives;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The part of {@link Intracomm} that moves data among all ranks. */
abstract class Exchanges extends Comm {
  /** With no counts, its blocks are equal. */
  @SuppressWarnings("ArrayRecordComponent")
  private record Side(Items items, int @Nullable [] counts, int @Nullable [] displacements) {
    Data data() {
      return counts == null || displacements == null
          ? items.data()
          : items.data(counts, displacements);
    }

    Items block(int rank) {
      return counts == null || displacements == null
          ? items.block(rank)
          : items.block(rank, counts, displacements);
    }

    List<Object[]> objects(int ranks) {
      return IntStream.range(0, ranks).mapToObj(rank -> block(rank).objects()).toList();
    }

    void store(List<Object[]> blocks) {
      for (int rank = 0; rank < blocks.size(); rank++) {
        block(rank).store(blocks.get(rank));
      }
    }
  }

  Exchanges(FasterCollectives made) {
    super(made);
  }

  public void Barrier() {
    MPIException.run(() -> collectives().get().barrier());
  }

  public void Bcast(Object buf, int offset, int count, Datatype type, int root) {
    Items items = new Items(buf, offset, count, type);
    MPIException.run(
        () -> {
          if (!type.travelsAsObject()) {
            collectives().broadcast(items.data(), root);
          } else if (root == Rank()) {
            core().broadcastObject(items.objects(), root);
          } else {
            items.store(core().broadcastObject(null, root));
          }
        });
  }

  public void Gather(
      Object sendbuf,
      int sendoffset,
      int sendcount,
      Datatype sendtype,
      Object recvbuf,
      int recvoffset,
      int recvcount,
      Datatype recvtype,
      int root) {
    exchange(
        Kind.GATHER,
        false,
        new Side(new Items(sendbuf, sendoffset, sendcount, sendtype), null, null),
        new Side(new Items(recvbuf, recvoffset, recvcount, recvtype), null, null),
        root);
  }

  public void Gatherv(
      Object sendbuf,
      int sendoffset,
      int sendcount,
      Datatype sendtype,
      Object recvbuf,
      int recvoffset,
      int[] recvcount,
      int[] recvdispls,
      Datatype recvtype,
      int root) {
    exchange(
        Kind.GATHER,
        true,
        new Side(new Items(sendbuf, sendoffset, sendcount, sendtype), null, null),
        new Side(new Items(recvbuf, recvoffset, 0, recvtype), recvcount, recvdispls),
        root);
  }

  public void Scatter(
      Object sendbuf,
      int sendoffset,
      int sendcount,
      Datatype sendtype,
      Object recvbuf,
      int recvoffset,
      int recvcount,
      Datatype recvtype,
      int root) {
    exchange(
        Kind.SCATTER,
        false,
        new Side(new Items(sendbuf, sendoffset, sendcount, sendtype), null, null),
        new Side(new Items(recvbuf, recvoffset, recvcount, recvtype), null, null),
        root);
  }

  public void Scatterv(
      Object sendbuf,
      int sendoffset,
      int[] sendcount,
      int[] senddispls,
      Datatype sendtype,
      Object recvbuf,
      int recvoffset,
      int recvcount,
      Datatype recvtype,
      int root) {
    exchange(
        Kind.SCATTER,
        true,
        new Side(new Items(sendbuf, sendoffset, 0, sendtype), sendcount, senddispls),
        new Side(new Items(recvbuf, recvoffset, recvcount, recvtype), null, null),
        root);
  }

  public void Allgather(
      Object sendbuf,
      int sendoffset,
      int sendcount,
      Datatype sendtype,
      Object recvbuf,
      int recvoffset,
      int recvcount,
      Datatype recvtype) {
    exchange(
        Kind.ALL_GATHER,
        false,
        new Side(new Items(sendbuf, sendoffset, sendcount, sendtype), null, null),
        new Side(new Items(recvbuf, recvoffset, recvcount, recvtype), null, null),
        0);
  }

  public void Allgatherv(
      Object sendbuf,
      int sendoffset,
      int sendcount,
      Datatype sendtype,
      Object recvbuf,
      int recvoffset,
      int[] recvcount,
      int[] recvdispls,
      Datatype recvtype) {
    exchange(
        Kind.ALL_GATHER,
        true,
        new Side(new Items(sendbuf, sendoffset, sendcount, sendtype), null, null),
        new Side(new Items(recvbuf, recvoffset, 0, recvtype), recvcount, recvdispls),
        0);
  }

  public void Alltoall(
      Object sendbuf,
      int sendoffset,
      int sendcount,
      Datatype sendtype,
      Object recvbuf,
      int recvoffset,
      int recvcount,
      Datatype recvtype) {
    exchange(
        Kind.ALL_TO_ALL,
        false,
        new Side(new Items(sendbuf, sendoffset, sendcount, sendtype), null, null),
        new Side(new Items(recvbuf, recvoffset, recvcount, recvtype), null, null),
        0);
  }

  public void Alltoallv(
      Object sendbuf,
      int sendoffset,
      int[] sendcount,
      int[] senddispls,
      Datatype sendtype,
      Object recvbuf,
      int recvoffset,
      int[] recvcount,
      int[] recvdispls,
      Datatype recvtype) {
    exchange(
        Kind.ALL_TO_ALL,
        true,
        new Side(new Items(sendbuf, sendoffset, 0, sendtype), sendcount, senddispls),
        new Side(new Items(recvbuf, recvoffset, 0, recvtype), recvcount, recvdispls),
        0);
  }

  private void exchange(Kind kind, boolean varies, Side send, Side receive, int root) {
    MPIException.run(
        () -> {
          if (root < 0) {
            throw new MPIException("There is no rank " + root);
          } else if (!(kind == Kind.SCATTER ? receive : send).items().type().travelsAsObject()) {
            new ExchangeCall(collectives(), kind, varies, send::data, receive::data, root).run();
            return;
          }
          switch (kind) {
            case GATHER -> receive.store(core().gatherObjects(send.items().objects(), root));
            case SCATTER ->
                receive
                    .items()
                    .store(
                        core().scatterObjects(root == Rank() ? send.objects(Size()) : null, root));
            case ALL_GATHER -> receive.store(core().allGatherObjects(send.items().objects()));
            default -> receive.store(core().allToAllObjects(send.objects(Size())));
          }
        });
  }
}
