package mpi;

import io.github.rankgauge.compat.FasterCollectives;
import io.github.rankgauge.compat.ReductionCall.Kind;
import io.github.rankgauge.compat.Topologies;
import java.nio.Buffer;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * A communicator of one group. A topology keeps the ranks' numbers, whatever {@code reorder} says.
 */
public class Intracomm extends Connections {
  Intracomm(@Nullable FasterCollectives made, Errhandler errors) {
    super(made, errors);
  }

  @Override
  public Intracomm dup() throws MPIException {
    return (Intracomm) super.dup();
  }

  @Override
  public Intracomm iDup() throws MPIException {
    return (Intracomm) super.iDup();
  }

  @Override
  public Intracomm dupWithInfo(Info info) throws MPIException {
    return (Intracomm) super.dupWithInfo(info);
  }

  @Override
  public Intracomm clone() {
    return (Intracomm) super.clone();
  }

  public final Intracomm split(int colour, int key) throws MPIException {
    return derive(
        () ->
            core()
                .split(
                    colour == MPI.UNDEFINED ? OptionalInt.empty() : OptionalInt.of(colour), key));
  }

  public final Intracomm splitType(int splitType, int key, Info info) throws MPIException {
    return derive(
        () -> {
          try (io.github.rankgauge.mpi.Comm node = core().splitByNode()) {
            return node.split(
                splitType == MPI.UNDEFINED ? OptionalInt.empty() : OptionalInt.of(0), key);
          }
        });
  }

  public final Intracomm create(Group group) throws MPIException {
    return derive(() -> core().create(group.members()));
  }

  public final Intracomm createGroup(Group group, int tag) throws MPIException {
    return derive(
        () ->
            Optional.of(group.members())
                .filter(members -> members.isMember())
                .map(members -> core().createAmong(members, tag)));
  }

  public final CartComm createCart(int[] dims, boolean[] periods, boolean reorder)
      throws MPIException {
    return errors.get(
        () ->
            new CartComm(
                Topologies.grid(core(), dims, periods).map(collectives()::derive).orElse(null),
                errors));
  }

  public final GraphComm createGraph(int[] index, int[] edges, boolean reorder)
      throws MPIException {
    return errors.get(
        () ->
            new GraphComm(
                Topologies.graph(core(), index, edges).map(collectives()::derive).orElse(null),
                errors,
                index.clone(),
                edges.clone(),
                null));
  }

  public final GraphComm createDistGraph(
      int[] sources, int[] degrees, int[] destinations, int[] weights, Info info, boolean reorder)
      throws MPIException {
    return GraphComm.ofEdges(this, sources, degrees, destinations, weights);
  }

  public final GraphComm createDistGraph(
      int[] sources, int[] degrees, int[] destinations, Info info, boolean reorder)
      throws MPIException {
    return GraphComm.ofEdges(this, sources, degrees, destinations, null);
  }

  public final GraphComm createDistGraphAdjacent(
      int[] sources,
      int[] sourceWeights,
      int[] destinations,
      int[] destWeights,
      Info info,
      boolean reorder)
      throws MPIException {
    return GraphComm.ofNeighbors(this, sources, sourceWeights, destinations, destWeights);
  }

  public final GraphComm createDistGraphAdjacent(
      int[] sources, int[] destinations, Info info, boolean reorder) throws MPIException {
    return GraphComm.ofNeighbors(this, sources, null, destinations, null);
  }

  public void scan(Object sendbuf, Object recvbuf, int count, Datatype type, Op op)
      throws MPIException {
    errors.run(() -> reduction(Kind.SCAN, sendbuf, recvbuf, count, null, type, op, 0).run());
  }

  public Request iScan(Buffer sendbuf, Buffer recvbuf, int count, Datatype type, Op op)
      throws MPIException {
    return start(
        () -> reduction(Kind.SCAN, sendbuf, recvbuf, count, null, type, op, 0).start(),
        sendbuf,
        recvbuf);
  }

  public void scan(Object buf, int count, Datatype type, Op op) throws MPIException {
    errors.run(() -> reduction(Kind.SCAN, buf, buf, count, null, type, op, 0).run());
  }

  public Request iScan(Buffer buf, int count, Datatype type, Op op) throws MPIException {
    return start(() -> reduction(Kind.SCAN, buf, buf, count, null, type, op, 0).start(), buf);
  }

  public void exScan(Object sendbuf, Object recvbuf, int count, Datatype type, Op op)
      throws MPIException {
    errors.run(
        () -> reduction(Kind.EXCLUSIVE_SCAN, sendbuf, recvbuf, count, null, type, op, 0).run());
  }

  public Request iExScan(Buffer sendbuf, Buffer recvbuf, int count, Datatype type, Op op)
      throws MPIException {
    return start(
        () -> reduction(Kind.EXCLUSIVE_SCAN, sendbuf, recvbuf, count, null, type, op, 0).start(),
        sendbuf,
        recvbuf);
  }

  public void exScan(Object buf, int count, Datatype type, Op op) throws MPIException {
    errors.run(() -> reduction(Kind.EXCLUSIVE_SCAN, buf, buf, count, null, type, op, 0).run());
  }

  public Request iExScan(Buffer buf, int count, Datatype type, Op op) throws MPIException {
    return start(
        () -> reduction(Kind.EXCLUSIVE_SCAN, buf, buf, count, null, type, op, 0).start(), buf);
  }

  @Override
  Comm emptyCopy() {
    return new Intracomm(null, errors);
  }

  private Intracomm derive(Errhandler.Call<Optional<io.github.rankgauge.mpi.Comm>> make)
      throws MPIException {
    return errors.get(
        () -> new Intracomm(make.make().map(collectives()::derive).orElse(null), errors));
  }
}
