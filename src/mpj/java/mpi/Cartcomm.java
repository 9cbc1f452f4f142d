package mpi;

import io.github.rankgauge.compat.FasterCollectives;
import io.github.rankgauge.compat.Topologies;
import io.github.rankgauge.mpi.CartesianComm;
import java.util.Arrays;
import java.util.stream.IntStream;

/** A communicator whose ranks form a grid. */
public class Cartcomm extends Intracomm {
  Cartcomm(FasterCollectives made) {
    super(made);
  }

  @Override
  public Object clone() {
    return new Cartcomm(duplicate());
  }

  public CartParms Get() {
    CartParms parameters = new CartParms();
    parameters.dims = grid().dimensions();
    parameters.periods = Topologies.periodsOf(grid());
    parameters.coords = grid().coordinates();
    return parameters;
  }

  /** As in the original, every axis wraps around here. */
  public int Rank(int[] coords) {
    int[] sizes = grid().dimensions();
    return grid()
        .rankAt(
            IntStream.range(0, sizes.length)
                .map(axis -> Math.floorMod(coords[axis], sizes[axis]))
                .toArray());
  }

  public int[] Coords(int rank) {
    return MPIException.get(() -> grid().coordinatesOf(rank));
  }

  public ShiftParms Shift(int direction, int disp) {
    ShiftParms shift = new ShiftParms();
    shift.rank_source = Math.max(-1, MPIException.get(() -> grid().neighbor(direction, -disp)));
    shift.rank_dest = Math.max(-1, grid().neighbor(direction, disp));
    return shift;
  }

  public Cartcomm Sub(boolean[] remainDims) {
    return MPIException.get(
        () -> new Cartcomm(collectives().derive(Topologies.part(grid(), remainDims))));
  }

  public int Map(int[] dims, boolean[] periods) {
    return Rank() < MPIException.get(() -> Topologies.ranksOf(dims)) ? Rank() : MPI.UNDEFINED;
  }

  @Override
  public int Topo_test() {
    return MPI.CART;
  }

  /** As in the original, it chooses every size, also those that are not 0. */
  public static void Dims_create(int nnodes, int[] dims) {
    Arrays.fill(dims, 0);
    MPIException.run(() -> Topologies.balance(MPI.start().self(), nnodes, dims));
  }

  private CartesianComm grid() {
    return (CartesianComm) core();
  }
}
