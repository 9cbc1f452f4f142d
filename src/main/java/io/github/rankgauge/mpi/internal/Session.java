package io.github.rankgauge.mpi.internal;

import io.github.rankgauge.mpi.ErrorClass;
import io.github.rankgauge.mpi.MpiException;
import io.github.rankgauge.mpi.ThreadLevel;
import io.github.rankgauge.natives.Binding;
import io.github.rankgauge.natives.DirectBuffers;
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicInteger;

/** MPI between its start and its end, and the checks that every call starts with. */
public final class Session {
  private static final int ENDED = -1;

  private final ThreadLevel level;
  private final boolean funneled;
  private final boolean concurrent;
  private final boolean foreign;
  private final int largestTag;
  private final int worldRank;
  private final Thread mainThread = Thread.currentThread();
  private final Call mainCall = new Call(this);
  private final ThreadLocal<Call> otherCalls = ThreadLocal.withInitial(() -> new Call(this));
  private final Datatypes datatypes;
  private final Requests requests;
  private final SendBuffer sendBuffer = new SendBuffer();
  private boolean interactive;
  private volatile boolean connected;

  /** Its int stops being 0 when anyone finalizes MPI. */
  private final ByteBuffer finalizing;

  /** How many threads are in MPI. When only the main thread may be, it does not count itself. */
  private final AtomicInteger inside = new AtomicInteger();

  /**
   * Joins the MPI that is running, at no more than a level. Other code has started a foreign one.
   */
  Session(ThreadLevel wanted, boolean foreign, boolean servesAnyThread) {
    this.foreign = foreign;
    int code = Binding.join(servesAnyThread, mainCall.out());
    long provided = servesAnyThread ? ThreadLevel.SERIALIZED.ordinal() : mainCall.word(0);
    level = ThreadLevel.values()[(int) Math.min(provided, wanted.ordinal())];
    funneled = level.compareTo(ThreadLevel.FUNNELED) <= 0;
    concurrent = level == ThreadLevel.MULTIPLE;
    if (code != 0 || (provided <= ThreadLevel.FUNNELED.ordinal() && mainCall.word(2) == 0)) {
      throw new IllegalStateException(
          foreign
              ? "At thread level " + level + ", only the thread that started MPI can join it"
              : "Mpi.init needs an MPI library that offers MPI_THREAD_SERIALIZED. Use Mpi.run.");
    }
    largestTag = (int) mainCall.word(1);
    finalizing = DirectBuffers.at(mainCall.word(3), Integer.BYTES);
    worldRank = Binding.commRank(Binding.world());
    datatypes = new Datatypes();
    requests = new Requests(concurrent);
  }

  /** The thread level in force. */
  public ThreadLevel level() {
    return level;
  }

  /** This process's rank in the world. */
  public int worldRank() {
    return worldRank;
  }

  /** The MPI library's name and version, in its own words. */
  public String libraryVersion() {
    return Binding.libraryVersion().lines().findFirst().orElse("").replaceAll("\\s+", " ").strip();
  }

  /** Whether the library is Open MPI. */
  public boolean isOpenMpi() {
    return libraryVersion().startsWith("Open MPI");
  }

  /** Whether MPI has been finalized, or is being. */
  public boolean hasEnded() {
    return inside.get() == ENDED || finalizing.getInt(0) != 0;
  }

  /** Admits this thread to MPI until the call is closed, or throws. */
  public Call enter() {
    if (funneled
        && Thread.currentThread() == mainThread
        && inside.getPlain() == 0
        && !(foreign && finalizing.getInt(0) != 0)) {
      return mainCall;
    }
    return admit();
  }

  /** Refuses all further calls. Returns false if it did so already. */
  public boolean end() {
    if (hasEnded()) {
      return false;
    }
    if (funneled && Thread.currentThread() != mainThread) {
      throw wrongThread();
    }
    int threads = inside.compareAndExchange(0, ENDED);
    if (threads > 0) {
      throw misuse("a thread is still in an MPI call");
    }
    return threads == 0;
  }

  /** Puts the rank and the call that the program made before a reason. */
  public String explain(String reason) {
    return "rank " + worldRank + ": " + Failures.publicCall() + ": " + reason;
  }

  /** The exception for a wrong argument. */
  public IllegalArgumentException refusal(String reason) {
    return new IllegalArgumentException(explain(reason));
  }

  /** The exception for a call in the wrong state. */
  public IllegalStateException misuse(String reason) {
    return new IllegalStateException(explain(reason));
  }

  /** Throws unless an MPI call has succeeded. */
  public void check(int code) {
    if (code != 0) {
      throw failure(code, "");
    }
  }

  /** Whether a wait must be one that Ctrl-C can end, as at a shell's prompt. */
  public boolean isInteractive() {
    return interactive;
  }

  /** Makes {@link #isInteractive} true. */
  public void becomeInteractive() {
    interactive = true;
  }

  /** Whether the job has met processes of another world, which may wait for it. */
  public boolean isConnected() {
    return connected;
  }

  /** The memory for buffered sends. */
  public SendBuffer sendBuffer() {
    return sendBuffer;
  }

  void noteConnection() {
    connected = true;
  }

  MpiException failure(int code, String subject) {
    return code == Binding.NEEDS_MPI_4
        ? new MpiException(
            explain("this needs MPI 4, and the library is " + libraryVersion()),
            ErrorClass.UNSUPPORTED_OPERATION)
        : new MpiException(
            explain(subject + Binding.errorText(code)),
            ErrorClass.valueOf(Binding.errorClass(code)));
  }

  /** Whether several threads may be in MPI at once. */
  public boolean isConcurrent() {
    return concurrent;
  }

  /** The largest tag that a message may have. */
  public int largestTag() {
    return largestTag;
  }

  Datatypes datatypes() {
    return datatypes;
  }

  Requests requests() {
    return requests;
  }

  /** Runs the program's code within an MPI call, and refuses any MPI call that it makes. */
  void runOperator(Runnable operator) {
    Call call = callOfThisThread();
    call.inOperator = true;
    boolean counted =
        inside.getAndUpdate(threads -> threads == ENDED ? ENDED : threads + 1) != ENDED;
    try {
      operator.run();
    } finally {
      inside.addAndGet(counted ? -1 : 0);
      call.inOperator = false;
    }
  }

  void leave() {
    if (!funneled) {
      inside.decrementAndGet();
    }
  }

  private Call callOfThisThread() {
    return Thread.currentThread() == mainThread ? mainCall : otherCalls.get();
  }

  private Call admit() {
    Call call = callOfThisThread();
    DirectDevice.enter();
    int threads;
    do {
      threads = inside.get();
      if (threads == ENDED || finalizing.getInt(0) != 0) {
        throw misuse("MPI has been finalized");
      } else if (call.inOperator) {
        throw misuse("an operator may not call MPI");
      } else if (funneled) {
        throw wrongThread();
      } else if (threads > 0 && !concurrent) {
        throw misuse("another thread is in an MPI call, which needs ThreadLevel.MULTIPLE");
      }
    } while (!inside.compareAndSet(threads, threads + 1));
    return call;
  }

  private IllegalStateException wrongThread() {
    return misuse(
        "at thread level %s only the thread \"%s\" may call MPI. Start MPI with a higher ThreadLevel."
            .formatted(level, mainThread.getName()));
  }
}
