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
final class Crew {
  private static final AtomicInteger TEAMS = new AtomicInteger();

  private final Patience patience;
  private final Worker[] workers;

  // A launch writes these only where they change, so that workers keep them in their caches.
  private Team.@Nullable Body<?> body;
  private @Nullable Thread leader;
  private volatile boolean leaderParks;
  private volatile boolean disbanded;

  /** By member. */
  private final @Nullable Throwable[] failures;

  private volatile boolean anyFailed;

  private final class Worker extends Thread {
    private final Mailbox mailbox = new Mailbox();
    private final int member;
    private volatile boolean parks;

    Worker(int team, int member) {
      super("rankgauge-team-" + team + "-member-" + member);
      this.member = member;
      setDaemon(true);
    }

    @Override
    public void run() {
      while (serve()) {
        // Each round is a call of its own, which the JIT compiles better than a loop under way.
      }
    }

    private boolean serve() {
      for (int spins = patience.spins(); !mailbox.isBusy(); spins--) {
        if (spins == 0 && !awaitPost()) {
          return false;
        }
        Thread.onSpinWait();
      }
      work(member, mailbox.ticket());
      mailbox.finish();
      VarHandle.fullFence();
      if (leaderParks) {
        LockSupport.unpark(leader);
      }
      return true;
    }

    private boolean awaitPost() {
      if (!Patience.yieldUntil(mailbox::isBusy)) {
        parks = true;
        VarHandle.fullFence();
        Patience.parkUntil(() -> mailbox.isBusy() || disbanded, Long.MAX_VALUE);
        parks = false;
      }
      return !disbanded;
    }

    private Crew crew() {
      return Crew.this;
    }
  }

  Crew(int size, Patience patience) {
    this.patience = patience;
    failures = new Throwable[size];
    int team = TEAMS.incrementAndGet();
    workers = new Worker[size - 1];
    Arrays.setAll(workers, index -> new Worker(team, index + 1));
  }

  void start() {
    try {
      Arrays.stream(workers).forEach(Thread::start);
    } catch (OutOfMemoryError noMoreThreads) {
      disband();
      throw noMoreThreads;
    }
  }

  /** Has the workers start on the body, and runs it as member 0. */
  @SuppressWarnings("ReferenceEquality")
  void fork(Team.Body<?> next, long ticket) {
    if (body != next) {
      body = next;
    }
    if (leader != Thread.currentThread()) {
      leader = Thread.currentThread();
    }
    for (Worker worker : workers) {
      worker.mailbox.post(ticket);
    }
    VarHandle.fullFence();
    for (Worker worker : workers) {
      if (worker.parks) {
        LockSupport.unpark(worker);
      }
    }
    work(0, ticket);
  }

  void join() {
    for (Worker worker : workers) {
      for (int spins = patience.spins(); worker.mailbox.isBusy(); spins--) {
        if (spins == 0) {
          awaitWorkers();
        }
        Thread.onSpinWait();
      }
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
    return thread == leader || (thread instanceof Worker worker && worker.crew() == this);
  }

  void wakeAll() {
    LockSupport.unpark(leader);
    Arrays.stream(workers).forEach(LockSupport::unpark);
  }

  /** Returns when the threads have ended. */
  void disband() {
    disbanded = true;
    body = null;
    Arrays.stream(workers).forEach(LockSupport::unpark);
    Patience.parkUntil(() -> Arrays.stream(workers).noneMatch(Thread::isAlive), 100_000);
  }

  private void work(int member, long ticket) {
    if (ticket != 0) {
      Recorder.joinSection(ticket, member);
    }
    try {
      Objects.requireNonNull(body).run(member);
    } catch (Throwable failure) {
      failures[member] = failure;
      anyFailed = true;
    }
    if (ticket != 0) {
      Recorder.leaveSection(ticket, member);
    }
  }

  private void awaitWorkers() {
    if (!Patience.yieldUntil(this::isDone)) {
      leaderParks = true;
      VarHandle.fullFence();
      Patience.parkUntil(this::isDone, Long.MAX_VALUE);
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
