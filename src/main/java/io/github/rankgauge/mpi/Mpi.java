package io.github.rankgauge.mpi;

import io.github.rankgauge.memory.Buffer;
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
import java.util.Optional;
import java.util.OptionalInt;
import java.util.ServiceLoader;
import java.util.concurrent.atomic.AtomicReference;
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
  /** What {@link #current} returns. All share its communicators, and so their attributes. */
  private static final AtomicReference<@Nullable Mpi> JOINED = new AtomicReference<>();

  private final Session session;
  private final boolean owned;
  private final boolean inShell;
  private final Comm world;
  private final Comm self;
  private final Optional<InterComm> parent;
  private final List<LifecycleListener> listeners = new ArrayList<>();

  /** Null if {@link #run} has started MPI on its caller's thread, or if this has joined it. */
  private final @Nullable MainThread mainThread;

  private final boolean inRun;
  private volatile boolean closedInRun;

  /** The part of a program that uses MPI. */
  @FunctionalInterface
  public interface Body {
    /** Runs on every rank. Whatever it throws ends a job of several ranks. */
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
        Mpi first = JOINED.get();
        world = first != null ? first.world : new Comm(Communicator.world(session));
        self = first != null ? first.self : new Comm(Communicator.self(session));
        parent = first != null ? first.parent : Communicator.parent(session).map(InterComm::new);
      }
      JOINED.compareAndSet(null, new Mpi(this));
      if (inShell && world.size() == 1) {
        session.becomeInteractive();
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

  private Mpi(Mpi first) {
    session = first.session;
    inShell = first.inShell;
    world = first.world;
    self = first.self;
    parent = first.parent;
    owned = false;
    inRun = false;
    mainThread = null;
  }

  /** Whether this process has started or joined MPI through this class, and MPI has not ended. */
  public static boolean isInitialized() {
    return Startup.isRunning();
  }

  /** The MPI that is running, for code that is not handed it. Closing the result does nothing. */
  public static Mpi current() {
    if (!isInitialized()) {
      throw new IllegalStateException(
          JOINED.get() == null
              ? "MPI is not running. Start it with Mpi.run or Mpi.init."
              : "MPI has been finalized");
    }
    Mpi joined = JOINED.get();
    return joined != null ? joined : init();
  }

  /** Starts MPI for this thread alone, runs the body, and finalizes MPI. */
  public static void run(Body body) {
    run(ThreadLevel.FUNNELED, body);
  }

  /**
   * Starts MPI at a thread level, runs the body, and finalizes MPI. In a job of one rank, what the
   * body throws reaches the caller as it is, even a checked exception.
   */
  public static void run(ThreadLevel level, Body body) {
    Objects.requireNonNull(body, "The body is null");
    Mpi mpi = new Mpi(level, true);
    Runnable endNotice = mpi.owned && !mpi.inShell ? Failures.explainExit(mpi.session) : () -> {};
    try {
      body.run(mpi);
      mpi.finishRun();
    } catch (Throwable failure) {
      if (mpi.world.size() > 1 || mpi.session.isConnected()) {
        Failures.endJob(mpi.session, failure);
      }
      // At a prompt MPI stays, for the next try.
      if (!mpi.inShell) {
        mpi.finishAfter(failure);
      }
      throw Mpi.<RuntimeException>rethrow(failure);
    } finally {
      endNotice.run();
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

  /** The link to the ranks that have spawned this world, if any have. */
  public Optional<InterComm> parent() {
    return parent;
  }

  /** A new port, at which these ranks can accept others. */
  public Port openPort() {
    return new Port(session);
  }

  /** The name of the port that is published as a service. It throws if there is none. */
  public String lookUpPort(String service) {
    return Port.use(session, Binding.LOOK_UP_NAME, "", service);
  }

  /**
   * Gives MPI room for the messages of {@link Comm#sendBuffered} that are under way at once. Each
   * takes its size and up to 128 bytes more.
   */
  public void attachBuffer(int bytes) {
    try (Call call = session.enter()) {
      session.sendBuffer().attach(call, bytes);
    }
  }

  /** Waits until the buffered messages have gone, and frees their room. */
  public void detachBuffer() {
    try (Call call = session.enter()) {
      session.sendBuffer().detach(call);
    }
  }

  /** Replaces each element of {@code later} with that of {@code earlier} combined with it. */
  public void reduceLocally(Buffer earlier, Buffer later, Op op) {
    try (Call call = session.enter()) {
      Reduce.locally(self.core, call, earlier, later, op);
    }
  }

  /** The largest tag that a message may have. */
  public int largestTag() {
    return session.largestTag();
  }

  /** How many processes the launcher has room for, spawned ones included, if it tells. */
  public OptionalInt universeSize() {
    return worldAttribute(Binding.UNIVERSE_SIZE);
  }

  /** Which of the job's programs this is, from 0, if the launcher tells. */
  public OptionalInt applicationNumber() {
    return worldAttribute(Binding.APPLICATION_NUMBER);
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
    // JShell ends its second JVM with a signal, which would cut the rest of the wait short.
    close(inShell);
  }

  /**
   * As {@link #close}, but it returns only once MPI has ended, however long the other ranks take.
   */
  public void closeAndWait() {
    close(true);
  }

  private void close(boolean waits) {
    if (!owned || !end()) {
      return;
    }
    if (inRun || mainThread == null) {
      closedInRun = true;
    } else {
      listeners.forEach(LifecycleListener::beforeFinalize);
      checkFinished(waits ? mainThread.finish() : mainThread.finishOrDefer());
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

  private OptionalInt worldAttribute(int which) {
    try (Call call = session.enter()) {
      int value = Binding.worldAttribute(which);
      return value < 0 ? OptionalInt.empty() : OptionalInt.of(value);
    }
  }

  /** The actions of attributes may still call MPI. */
  private boolean end() {
    if (!session.hasEnded()) {
      self.deleteAttributes();
      world.deleteAttributes();
    }
    return session.end();
  }

  private void finishRun() {
    if (owned && (end() || closedInRun)) {
      closedInRun = false;
      listeners.forEach(LifecycleListener::beforeFinalize);
      checkFinished(mainThread == null ? Binding.finish() : mainThread.finish());
    }
  }

  private void finishAfter(Throwable failure) {
    try {
      finishRun();
    } catch (RuntimeException also) {
      failure.addSuppressed(also);
    }
  }

  @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
  private static <T extends Throwable> T rethrow(Throwable failure) throws T {
    throw (T) failure;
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
