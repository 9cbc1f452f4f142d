package mpi;

import io.github.rankgauge.compat.Start;
import io.github.rankgauge.compat.UnsafeCallException;
import io.github.rankgauge.mpi.ErrorClass;
import io.github.rankgauge.mpi.MpiException;
import java.nio.Buffer;

/** What becomes of an error: the end of the job, or an exception. */
public final class Errhandler {
  private final boolean isFatal;

  @FunctionalInterface
  interface Call<T> {
    T make() throws MPIException;
  }

  @FunctionalInterface
  interface Action {
    void make() throws MPIException;
  }

  Errhandler(boolean isFatal) {
    this.isFatal = isFatal;
  }

  static void requireDirect(Buffer... buffers) {
    for (Buffer buffer : buffers) {
      if (!buffer.isDirect()) {
        throw new IllegalArgumentException("The buffer must be direct.");
      }
    }
  }

  <T> T get(Call<T> call) throws MPIException {
    MPI.mpi();
    try {
      return call.make();
    } catch (MpiException
        | UnsafeCallException
        | IllegalArgumentException
        | IllegalStateException failure) {
      throw handle(failure);
    }
  }

  void run(Action action) throws MPIException {
    MPI.mpi();
    try {
      action.make();
    } catch (MpiException
        | UnsafeCallException
        | IllegalArgumentException
        | IllegalStateException failure) {
      throw handle(failure);
    }
  }

  void call(int code) throws MPIException {
    if (isFatal) {
      Start.endJob(
          new MPIException("The program has called the error handler with the code " + code), code);
    }
  }

  /**
   * What the binding refuses by itself, the library might have let pass, so that is never fatal.
   */
  private MPIException handle(RuntimeException failure) throws MPIException {
    ErrorClass kind =
        failure instanceof MpiException ofMpi
            ? ofMpi.errorClass()
            : failure instanceof UnsafeCallException
                ? ErrorClass.BUFFER
                : failure instanceof IllegalArgumentException ? ErrorClass.ARG : ErrorClass.OTHER;
    int code = MPI.numberOf(kind);
    MPIException error =
        new MPIException(code, code, "MPI_ERR_" + kind + ": " + failure.getMessage());
    error.initCause(failure.getCause());
    // An operator's exception has a cause, and reaches the caller under any handler.
    if (isFatal && failure instanceof MpiException && failure.getCause() == null) {
      Start.endJob(error, code);
    }
    return error;
  }
}
