package mpi;

import io.github.rankgauge.compat.FasterCollectives;
import io.github.rankgauge.compat.Topologies;
import io.github.rankgauge.mpi.CartesianComm;
import io.github.rankgauge.mpi.ErrorClass;
import io.github.rankgauge.mpi.Mpi;
import io.github.rankgauge.mpi.MpiException;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A communicator whose ranks form a grid. */
public final class CartComm extends Intracomm {
  /** The binding has a line of one rank for a grid of no axes. */
  private boolean hasNoAxes;

  CartComm(@Nullable FasterCollectives made, Errhandler errors) {
    super(made, errors);
  }

  @Override
  public CartComm dup() throws MPIException {
    return (CartComm) super.dup();
  }

  @Override
  public CartComm iDup() throws MPIException {
    return (CartComm) super.iDup();
  }

  @Override
  public CartComm dupWithInfo(Info info) throws MPIException {
    return (CartComm) super.dupWithInfo(info);
  }

  @Override
  public CartComm clone() {
    return (CartComm) super.clone();
  }

  public CartParms getTopo() throws MPIException {
    if (hasNoAxes) {
      return new CartParms(new int[0], new boolean[0], new int[0]);
    }
    return errors.get(
        () ->
            new CartParms(grid().dimensions(), Topologies.periodsOf(grid()), grid().coordinates()));
  }

  public int getRank(int[] coords) throws MPIException {
    return errors.get(
        () -> {
          int rank =
              grid()
                  .rankAt(
                      Arrays.copyOf(coords, Math.min(coords.length, grid().dimensions().length)));
          if (rank < 0) {
            throw new MpiException(
                Arrays.toString(coords) + " lies outside the grid", ErrorClass.ARG);
          }
          return rank;
        });
  }

  public int[] getCoords(int rank) throws MPIException {
    return errors.get(() -> grid().coordinatesOf(peer(rank)));
  }

  public ShiftParms shift(int direction, int disp) throws MPIException {
    return errors.get(
        () -> new ShiftParms(grid().neighbor(direction, -disp), grid().neighbor(direction, disp)));
  }

  public CartComm sub(boolean[] remainDims) throws MPIException {
    CartComm part =
        errors.get(
            () -> new CartComm(collectives().derive(Topologies.part(grid(), remainDims)), errors));
    part.hasNoAxes =
        IntStream.range(0, grid().dimensions().length).noneMatch(axis -> remainDims[axis]);
    return part;
  }

  public int map(int[] dims, boolean[] periods) throws MPIException {
    return errors.get(
        () -> core().rank() < Topologies.ranksOf(dims) ? core().rank() : MPI.UNDEFINED);
  }

  public static void createDims(int nnodes, int[] dims) throws MPIException {
    MPI.run(() -> Topologies.balance(Mpi.current().self(), nnodes, dims));
  }

  @Override
  Comm emptyCopy() {
    CartComm copy = new CartComm(null, errors);
    copy.hasNoAxes = hasNoAxes;
    return copy;
  }

  @Override
  int topology() {
    return MPI.CART;
  }

  private CartesianComm grid() {
    return (CartesianComm) core();
  }
}
