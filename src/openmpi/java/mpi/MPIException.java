package mpi;

/** An error of MPI's, or of its use. */
public final class MPIException extends Exception {
  private static final long serialVersionUID = 1;

  private final int errorCode;
  private final int errorClass;

  MPIException(int code, int kind, String message) {
    super(message);
    errorCode = code;
    errorClass = kind;
  }

  public MPIException(String message) {
    this(0, 0, message);
  }

  public MPIException(Throwable cause) {
    super(cause);
    errorCode = 0;
    errorClass = 0;
  }

  public int getErrorCode() {
    return errorCode;
  }

  public int getErrorClass() {
    return errorClass;
  }
}
