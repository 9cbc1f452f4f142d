package io.github.rankgauge.mpi;

import io.github.rankgauge.mpi.internal.Call;
import io.github.rankgauge.mpi.internal.Communicator;
import io.github.rankgauge.mpi.internal.Failures;
import io.github.rankgauge.mpi.internal.LifecycleListener;
import io.github.rankgauge.mpi.internal.MainThread;
import io.github.rankgauge.mpi.internal.Session;
import io.github.rankgauge.mpi.internal.Startup;
import io.github.rankgauge.natives.Binding;
import io.github.rankgauge.natives.Pause;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/**
 * MPI, from its start to its end. With no launcher, a process is a job of one rank. An exception
 * that nothing catches prints its stack trace and ends every rank, with exit code 1.
 *
 * <p>If MPI is running already, because other code or an earlier call has started it, {@link #run}
 * and {@link #init} join it and leave finalizing to its starter. Once finalized it cannot start
 * again.
 */
public final class Mpi implements AutoCloseable {
  private final Session session;
  private final boolean owned;
  private final boolean inShell;
  private final Comm world;
  private final Comm self;
  private final List<LifecycleListener> listeners = new ArrayList<>();

  /** Null if {@link #run} has started MPI on its caller's thread, or if this has joined it. */
  private final @Nullable MainThread mainThread;

  private final boolean inRun;
  private volatile boolean closedInRun;

  /** The part of a program that uses MPI. */
  @FunctionalInterface
  public interface Body {
    /** Runs on every rank. Whatever it throws ends the job. */
    void run(Mpi mpi) throws Exception;
  }

  private Mpi(ThreadLevel level, boolean inRun) {
    this.inRun = inRun;
    // Under the probe, Global opens within this.
    try (Pause pause = new Pause()) {
      Objects.requireNonNull(level, "The thread level is null");
      inShell = Failures.isInJShell();
      boolean endsWithShell = inShell && level.compareTo(ThreadLevel.SERIALIZED) >= 0;
      Startup.Started started = Startup.start(level, !inRun || endsWithShell);
      session = started.session();
      owned = started.owned();
      mainThread = started.mainThread();
      try (Call call = session.enter()) {
        world = new Comm(Communicator.world(session));
        self = new Comm(Communicator.self(session));
      }
      if (owned) {
        for (LifecycleListener listener :
            ServiceLoader.load(LifecycleListener.class, Mpi.class.getClassLoader())) {
          listener.afterStart(world);
          listeners.add(listener);
        }
      }
      if (owned && !inShell) {
        Failures.endJobWhenUncaught(session);
      } else if (owned && endsWithShell) {
        Runtime.getRuntime().addShutdownHook(new Thread(this::finishAsShellExits));
      }
    }
  }

  /** Starts MPI for this thread alone, runs the body, and finalizes MPI. */
  public static void run(Body body) {
    run(ThreadLevel.FUNNELED, body);
  }

  /** Starts MPI at a thread level, runs the body, and finalizes MPI. */
  public static void run(ThreadLevel level, Body body) {
    Mpi mpi = new Mpi(level, true);
    try {
      body.run(mpi);
      if (mpi.owned && (mpi.session.end() || mpi.closedInRun)) {
        mpi.listeners.forEach(LifecycleListener::beforeFinalize);
        mpi.checkFinished(mpi.mainThread == null ? Binding.finish() : mpi.mainThread.finish());
      }
    } catch (Throwable failure) {
      if (mpi.inShell && mpi.world.size() == 1) {
        throw failure instanceof RuntimeException unchecked
            ? unchecked
            : new IllegalStateException(failure);
      }
      Failures.endJob(mpi.session, failure);
    }
  }

  /** Starts MPI for any one thread at a time, as JShell and frameworks need. */
  public static Mpi init() {
    return init(ThreadLevel.SERIALIZED);
  }

  /**
   * Starts MPI at a thread level. Every rank must close the result. A thread of Rankgauge's own
   * starts and finalizes the library, which therefore runs at {@code SERIALIZED} or above.
   */
  public static Mpi init(ThreadLevel level) {
    return new Mpi(level, false);
  }

  /** All ranks of the job. */
  public Comm world() {
    return world;
  }

  /** This rank alone. */
  public Comm self() {
    return self;
  }

  /** The level that MPI was started with, or a lower one if the library offers no more. */
  public ThreadLevel threadLevel() {
    return session.level();
  }

  /** MPI's clock: seconds since some fixed time. Any thread may read it. */
  public double time() {
    checkRunning();
    return Binding.wallTime();
  }

  /** The resolution of {@link #time}, in seconds. */
  public double tick() {
    checkRunning();
    return Binding.wallTick();
  }

  /** The MPI library's name and version, in its own words. */
  public String libraryVersion() {
    return session.libraryVersion();
  }

  /** The version of the MPI standard that the library implements, such as {@code 3.1}. */
  public String standardVersion() {
    return Binding.standardVersion();
  }

  /** The name of this rank's machine. */
  public String processorName() {
    try (Call call = session.enter()) {
      return Binding.processorName();
    }
  }

  /** Ends every rank at once, with an exit code. */
  public void abort(int exitCode) {
    Failures.abort(session, exitCode);
  }

  /**
   * Finalizes MPI, if this object has started it. Collective; closing twice does nothing.
   *
   * <p>A try-with-resources calls this even while an exception is on its way out, when the other
   * ranks may never arrive. So after three seconds it returns, and leaves the rest of the wait to
   * the end of the process. A program that catches such an exception must exit with a code other
   * than 0. Within {@link #run}, this only forbids further calls, and {@code run} finalizes.
   */
  @Override
  public void close() {
    if (!owned || !session.end()) {
      return;
    }
    if (inRun || mainThread == null) {
      closedInRun = true;
    } else {
      listeners.forEach(LifecycleListener::beforeFinalize);
      // JShell ends its second JVM with a signal, which would cut the rest of the wait short.
      checkFinished(inShell ? mainThread.finish() : mainThread.finishOrDefer());
    }
  }

  @Override
  public String toString() {
    return "Mpi[rank "
        + world.rank()
        + " of "
        + world.size()
        + (session.hasEnded() ? ", finalized]" : "]");
  }

  // Finalizing is collective, so a hook may try it only with a limit: the other ranks may not be
  // exiting.
  private void finishAsShellExits() {
    if (mainThread != null && session.end()) {
      mainThread.finishOrDefer();
    }
  }

  private void checkRunning() {
    if (session.hasEnded()) {
      throw session.misuse("MPI has been finalized");
    }
  }

  // Not Session.check: MPI may not be asked for an error's text after it has ended.
  private void checkFinished(int code) {
    if (code != 0) {
      throw new MpiException(session.explain("MPI did not finalize: error " + code));
    }
  }
}
