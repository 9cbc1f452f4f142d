package io.github.rankgauge.mpi.internal;

import io.github.rankgauge.mpi.Comm;

/**
 * How the layers above the binding learn that it has started MPI. Listeners are services, so that a
 * program need not name them. Each start gets new instances, in the order in which they are listed.
 */
public interface LifecycleListener {
  /** Called on every rank. */
  void afterStart(Comm world);

  /** Called unless the job fails. */
  default void beforeFinalize() {}
}
