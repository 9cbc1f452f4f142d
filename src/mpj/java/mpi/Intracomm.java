package mpi;

import io.github.rankgauge.compat.FasterCollectives;
import io.github.rankgauge.compat.ReductionCall;
import io.github.rankgauge.compat.ReductionCall.Kind;
import io.github.rankgauge.compat.Topologies;
import java.util.Arrays;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A communicator of one group. A rank that a call leaves out gets null. A topology keeps the ranks'
 * numbers.
 */
public class Intracomm extends Exchanges {
  Intracomm(FasterCollectives made) {
    super(made);
  }

  public @Nullable Intracomm Split(int color, int key) {
    return derive(
        () -> core().split(color < 0 ? OptionalInt.empty() : OptionalInt.of(color), key),
        Intracomm::new);
  }

  public @Nullable Intracomm Create(Group group) {
    return derive(() -> core().create(group.members()), Intracomm::new);
  }

  public @Nullable Cartcomm Create_cart(int[] dims, boolean[] periods, boolean reorder) {
    return derive(() -> Topologies.grid(core(), dims, periods), Cartcomm::new);
  }

  public @Nullable Graphcomm Create_graph(int[] index, int[] edges, boolean reorder) {
    return derive(
        () -> Topologies.graph(core(), index, edges),
        made -> new Graphcomm(made, index.clone(), edges.clone()));
  }

  @Override
  public Object clone() {
    return new Intracomm(duplicate());
  }

  public void Reduce(
      Object sendbuf,
      int sendoffset,
      Object recvbuf,
      int recvoffset,
      int count,
      Datatype datatype,
      Op op,
      int root) {
    reduce(
        Kind.REDUCE,
        new Items(sendbuf, sendoffset, count, datatype),
        new Items(recvbuf, recvoffset, count, datatype),
        null,
        op,
        root);
  }

  public void Allreduce(
      Object sendbuf,
      int sendoffset,
      Object recvbuf,
      int recvoffset,
      int count,
      Datatype datatype,
      Op op) {
    reduce(
        Kind.ALL_REDUCE,
        new Items(sendbuf, sendoffset, count, datatype),
        new Items(recvbuf, recvoffset, count, datatype),
        null,
        op,
        0);
  }

  public void Scan(
      Object sendbuf,
      int sendoffset,
      Object recvbuf,
      int recvoffset,
      int count,
      Datatype datatype,
      Op op) {
    reduce(
        Kind.SCAN,
        new Items(sendbuf, sendoffset, count, datatype),
        new Items(recvbuf, recvoffset, count, datatype),
        null,
        op,
        0);
  }

  public void Reduce_scatter(
      Object sendbuf,
      int sendoffset,
      Object recvbuf,
      int recvoffset,
      int[] recvcounts,
      Datatype datatype,
      Op op) {
    int all = Arrays.stream(recvcounts, 0, Size()).sum();
    reduce(
        Kind.SCATTER_V,
        new Items(sendbuf, sendoffset, all, datatype),
        new Items(recvbuf, recvoffset, recvcounts[Rank()], datatype),
        recvcounts,
        op,
        0);
  }

  private void reduce(
      Kind kind, Items send, Items receive, int @Nullable [] counts, Op op, int root) {
    MPIException.run(
        () -> {
          if (root < 0) {
            throw new MPIException("There is no rank " + root);
          } else if (!send.type().travelsAsObject()) {
            new ReductionCall(
                    collectives(),
                    kind,
                    send.data(),
                    receive.data(),
                    counts,
                    op.on(send.type()),
                    root)
                .run();
          } else if (kind == Kind.SCAN) {
            receive.store(
                core().allGatherObjects(send.objects()).stream()
                    .limit(Rank() + 1)
                    .reduce(op.onObjects())
                    .orElseThrow());
          } else if (kind == Kind.REDUCE) {
            Optional.ofNullable(core().reduceObjects(send.objects(), op.onObjects(), root))
                .ifPresent(receive::store);
          } else {
            int each = send.type().Size();
            int from = counts == null ? 0 : each * Arrays.stream(counts, 0, Rank()).sum();
            receive.store(
                Arrays.copyOfRange(
                    core().allReduceObjects(send.objects(), op.onObjects()),
                    from,
                    from + each * receive.count()));
          }
        });
  }

  private <C> @Nullable C derive(
      Supplier<Optional<io.github.rankgauge.mpi.Comm>> make, Function<FasterCollectives, C> wrap) {
    return MPIException.get(() -> make.get().map(collectives()::derive).map(wrap)).orElse(null);
  }
}
