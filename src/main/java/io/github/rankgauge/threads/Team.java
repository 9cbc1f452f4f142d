package io.github.rankgauge.threads;

import io.github.rankgauge.natives.NativeLibraries;
import io.github.rankgauge.natives.Recorder;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Threads that run one body together, like an OpenMP team. The caller is member 0, so it may call
 * MPI at any thread level. The caller's open regions cover all members, and their waiting feeds the
 * thread factors.
 *
 * <p>A call returns when every member has ended. What a member throws is then thrown to the caller,
 * with the others' exceptions as suppressed ones, and the team stays usable. A team runs one body
 * at a time.
 */
public final class Team implements AutoCloseable {
  private static final int IDLE = 0;
  private static final int FORKING = 1;
  private static final int RUNNING = 2;
  private static final int JOINING = 3;
  private static final int CLOSED = 4;

  /** The state lies in the middle of an array, away from the cache lines that workers read. */
  private static final int STATE = 32;

  private final AtomicIntegerArray padded = new AtomicIntegerArray(2 * STATE);
  private final int size;
  private final WorkerPool pool;
  private final Barrier barrier;
  private final IdleTeam idleTeam;

  /** What every member runs. */
  @FunctionalInterface
  public interface Body<X extends Exception> {
    /** Runs as the member of that index, from 0 up. */
    void run(int member) throws X;
  }

  /** A part of a loop. */
  @FunctionalInterface
  public interface Range<X extends Exception> {
    /** Runs the indices from {@code from} up to, and without, {@code to}. There is at least one. */
    void run(long from, long to) throws X;
  }

  private Team(int size) {
    this.size = size;
    WaitPolicy waitPolicy = new WaitPolicy(size);
    idleTeam = new IdleTeam(size);
    pool = new WorkerPool(size, waitPolicy);
    barrier = new Barrier(size, waitPolicy, pool, this::hasEndedMember);
  }

  /** Starts a team of 1 to 4,096 members: the caller of each run, and so many less one threads. */
  public static Team of(int size) {
    if (size < 1 || size > IdleTeam.MOST_THREADS) {
      throw new IllegalArgumentException("A team has 1 to 4,096 members, not " + size);
    }
    NativeLibraries.loadCore();
    Team team = new Team(size);
    team.pool.start();
    return team;
  }

  /** The number of members. */
  public int size() {
    return size;
  }

  /** Runs the body on every member. */
  public <X extends Exception> void run(Body<X> body) throws X {
    Objects.requireNonNull(body, "The body is null");
    claim(FORKING);
    try (Section.Work marked = Section.workOfOpener()) {
      long sectionHandle = Recording.isOn() ? Recorder.beginSection(size, size) : 0;
      if (sectionHandle != 0) {
        idleTeam.setLeader(sectionHandle);
      }
      pool.fork(body, sectionHandle);
      padded.setRelease(STATE, RUNNING);
      long reply = pool.work(body, 0, sectionHandle);
      padded.setRelease(STATE, JOINING);
      pool.join(sectionHandle, reply);
      if (pool.hasFailed()) {
        Team.<X>rethrow(pool.takeFailures());
      }
    } finally {
      padded.setRelease(STATE, IDLE);
    }
  }

  /** Gives each member one block of the indices, the same in every call. */
  public <X extends Exception> void forStatic(long from, long to, Range<X> range) throws X {
    long count = countOf(from, to, range);
    long each = count / size;
    long longer = count % size;
    run(
        member -> {
          long start = from + member * each + Math.min(member, longer);
          long length = member < longer ? each + 1 : each;
          if (length > 0) {
            range.run(start, start + length);
          }
        });
  }

  /**
   * Hands out the indices in chunks, each to the next member that is free. Once a member has
   * thrown, no more are handed out.
   */
  public <X extends Exception> void forDynamic(long from, long to, long chunk, Range<X> range)
      throws X {
    long count = countOf(from, to, range);
    if (chunk < 1) {
      throw new IllegalArgumentException("A chunk has at least 1 index, not " + chunk);
    }
    long chunks = count == 0 ? 0 : (count - 1) / chunk + 1;
    AtomicLong taken = new AtomicLong();
    run(
        member -> {
          for (long next = taken.getAndIncrement();
              next < chunks && !pool.hasFailed();
              next = taken.getAndIncrement()) {
            long start = from + next * chunk;
            range.run(start, start + Math.min(chunk, to - start));
          }
        });
  }

  /**
   * Within {@link #run}, waits until every member has called it.
   *
   * @throws IllegalStateException if a member has ended instead
   */
  public void barrier() {
    int state = padded.getAcquire(STATE);
    if (state == IDLE || state == CLOSED || !pool.includes(Thread.currentThread())) {
      throw new IllegalStateException("Only the members of a running team can call its barrier");
    }
    if (!Recording.isOn()) {
      barrier.await();
      return;
    }
    Recorder.beginWait();
    try {
      barrier.await();
    } finally {
      Recorder.endWait();
    }
  }

  /** Ends the threads. Closing twice does nothing. */
  @Override
  public void close() {
    if (padded.get(STATE) != CLOSED) {
      claim(CLOSED);
      pool.shutDown();
      idleTeam.dismiss();
    }
  }

  @Override
  public String toString() {
    return "Team[" + size + (padded.get(STATE) == CLOSED ? ", closed]" : "]");
  }

  private void claim(int next) {
    int state = padded.compareAndExchange(STATE, IDLE, next);
    if (state != IDLE) {
      throw new IllegalStateException(
          state == CLOSED
              ? "The team is closed"
              : "The team is running. Nested or concurrent work needs a team of its own.");
    }
  }

  private boolean hasEndedMember() {
    int state = padded.get(STATE);
    // While forking, an idle worker may not have been given the body yet.
    return state == JOINING || (state == RUNNING && pool.hasIdleWorker());
  }

  private static long countOf(long from, long to, Range<?> range) {
    Objects.requireNonNull(range, "The loop's body is null");
    if (from > to || to - from < 0) {
      throw new IllegalArgumentException(
          "A loop goes upwards over less than 2^63 indices, not from " + from + " to " + to);
    }
    return to - from;
  }

  // The cast checks nothing, and a body throws only X and what is unchecked.
  @SuppressWarnings({"unchecked", "ReferenceEquality"})
  private static <X extends Throwable> void rethrow(Throwable[] failures) throws X {
    Arrays.sort(failures, Comparator.comparing(Barrier.BrokenException.class::isInstance));
    for (Throwable other : failures) {
      if (other != failures[0] && !(other instanceof Barrier.BrokenException)) {
        failures[0].addSuppressed(other);
      }
    }
    throw (X) failures[0];
  }
}
