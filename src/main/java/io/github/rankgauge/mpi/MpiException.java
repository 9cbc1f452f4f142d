package io.github.rankgauge.mpi;

import org.jspecify.annotations.Nullable;

/**
 * MPI could not be started, or reported an error; or an object could not be passed. The message
 * names the rank, call and cause.
 */
public final class MpiException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final ErrorClass errorClass;

  /** An exception with a message, of the class {@link ErrorClass#OTHER}. */
  public MpiException(String message) {
    this(message, ErrorClass.OTHER);
  }

  /** An exception with a message and a class. */
  public MpiException(String message, ErrorClass errorClass) {
    super(message);
    this.errorClass = errorClass;
  }

  MpiException(String message, @Nullable Throwable cause) {
    super(message, cause);
    errorClass = ErrorClass.OTHER;
  }

  /** The kind of error, which is the same in every library. */
  public ErrorClass errorClass() {
    return errorClass;
  }
}
