package io.github.rankgauge.threads;

import io.github.rankgauge.natives.NativeLibraries;
import io.github.rankgauge.natives.Recorder;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;

/**
 * A parallel section on a program's own threads. While it is open, only marked work is useful, on
 * whichever thread; the thread that opened it is taken to wait, unless it marks work too. That
 * thread's open regions cover the section as they would a {@link Team}'s run.
 *
 * <pre>{@code
 * try (Section section = Section.open(4)) {
 *   pool.invokeAll(tasks.stream().map(section::marked).toList());
 * }
 * }</pre>
 */
public final class Section implements AutoCloseable {
  private static final int MIN_SLOTS = 256;

  private static final Work NOTHING = () -> {};

  /** Those that are recorded, newest first. */
  private static final List<Section> OPEN = new CopyOnWriteArrayList<>();

  private final Work inOuterSection = workOfOpener();
  private final IdleTeam idleTeam;
  private final Thread opener = Thread.currentThread();
  private final int slots;
  private final BitSet taken = new BitSet();
  private final Map<Thread, Integer> working = new HashMap<>();

  /** A thread returns to its seat if it can, so that a seat's sum is one thread's. */
  private final Map<Integer, Thread> lastIn = new HashMap<>();

  private long sectionHandle;
  private boolean closed;

  /** Work that lasts until this is closed. */
  public interface Work extends AutoCloseable {
    /** Ends the work. */
    @Override
    void close();
  }

  private Section(int threads) {
    slots = Math.max(threads, MIN_SLOTS);
    idleTeam = new IdleTeam(threads);
    sectionHandle = Recorder.beginSection(slots, threads);
    if (sectionHandle != 0) {
      idleTeam.setLeader(sectionHandle);
      OPEN.add(0, this);
    }
  }

  /**
   * Opens a section for so many threads, from 1 to 4,096. Those that never work count as waiting.
   * If more work at once, up to 256 of them count.
   */
  public static Section open(int threads) {
    if (threads < 1 || threads > IdleTeam.MOST_THREADS) {
      throw new IllegalArgumentException("A section has 1 to 4,096 threads, not " + threads);
    }
    NativeLibraries.loadCore();
    return new Section(threads);
  }

  /** Marks this thread as working. Marks nest; after the section has closed they do nothing. */
  public synchronized Work work() {
    Thread thread = Thread.currentThread();
    int slot = sectionHandle == 0 || working.containsKey(thread) ? slots : slotFor(thread);
    if (slot == slots) {
      return NOTHING;
    }
    taken.set(slot);
    working.put(thread, slot);
    lastIn.put(slot, thread);
    Recorder.joinSection(sectionHandle, slot);
    return () -> leave(thread, slot);
  }

  /** The task, marked as work. */
  public Runnable marked(Runnable task) {
    Objects.requireNonNull(task, "The task is null");
    return () -> {
      try (Work work = work()) {
        task.run();
      }
    };
  }

  /** The task, marked as work. */
  public <T> Callable<T> marked(Callable<T> task) {
    Objects.requireNonNull(task, "The task is null");
    return () -> {
      try (Work work = work()) {
        return task.call();
      }
    };
  }

  /** An executor that marks every task, and hands it to the given one. */
  public Executor marking(Executor executor) {
    Objects.requireNonNull(executor, "The executor is null");
    return task -> executor.execute(marked(task));
  }

  /**
   * Ends the section, and with it the measuring of any work that goes on. It waits for nothing.
   * Closing twice does nothing.
   *
   * @throws IllegalStateException on another thread than the one that opened it
   */
  @Override
  @SuppressWarnings("ReferenceEquality")
  public synchronized void close() {
    if (!closed && Thread.currentThread() != opener) {
      throw new IllegalStateException("A section is closed by its opener, " + opener.getName());
    }
    if (sectionHandle != 0) {
      Recorder.endSection(sectionHandle, 0, 0);
      idleTeam.dismiss();
      OPEN.remove(this);
    }
    if (!closed) {
      inOuterSection.close();
    }
    sectionHandle = 0;
    closed = true;
  }

  /**
   * A section or a team's run that an opener begins is its work in the section that it has open.
   */
  @SuppressWarnings("ReferenceEquality")
  static Work workOfOpener() {
    if (!OPEN.isEmpty()) {
      for (Section section : OPEN) {
        if (section.opener == Thread.currentThread()) {
          return section.work();
        }
      }
    }
    return NOTHING;
  }

  @SuppressWarnings("ReferenceEquality")
  private int slotFor(Thread thread) {
    for (int slot = taken.nextClearBit(0);
        slot < lastIn.size();
        slot = taken.nextClearBit(slot + 1)) {
      if (lastIn.get(slot) == thread) {
        return slot;
      }
    }
    return taken.nextClearBit(0);
  }

  private synchronized void leave(Thread thread, int slot) {
    if (working.remove(thread, slot) && sectionHandle != 0) {
      taken.clear(slot);
      Recorder.leaveSection(sectionHandle, slot);
    }
  }
}
