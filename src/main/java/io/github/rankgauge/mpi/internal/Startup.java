package io.github.rankgauge.mpi.internal;

import io.github.rankgauge.mpi.MpiException;
import io.github.rankgauge.mpi.ThreadLevel;
import io.github.rankgauge.natives.Binding;
import io.github.rankgauge.natives.Boot;
import io.github.rankgauge.natives.NativeLibraries;
import org.jspecify.annotations.Nullable;

/** Starts MPI, or joins the one that is running. A process has one, once. */
public final class Startup {
  private static @Nullable Family family;
  private static volatile @Nullable Session session;
  private static @Nullable String failure;
  private static boolean avoidsLocks;

  /**
   * The process's MPI.
   *
   * @param owned whether this very call has started it, and so must finalize it
   * @param mainThread the thread that has started it for this call, unless that is the caller's
   */
  public record Started(Session session, boolean owned, @Nullable MainThread mainThread) {}

  private Startup() {}

  /** Starts MPI at a level, on this thread or on a {@link MainThread}, unless it is running. */
  public static synchronized Started start(ThreadLevel level, boolean onOwnThread) {
    if (failure != null) {
      throw new MpiException(failure);
    }
    NativeLibraries.loadCore();
    Boot.saveSignalHandlers();
    try {
      MpiLauncher launcher = MpiLauncher.detect();
      if (family == null) {
        family = MpiLibrary.load(launcher);
        Boot.restoreSignalHandlers();
      }
      if (Binding.hasFinished() || (session != null && session.hasEnded())) {
        throw new IllegalStateException(
            "MPI has been finalized, and can start only once in a process. For tests to share one start, call Mpi.init() once before them, which each Mpi.run then joins; or use @MpiTest.");
      }
      boolean starts = !Binding.hasStarted();
      MainThread mainThread = starts && onOwnThread ? new MainThread() : null;
      boolean isLockFree =
          starts && avoidsLocks && family == Family.OPEN_MPI && level != ThreadLevel.MULTIPLE;
      // To MPI, a program that is not on its main thread is SERIALIZED. Session holds it to less.
      int least = mainThread == null ? 0 : ThreadLevel.SERIALIZED.ordinal();
      if (starts) {
        init(isLockFree ? 0 : Math.max(level.ordinal(), least), mainThread, launcher, family);
      }
      if (session == null) {
        session = new Session(starts ? level : ThreadLevel.MULTIPLE, !starts, isLockFree);
        DirectCopies.guard();
      }
      return new Started(session, starts, mainThread);
    } finally {
      Boot.restoreSignalHandlers();
    }
  }

  /** Loads the library, and does not start it. */
  public static synchronized void load() {
    NativeLibraries.loadCore();
    Boot.saveSignalHandlers();
    try {
      family = family != null ? family : MpiLibrary.load(MpiLauncher.detect());
    } finally {
      Boot.restoreSignalHandlers();
    }
  }

  /** Whether {@link #start} has succeeded, and MPI has not ended. */
  public static boolean isRunning() {
    Session started = session;
    return started != null && !started.hasEnded();
  }

  /** Sets the environment that MPI needs in a JVM, for code that will start MPI by other means. */
  public static void prepareEnvironment() {
    NativeLibraries.loadCore();
    MpiLibrary.setSafeDefaults();
    DirectCopies.restrict();
  }

  /**
   * Leaves MPI's transfers as a C program has them, for a command that measures MPI itself and
   * never receives into a buffer that is too small. It must come before the start.
   */
  public static void keepDirectCopies() {
    DirectCopies.keep();
  }

  /**
   * Starts Open MPI at SINGLE for any level but MULTIPLE, as its own Java bindings do by default.
   * It then takes no locks, and serves threads that take turns all the same. It must come before
   * the start.
   */
  public static void avoidLocks() {
    avoidsLocks = true;
  }

  /** Whether a launcher has started this process as one of several. */
  public static boolean isOneOfSeveral() {
    return MpiLauncher.detect().size() > 1;
  }

  private static void init(
      int level, @Nullable MainThread mainThread, MpiLauncher launcher, Family loaded) {
    int code = mainThread == null ? Binding.init(level) : mainThread.init(level);
    if (code != 0) {
      failure = "MPI did not start: error " + code;
      throw new MpiException(failure);
    }
    if (launcher.size() > 1 && Binding.commSize(Binding.world()) == 1) {
      failure =
          "%s started %d ranks, but %s sees each alone. Use that MPI's own launcher, or with srun the --mpi option that it supports."
              .formatted(launcher.name(), launcher.size(), loaded);
      throw new MpiException(failure);
    }
    // Later probes give this warning themselves. Only the first release has this symbol.
    if (Boot.hasSymbol("rankgauge_recorder") && Binding.commRank(Binding.world()) == 0) {
      System.err.println(
          "rankgauge: the probe is of an earlier release. It measures MPI calls, but the program's"
              + " regions need the newer command: that of the program's jar.");
    }
  }
}
