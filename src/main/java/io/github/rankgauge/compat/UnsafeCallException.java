package io.github.rankgauge.compat;

/** A call that would reach outside its memory. It is thrown whatever the error handler is. */
public final class UnsafeCallException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** With the reason. */
  public UnsafeCallException(String message) {
    super(message);
  }
}
