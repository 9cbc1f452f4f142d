package mpi;

import io.github.rankgauge.compat.FasterCollectives;
import io.github.rankgauge.compat.Topologies;
import io.github.rankgauge.mpi.ErrorClass;
import io.github.rankgauge.mpi.MpiException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A communicator whose ranks form a graph, which each knows either whole or by its own edges. */
public final class GraphComm extends Intracomm {
  private final int[] index;
  private final int[] edges;

  /** Null where the whole graph is known. */
  private final @Nullable DistGraphNeighbors own;

  GraphComm(
      @Nullable FasterCollectives made,
      Errhandler errors,
      int[] index,
      int[] edges,
      @Nullable DistGraphNeighbors own) {
    super(made, errors);
    this.index = index;
    this.edges = edges;
    this.own = own;
  }

  @Override
  public GraphComm dup() throws MPIException {
    return (GraphComm) super.dup();
  }

  @Override
  public GraphComm iDup() throws MPIException {
    return (GraphComm) super.iDup();
  }

  @Override
  public GraphComm dupWithInfo(Info info) throws MPIException {
    return (GraphComm) super.dupWithInfo(info);
  }

  @Override
  public GraphComm clone() {
    return (GraphComm) super.clone();
  }

  public GraphParms getDims() throws MPIException {
    errors.run(() -> require(MPI.GRAPH));
    return new GraphParms(index, edges);
  }

  public int[] getNeighbors(int rank) throws MPIException {
    errors.run(() -> require(MPI.GRAPH));
    return errors.get(() -> Topologies.neighborsOf(rank, index, edges));
  }

  public DistGraphNeighbors getDistGraphNeighbors() throws MPIException {
    errors.run(() -> require(MPI.DIST_GRAPH));
    return Objects.requireNonNull(own);
  }

  public int map(int[] index, int[] edges) throws MPIException {
    return getRank() < index.length ? getRank() : MPI.UNDEFINED;
  }

  static GraphComm ofNeighbors(
      Intracomm parent,
      int[] sources,
      int @Nullable [] sourceWeights,
      int[] destinations,
      int @Nullable [] destinationWeights)
      throws MPIException {
    DistGraphNeighbors own =
        new DistGraphNeighbors(
            sources.clone(),
            weightsOf(sourceWeights, sources),
            destinations.clone(),
            weightsOf(destinationWeights, destinations),
            sourceWeights != null);
    return parent.errors.get(
        () ->
            new GraphComm(
                parent.collectives().derive(parent.core().graph(sources, destinations)),
                parent.errors,
                new int[0],
                new int[0],
                own));
  }

  /**
   * Any rank may state any edge, so each is sent to both of its ends, as its source, its
   * destination and its weight.
   */
  static GraphComm ofEdges(
      Intracomm parent, int[] sources, int[] degrees, int[] destinations, int @Nullable [] weights)
      throws MPIException {
    int rank = parent.getRank();
    List<List<int[]>> going =
        Stream.<List<int[]>>generate(ArrayList::new).limit(parent.getSize()).toList();
    List<int[]> own =
        parent.errors.get(
            () -> {
              for (int node = 0, next = 0; node < sources.length; node++) {
                for (int last = next + degrees[node]; next < last; next++) {
                  int[] edge = {
                    parent.peer(sources[node]),
                    parent.peer(destinations[next]),
                    weights == null ? 0 : weights[next]
                  };
                  IntStream.of(edge[0], edge[1])
                      .distinct()
                      .forEach(end -> going.get(end).add(edge));
                }
              }
              return parent.core().allToAllObjects(going).stream().flatMap(List::stream).toList();
            });
    List<int[]> in = own.stream().filter(edge -> edge[1] == rank).toList();
    List<int[]> out = own.stream().filter(edge -> edge[0] == rank).toList();
    return ofNeighbors(
        parent,
        column(in, 0),
        weights == null ? null : column(in, 2),
        column(out, 1),
        weights == null ? null : column(out, 2));
  }

  @Override
  Comm emptyCopy() {
    return new GraphComm(null, errors, index, edges, own);
  }

  @Override
  int topology() {
    return own == null ? MPI.GRAPH : MPI.DIST_GRAPH;
  }

  private void require(int wanted) {
    if (topology() != wanted) {
      throw new MpiException("The communicator has the other kind of graph", ErrorClass.TOPOLOGY);
    }
  }

  private static int[] weightsOf(int @Nullable [] weights, int[] ranks) {
    return weights == null ? new int[ranks.length] : Arrays.copyOf(weights, ranks.length);
  }

  private static int[] column(List<int[]> edges, int which) {
    return edges.stream().mapToInt(edge -> edge[which]).toArray();
  }
}
