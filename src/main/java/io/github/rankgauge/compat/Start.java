package io.github.rankgauge.compat;

import io.github.rankgauge.mpi.Comm;
import io.github.rankgauge.mpi.InterComm;
import io.github.rankgauge.mpi.Mpi;
import io.github.rankgauge.mpi.ThreadLevel;
import io.github.rankgauge.mpi.internal.Communicator;
import io.github.rankgauge.mpi.internal.Failures;
import io.github.rankgauge.mpi.internal.Startup;
import io.github.rankgauge.natives.Binding;

/** MPI's start, handles and fatal errors, as a program for another binding expects them. */
public final class Start {
  private Start() {}

  /** Such a program expects an exception on a thread of its own to end that thread alone. */
  public static Mpi mpi(ThreadLevel level) {
    Thread.UncaughtExceptionHandler programs = Thread.getDefaultUncaughtExceptionHandler();
    Startup.avoidLocks();
    Mpi mpi = Mpi.init(level);
    Thread.setDefaultUncaughtExceptionHandler(programs);
    return mpi;
  }

  /** The library's version, which a program may ask for before the start. */
  public static String libraryVersion() {
    Startup.load();
    return Binding.libraryVersion().strip();
  }

  /** MPI's handle, or 0 for an intercommunicator. */
  public static long handleOf(Comm comm) {
    return comm instanceof InterComm ? 0 : Communicator.of(comm).handle();
  }

  /** What MPI's fatal error handler does. */
  public static void endJob(Throwable error, int exitCode) {
    Failures.endJob(Communicator.of(Mpi.current().world()).session(), error, exitCode);
  }
}
