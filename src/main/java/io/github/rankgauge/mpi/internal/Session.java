package io.github.rankgauge.mpi.internal;

import io.github.rankgauge.mpi.MpiException;
import io.github.rankgauge.mpi.ThreadLevel;
import io.github.rankgauge.natives.Binding;
import io.github.rankgauge.natives.Boot;
import io.github.rankgauge.natives.NativeLibraries;
import java.util.concurrent.atomic.AtomicInteger;

/** MPI between its start and its end, and the gate that every call passes. */
public final class Session {
  private static final int ENDED = -1;

  private static boolean started;

  private final ThreadLevel level;
  private final boolean funneled;
  private final int largestTag;
  private final Thread mainThread = Thread.currentThread();
  private final Call mainCall = new Call(this);
  private final ThreadLocal<Call> otherCalls = ThreadLocal.withInitial(() -> new Call(this));
  private final Datatypes datatypes;
  private final int worldRank;

  /** How many threads are in MPI. When only the main thread may be, it does not count itself. */
  private final AtomicInteger inside = new AtomicInteger();

  private Session(ThreadLevel wanted) {
    int code = Binding.init(wanted.ordinal(), mainCall.out());
    if (code != 0) {
      throw new MpiException("MPI did not start: error " + code);
    }
    level = ThreadLevel.values()[(int) Math.min(mainCall.word(0), wanted.ordinal())];
    funneled = level.compareTo(ThreadLevel.FUNNELED) <= 0;
    largestTag = (int) mainCall.word(1);
    worldRank = Binding.commRank(Binding.world());
    datatypes = new Datatypes();
  }

  /** Loads and starts MPI. */
  public static synchronized Session start(ThreadLevel level) {
    if (started) {
      throw new IllegalStateException("MPI can start only once in a process, and has done so");
    }
    NativeLibraries.loadCore();
    Launcher launcher = Launcher.detect();
    Boot.saveSignalHandlers();
    try {
      Family family = MpiLibrary.load(launcher);
      Boot.restoreSignalHandlers();
      started = true;
      Session session = new Session(level);
      if (launcher.size() > 1 && Binding.commSize(Binding.world()) == 1) {
        throw new MpiException(
            ("%s started %d ranks, but %s sees each alone. Use that MPI's own launcher, or with"
                    + " srun the --mpi option that it supports.")
                .formatted(launcher.name(), launcher.size(), family));
      }
      return session;
    } finally {
      Boot.restoreSignalHandlers();
    }
  }

  /** The thread level in force. */
  public ThreadLevel level() {
    return level;
  }

  /** This process's rank in the world. */
  public int worldRank() {
    return worldRank;
  }

  /** Whether MPI has been finalized, or is being. */
  public boolean hasEnded() {
    return inside.get() == ENDED;
  }

  /** Admits this thread to MPI until the call is closed, or throws. */
  public Call enter() {
    boolean onMainThread = Thread.currentThread() == mainThread;
    if (!(funneled && onMainThread && inside.getPlain() == 0)) {
      admit();
    }
    return onMainThread ? mainCall : otherCalls.get();
  }

  /** Shuts the gate for good. Returns false if it was shut already. */
  public boolean end() {
    if (hasEnded()) {
      return false;
    }
    if (funneled && Thread.currentThread() != mainThread) {
      throw wrongThread();
    }
    int threads = inside.compareAndExchange(0, ENDED);
    if (threads > 0) {
      throw new IllegalStateException(explain("another thread is still in an MPI call"));
    }
    return threads == 0;
  }

  /** Puts the rank and the call that the program made before a reason. */
  public String explain(String reason) {
    return "rank " + worldRank + ": " + Failures.publicCall() + ": " + reason;
  }

  /** Throws unless an MPI call has succeeded. */
  public void check(int code) {
    if (code != 0) {
      throw new MpiException(explain(Binding.errorText(code)));
    }
  }

  int largestTag() {
    return largestTag;
  }

  Datatypes datatypes() {
    return datatypes;
  }

  void leave() {
    if (!funneled) {
      inside.decrementAndGet();
    }
  }

  private void admit() {
    int threads;
    do {
      threads = inside.get();
      if (threads == ENDED) {
        throw new IllegalStateException(explain("MPI has been finalized"));
      } else if (funneled) {
        throw wrongThread();
      } else if (threads > 0 && level == ThreadLevel.SERIALIZED) {
        throw new IllegalStateException(
            explain("another thread is in an MPI call, which needs ThreadLevel.MULTIPLE"));
      }
    } while (!inside.compareAndSet(threads, threads + 1));
  }

  private IllegalStateException wrongThread() {
    return new IllegalStateException(
        explain(
            "at thread level %s only the thread \"%s\" may call MPI. Start MPI with a higher ThreadLevel."
                .formatted(level, mainThread.getName())));
  }
}
