package io.github.rankgauge.threads;

import io.github.rankgauge.natives.Recorder;
import java.lang.invoke.VarHandle;
import java.util.Arrays;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * A team's threads, and the hand-over of one body to them and back. One leader uses it at a time.
 */
final class WorkerPool {
  private static final int WORKERS_PAUSES = 6;
  private static final int LEADERS_PAUSES = 2;
  private static final AtomicInteger TEAMS = new AtomicInteger();

  private final WaitPolicy waitPolicy;
  private final Worker[] workers;

  // A launch writes these only where they change, so that workers keep them in their caches.
  private @Nullable Thread leader;
  private volatile boolean leaderParks;
  private volatile boolean stopping;

  /** By member. */
  private final @Nullable Throwable[] failures;

  private volatile boolean anyFailed;

  private final class Worker extends Thread {
    private final Mailbox mailbox = Mailbox.create();
    private final int member;
    private volatile boolean parks;

    Worker(int team, int member) {
      super("rankgauge-team-" + team + "-member-" + member);
      this.member = member;
      setDaemon(true);
    }

    @Override
    public void run() {
      while (runNextBody()) {
        // Each round is a call of its own, which the JIT compiles better than a loop under way.
      }
    }

    private boolean runNextBody() {
      for (int spins = waitPolicy.spins(); !mailbox.isBusy(); spins--) {
        if (spins == 0 && !awaitPost()) {
          return false;
        }
        Thread.onSpinWait();
      }
      long sectionHandle = ~mailbox.peek();
      long reply = work(mailbox.body(), member, sectionHandle);
      // One body's interrupt is not the next one's.
      Thread.interrupted();
      mailbox.reply(reply);
      VarHandle.fullFence();
      if (leaderParks) {
        LockSupport.unpark(leader);
      }
      delayPolling(sectionHandle, WORKERS_PAUSES);
      return true;
    }

    private boolean awaitPost() {
      if (!WaitPolicy.yieldUntil(mailbox::isBusy)) {
        parks = true;
        VarHandle.fullFence();
        WaitPolicy.parkUntil(() -> mailbox.isBusy() || stopping, Long.MAX_VALUE);
        parks = false;
      }
      return !stopping;
    }

    private WorkerPool pool() {
      return WorkerPool.this;
    }
  }

  WorkerPool(int size, WaitPolicy waitPolicy) {
    this.waitPolicy = waitPolicy;
    failures = new Throwable[size];
    int team = TEAMS.incrementAndGet();
    workers = new Worker[size - 1];
    Arrays.setAll(workers, index -> new Worker(team, index + 1));
  }

  void start() {
    try {
      Arrays.stream(workers).forEach(Thread::start);
    } catch (OutOfMemoryError noMoreThreads) {
      shutDown();
      throw noMoreThreads;
    }
  }

  /** Has the workers start on the body. */
  @SuppressWarnings("ReferenceEquality")
  void fork(Team.Body<?> body, long sectionHandle) {
    if (leader != Thread.currentThread()) {
      leader = Thread.currentThread();
    }
    for (Worker worker : workers) {
      worker.mailbox.post(body, sectionHandle);
    }
    VarHandle.fullFence();
    for (Worker worker : workers) {
      if (worker.parks) {
        LockSupport.unpark(worker);
      }
    }
  }

  /** Waits for the workers, and ends the recorder's section. */
  void join(long sectionHandle, long leadersReply) {
    delayPolling(sectionHandle, LEADERS_PAUSES);
    long sum = leadersReply;
    long most = leadersReply;
    long least = leadersReply;
    for (Worker worker : workers) {
      long reply;
      for (int spins = waitPolicy.spins(); (reply = worker.mailbox.peek()) < 0; spins--) {
        if (spins == 0) {
          awaitWorkers();
        }
        Thread.onSpinWait();
      }
      sum += reply;
      most = Math.max(most, reply);
      least = Math.min(least, reply);
    }
    if (sectionHandle != 0) {
      Recorder.endSection(sectionHandle, least > 0 ? sum : 0, most);
    }
  }

  /** Whether a member of the running body has thrown. */
  boolean hasFailed() {
    return anyFailed;
  }

  /** What the members threw, by member, and forgets it. */
  Throwable[] takeFailures() {
    Throwable[] thrown = Arrays.stream(failures).filter(Objects::nonNull).toArray(Throwable[]::new);
    Arrays.fill(failures, null);
    anyFailed = false;
    return thrown;
  }

  boolean hasIdleWorker() {
    return Arrays.stream(workers).anyMatch(worker -> !worker.mailbox.isBusy());
  }

  @SuppressWarnings("ReferenceEquality")
  boolean includes(Thread thread) {
    return thread == leader || (thread instanceof Worker worker && worker.pool() == this);
  }

  void wakeAll() {
    LockSupport.unpark(leader);
    Arrays.stream(workers).forEach(LockSupport::unpark);
  }

  /** Returns when the threads have ended. */
  void shutDown() {
    stopping = true;
    Arrays.stream(workers).forEach(LockSupport::unpark);
    WaitPolicy.parkUntil(() -> Arrays.stream(workers).noneMatch(Thread::isAlive), 100_000);
  }

  /** Runs the body as a member, and returns that member's reply. */
  long work(Team.Body<?> body, int member, long sectionHandle) {
    if (sectionHandle != 0) {
      Recorder.joinSection(sectionHandle, member);
    }
    try {
      body.run(member);
    } catch (Throwable failure) {
      failures[member] = failure;
      anyFailed = true;
    }
    return sectionHandle == 0 ? 0 : Recorder.leaveSection(sectionHandle, member);
  }

  /**
   * A look at the mailbox takes its cache line from the other side, which must then fetch it back
   * to answer. While recording, no answer comes before the other side has read its clock twice.
   */
  private static void delayPolling(long sectionHandle, int pauses) {
    for (int pause = 0; sectionHandle != 0 && pause < pauses; pause++) {
      Thread.onSpinWait();
    }
  }

  private void awaitWorkers() {
    if (!WaitPolicy.yieldUntil(this::isDone)) {
      leaderParks = true;
      VarHandle.fullFence();
      WaitPolicy.parkUntil(this::isDone, Long.MAX_VALUE);
      leaderParks = false;
    }
  }

  private boolean isDone() {
    for (Worker worker : workers) {
      if (worker.mailbox.isBusy()) {
        return false;
      }
    }
    return true;
  }
}
