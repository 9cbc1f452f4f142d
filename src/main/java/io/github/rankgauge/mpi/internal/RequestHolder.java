package io.github.rankgauge.mpi.internal;

/** Lets {@link Requests} read a program's array of requests without a copy of it. */
public abstract class RequestHolder {
  /**
   * Not for programs.
   *
   * @hidden
   */
  protected final PendingOperation pending;

  /** For {@code Request} alone. */
  protected RequestHolder(PendingOperation pending) {
    this.pending = pending;
  }
}
