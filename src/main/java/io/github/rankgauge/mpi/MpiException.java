package io.github.rankgauge.mpi;

/** MPI could not be started, or reported an error. The message names the rank, call and cause. */
public final class MpiException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** An exception with a message. */
  public MpiException(String message) {
    super(message);
  }
}
