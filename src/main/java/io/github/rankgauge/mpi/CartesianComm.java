package io.github.rankgauge.mpi;

import io.github.rankgauge.mpi.internal.Communicator;
import io.github.rankgauge.natives.Binding;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * A communicator whose ranks form a grid, in which the last coordinate runs fastest. Its neighbours
 * are, axis by axis, the lower one and then the upper.
 */
public final class CartesianComm extends GraphComm {
  private final Grid grid;

  CartesianComm(Communicator core, Grid grid) {
    super(core, grid.neighborsOf(core.rank()), grid.neighborsOf(core.rank()));
    this.grid = grid;
  }

  static CartesianComm over(Communicator parent, int[] wanted, boolean[] periodic) {
    int[] dimensions = wanted.clone();
    double fixed =
        Arrays.stream(dimensions)
            .filter(size -> size != 0)
            .asDoubleStream()
            .reduce(1, (a, b) -> a * b);
    boolean open = Arrays.stream(dimensions).anyMatch(size -> size == 0);
    if (dimensions.length == 0 || periodic.length != dimensions.length) {
      throw refusal(parent, "a grid needs a size and a periodic flag for each of its axes");
    }
    if (Arrays.stream(dimensions).anyMatch(size -> size < 0)
        || (open ? parent.size() % fixed != 0 : parent.size() != fixed)) {
      throw refusal(
          parent, parent.size() + " ranks do not make a grid of " + Arrays.toString(wanted));
    }
    Communicator made =
        parent.derive(
            out -> {
              parent
                  .session()
                  .check(Binding.balanceDimensions(parent.size(), dimensions.length, dimensions));
              return Binding.createCartesian(
                  parent.handle(), dimensions.length, dimensions, Grid.flags(periodic), out);
            });
    return new CartesianComm(made, new Grid(dimensions, periodic.clone()));
  }

  /** The number of ranks along each axis. */
  public int[] dimensions() {
    return grid.dimensions.clone();
  }

  /** Whether an axis wraps around. */
  public boolean isPeriodic(int axis) {
    return grid.periodic[checked(axis)];
  }

  /** This rank's place. */
  public int[] coordinates() {
    return coordinatesOf(rank());
  }

  /** A rank's place. */
  public int[] coordinatesOf(int rank) {
    return grid.coordinatesOf(core.member(rank));
  }

  /** The rank at a place, or {@link #NO_RANK} beyond an edge. */
  public int rankAt(int... coordinates) {
    if (coordinates.length != grid.dimensions.length) {
      throw refusal(
          core, "the grid has " + grid.dimensions.length + " axes, not " + coordinates.length);
    }
    return grid.rankAt(coordinates);
  }

  /** The rank so many steps along an axis, or {@link #NO_RANK} beyond an edge. */
  public int neighbor(int axis, int steps) {
    return grid.neighbor(rank(), checked(axis), steps);
  }

  /** The smaller grid through this rank that has only these axes, such as its row. Collective. */
  public CartesianComm along(int... axes) {
    boolean[] kept = new boolean[grid.dimensions.length];
    for (int axis : axes) {
      kept[checked(axis)] = true;
    }
    if (axes.length == 0) {
      throw refusal(core, "a grid needs an axis");
    }
    Grid part = grid.part(IntStream.range(0, kept.length).filter(axis -> kept[axis]).toArray());
    return new CartesianComm(
        core.derive(out -> Binding.cartesianPart(core.handle(), Grid.flags(kept), out)), part);
  }

  @Override
  public String toString() {
    return "CartesianComm[rank %d at %s of %s]"
        .formatted(rank(), Arrays.toString(coordinates()), Arrays.toString(grid.dimensions));
  }

  private int checked(int axis) {
    if (axis < 0 || axis >= grid.dimensions.length) {
      throw refusal(core, "there is no axis " + axis + " among " + grid.dimensions.length);
    }
    return axis;
  }

  private static IllegalArgumentException refusal(Communicator comm, String reason) {
    return new IllegalArgumentException(comm.session().explain(reason));
  }
}
