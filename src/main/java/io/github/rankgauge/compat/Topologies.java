package io.github.rankgauge.compat;

import io.github.rankgauge.mpi.CartesianComm;
import io.github.rankgauge.mpi.Comm;
import io.github.rankgauge.mpi.ErrorClass;
import io.github.rankgauge.mpi.GraphComm;
import io.github.rankgauge.mpi.MpiException;
import io.github.rankgauge.mpi.internal.Call;
import io.github.rankgauge.mpi.internal.Communicator;
import io.github.rankgauge.natives.Binding;
import java.util.Arrays;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Grids and graphs as MPI-1 states them, which may leave the last ranks out. */
public final class Topologies {
  private Topologies() {}

  /** Empty on the ranks that it leaves out. Collective. */
  public static Optional<Comm> grid(Comm comm, int[] sizes, boolean[] periodic) {
    if (periodic.length < sizes.length) {
      throw new UnsafeCallException(sizes.length + " axes need as many periodic flags");
    }
    return among(
        comm, ranksOf(sizes), part -> part.cartesian(sizes, Arrays.copyOf(periodic, sizes.length)));
  }

  /**
   * Rank i's edges end before {@code index[i]}. Empty on the ranks that it leaves out. Collective.
   */
  public static Optional<Comm> graph(Comm comm, int[] index, int[] edges) {
    int rank = comm.rank();
    int[][] all =
        IntStream.range(0, index.length)
            .mapToObj(node -> neighborsOf(node, index, edges))
            .toArray(int[][]::new);
    return among(
        comm,
        index.length,
        part -> {
          int[] sources =
              IntStream.range(0, all.length)
                  .flatMap(
                      node -> Arrays.stream(all[node]).filter(end -> end == rank).map(end -> node))
                  .toArray();
          boolean isSymmetric = Arrays.equals(sources, Arrays.stream(all[rank]).sorted().toArray());
          return part.graph(isSymmetric ? all[rank] : sources, all[rank]);
        });
  }

  /** One node's part of such a graph. */
  public static int[] neighborsOf(int node, int[] index, int[] edges) {
    if (node < 0 || node >= index.length) {
      throw new MpiException("The graph has no rank " + node, ErrorClass.RANK);
    }
    int from = node == 0 ? 0 : index[node - 1];
    if (from < 0 || from > index[node] || index[node] > edges.length) {
      throw new UnsafeCallException("The index of rank " + node + " lies outside the edges");
    }
    return Arrays.copyOfRange(edges, from, index[node]);
  }

  /** The ranks of a grid. */
  public static long ranksOf(int[] sizes) {
    if (Arrays.stream(sizes).anyMatch(size -> size < 1)) {
      throw new MpiException(
          "A grid cannot have the sizes " + Arrays.toString(sizes), ErrorClass.DIMS);
    }
    return (long)
        Arrays.stream(sizes).asDoubleStream().reduce(1, (first, second) -> first * second);
  }

  /** The axes that are kept, or with none this rank alone. Collective. */
  public static CartesianComm part(CartesianComm grid, boolean[] kept) {
    int[] axes = IntStream.range(0, grid.dimensions().length).filter(axis -> kept[axis]).toArray();
    if (axes.length > 0) {
      return grid.along(axes);
    }
    try (Comm alone = grid.split(grid.rank(), 0)) {
      return alone.cartesian(1);
    }
  }

  /** Which axes wrap around. */
  public static boolean[] periodsOf(CartesianComm grid) {
    boolean[] periodic = new boolean[grid.dimensions().length];
    for (int axis = 0; axis < periodic.length; axis++) {
      periodic[axis] = grid.isPeriodic(axis);
    }
    return periodic;
  }

  /** Replaces the sizes that are 0, as MPI chooses. */
  public static void balance(Comm self, int ranks, int[] sizes) {
    try (Call call = Communicator.of(self).call()) {
      call.check(Binding.balanceDimensions(ranks, sizes.length, sizes));
    }
  }

  private static Optional<Comm> among(Comm comm, long ranks, Function<Comm, GraphComm> make) {
    if (ranks > comm.size()) {
      throw new MpiException(
          "The topology has " + ranks + " ranks, and the communicator " + comm.size(),
          ErrorClass.ARG);
    } else if (ranks == comm.size()) {
      return Optional.of(make.apply(comm));
    }
    return comm.split(comm.rank() < ranks ? OptionalInt.of(0) : OptionalInt.empty(), 0)
        .map(
            part -> {
              try (part) {
                return make.apply(part);
              }
            });
  }
}
