package io.github.rankgauge.mpi;

import io.github.rankgauge.mpi.internal.Communicator;
import io.github.rankgauge.mpi.internal.Failures;
import io.github.rankgauge.mpi.internal.Session;
import io.github.rankgauge.natives.Binding;
import io.github.rankgauge.natives.Pause;
import java.util.Objects;

/**
 * MPI, from its start to its end. A process can start it once; with no launcher it is a job of one
 * rank. An exception that nothing catches prints its stack trace and ends every rank, with exit
 * code 1.
 */
public final class Mpi implements AutoCloseable {
  private static final int CLOSE_PATIENCE_MILLIS = 3000;

  private final Session session;
  private final Comm world;

  /** The part of a program that uses MPI. */
  @FunctionalInterface
  public interface Body {
    /** Runs on every rank. Whatever it throws ends the job. */
    void run(Mpi mpi) throws Exception;
  }

  private Mpi(ThreadLevel level) {
    // Under the probe, Global opens within this.
    try (Pause pause = new Pause()) {
      session = Session.start(Objects.requireNonNull(level, "The thread level is null"));
      world = new Comm(Communicator.world(session));
      Failures.endJobWhenUncaught(session);
    }
  }

  /** Starts MPI for this thread alone, runs the body, and finalizes MPI. */
  public static void run(Body body) {
    run(ThreadLevel.FUNNELED, body);
  }

  /** Starts MPI at a thread level, runs the body, and finalizes MPI. */
  public static void run(ThreadLevel level, Body body) {
    Mpi mpi = new Mpi(level);
    try {
      body.run(mpi);
      if (mpi.session.end()) {
        mpi.checkFinished(Binding.finish());
      }
    } catch (Throwable failure) {
      Failures.endJob(mpi.session, failure);
    }
  }

  /** Starts MPI for any one thread at a time, as JShell and frameworks need. */
  public static Mpi init() {
    return init(ThreadLevel.SERIALIZED);
  }

  /** Starts MPI at a thread level. Every rank must close the result. */
  public static Mpi init(ThreadLevel level) {
    return new Mpi(level);
  }

  /** All ranks of the job. */
  public Comm world() {
    return world;
  }

  /** The level that was asked for, or a lower one if the MPI library offers no more. */
  public ThreadLevel threadLevel() {
    return session.level();
  }

  /**
   * Finalizes MPI. Collective; closing twice does nothing.
   *
   * <p>A try-with-resources calls this even while an exception is on its way out, when the other
   * ranks may never arrive. So after three seconds it returns, and leaves the rest of the wait to
   * the end of the process.
   */
  @Override
  public void close() {
    if (session.end()) {
      checkFinished(Binding.finishWithin(CLOSE_PATIENCE_MILLIS));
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

  // Not Session.check: MPI may not be asked for an error's text after it has ended.
  private void checkFinished(int code) {
    if (code != 0) {
      throw new MpiException(session.explain("MPI did not finalize: error " + code));
    }
  }
}
