package io.github.rankgauge.mpi.internal;

/** The superclass of {@code Comm}, through which {@link Communicator#of} reaches its inner half. */
public abstract class CommunicatorHolder {
  final Communicator communicator;

  /** Only {@code Comm} extends this class. */
  protected CommunicatorHolder(Communicator communicator) {
    this.communicator = communicator;
  }
}
