package mpi;

import io.github.rankgauge.compat.Transfer;
import io.github.rankgauge.mpi.ErrorClass;
import io.github.rankgauge.mpi.MpiException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A request that can be started again and again. */
public final class Prequest extends Request {
  private @Nullable Supplier<Transfer> starting;

  Prequest(Supplier<Transfer> starting, Errhandler errors) {
    super(null, errors);
    this.starting = starting;
  }

  public void start() throws MPIException {
    errors.run(
        () -> {
          if (starting == null) {
            throw new MpiException("The request has been freed", ErrorClass.REQUEST);
          } else if (transfer != null) {
            MPI.FREED.add(transfer);
          }
          transfer = starting.get();
        });
  }

  public static void startAll(Prequest[] requests) throws MPIException {
    for (Prequest request : requests) {
      request.start();
    }
  }

  @Override
  public void free() throws MPIException {
    starting = null;
    super.free();
  }

  @Override
  boolean isPrepared() {
    return starting != null;
  }
}
