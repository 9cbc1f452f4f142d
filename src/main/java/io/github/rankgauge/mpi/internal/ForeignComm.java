package io.github.rankgauge.mpi.internal;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Objects;

/** A communicator of Open MPI's Java bindings, which Rankgauge is not compiled against. */
public final class ForeignComm {
  private static final String CLASS = "mpi.Comm";

  private final Object comm;
  private final VarHandle handle;

  /** Throws unless the object is an {@code mpi.Comm} that is in use. */
  public ForeignComm(Object comm) {
    this.comm = Objects.requireNonNull(comm, "The communicator is null");
    Class<?> type = comm.getClass();
    while (type != null && !type.getName().equals(CLASS)) {
      type = type.getSuperclass();
    }
    if (type == null) {
      throw new IllegalArgumentException("A " + comm.getClass().getName() + " is not an " + CLASS);
    }
    try {
      ForeignComm.class.getModule().addReads(type.getModule());
      handle =
          MethodHandles.privateLookupIn(type, MethodHandles.lookup())
              .findVarHandle(type, "handle", long.class);
    } catch (ReflectiveOperationException unknown) {
      throw new IllegalArgumentException(
          "This " + CLASS + " is not that of Open MPI's Java bindings", unknown);
    }
    if (handle() == 0) {
      throw new IllegalStateException(
          "The communicator has been freed, or MPI.Init has not been called");
    }
  }

  /** The C handle now. Their {@code free} changes it. */
  long handle() {
    return (long) handle.get(comm);
  }
}
