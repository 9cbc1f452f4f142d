package mpi;

import io.github.rankgauge.compat.UnsafeCallException;
import io.github.rankgauge.mpi.MpiException;
import java.util.function.Supplier;

/** An error of MPI's, or of its use. */
public class MPIException extends mpjdev.MPJDevException {
  private static final long serialVersionUID = 1;

  public MPIException() {}

  public MPIException(String message) {
    super(message);
  }

  public MPIException(Throwable cause) {
    super(cause);
  }

  /** Makes a call, whose failure in the binding becomes one of these. */
  static <T> T get(Supplier<T> call) {
    try {
      return call.get();
    } catch (MpiException
        | UnsafeCallException
        | IllegalArgumentException
        | IllegalStateException failure) {
      throw new MPIException(failure);
    }
  }

  static void run(Runnable call) {
    try {
      call.run();
    } catch (MpiException
        | UnsafeCallException
        | IllegalArgumentException
        | IllegalStateException failure) {
      throw new MPIException(failure);
    }
  }
}
