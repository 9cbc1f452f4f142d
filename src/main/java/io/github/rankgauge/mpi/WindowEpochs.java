package io.github.rankgauge.mpi;

import io.github.rankgauge.mpi.internal.Communicator;
import io.github.rankgauge.mpi.internal.PendingOperation;
import io.github.rankgauge.mpi.internal.Texts;
import io.github.rankgauge.natives.Binding;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** What both kinds of window have: their epochs, name and hints, and their end. */
abstract sealed class WindowEpochs permits Window, DynamicWindow {
  private static final int ALL = -1;

  /** MPI uses a window's memory until it is freed, whether or not the program keeps it. */
  private static final Set<WindowEpochs> OPEN = ConcurrentHashMap.newKeySet();

  final Communicator comm;
  final SharedHandle handle;
  final WindowAccess access;
  private final Epochs epochs;

  WindowEpochs(Communicator comm, long window) {
    this.comm = comm;
    handle = new SharedHandle(comm.session(), Binding.OF_WINDOW, window);
    epochs = new Epochs(comm.session(), comm.size());
    access = new WindowAccess(handle, epochs);
    OPEN.add(this);
  }

  /** Completes all ranks' accesses, and begins the next epoch. Collective. */
  public void fence() {
    synchronize(Binding.FENCE, ALL);
  }

  /** Begins an epoch in which no other rank reaches the target. */
  public void lock(int target) {
    synchronize(Binding.LOCK, comm.member(target));
  }

  /** Begins an epoch at the target, beside other ranks that share the lock. */
  public void lockShared(int target) {
    synchronize(Binding.LOCK_SHARED, comm.member(target));
  }

  /** Takes a shared lock on every rank. */
  public void lockAll() {
    synchronize(Binding.LOCK_ALL, ALL);
  }

  /** Completes the accesses to the target, and ends the epoch. */
  public void unlock(int target) {
    synchronize(Binding.UNLOCK, comm.member(target));
  }

  /** Completes all accesses, and ends the epoch of {@link #lockAll}. */
  public void unlockAll() {
    synchronize(Binding.UNLOCK_ALL, ALL);
  }

  /** Completes the accesses to the target, and keeps the lock. */
  public void flush(int target) {
    synchronize(Binding.FLUSH, comm.member(target));
  }

  /** Completes all accesses, and keeps the locks. */
  public void flushAll() {
    synchronize(Binding.FLUSH_ALL, ALL);
  }

  /** Frees the buffers of the accesses to the target, which may not have reached it yet. */
  public void flushLocal(int target) {
    synchronize(Binding.FLUSH_LOCAL, comm.member(target));
  }

  /** As {@link #flushLocal}, for all targets. */
  public void flushLocalAll() {
    synchronize(Binding.FLUSH_LOCAL_ALL, ALL);
  }

  /** Under a lock, makes this rank's own reads and writes of its buffer agree with the window. */
  public void sync() {
    synchronize(Binding.SYNC, ALL);
  }

  /** Opens this rank's buffer to these ranks, each of which must {@link #start} with it. */
  public void post(int... origins) {
    beginEpoch(true, origins);
  }

  /** Begins an epoch of accesses to these ranks, each of which must {@link #post} with this one. */
  public void start(int... targets) {
    beginEpoch(false, targets);
  }

  /** Ends the epoch of {@link #start}, and frees the buffers of its accesses. */
  public void complete() {
    synchronize(Binding.COMPLETE, ALL);
  }

  /** Waits until all origins of {@link #post} have completed, and ends that epoch. */
  public void await() {
    synchronize(Binding.WAIT, ALL);
  }

  /** Whether {@link #await} would return at once. If so, the epoch has ended. */
  public boolean test() {
    return handle.use(
        call -> {
          epochs.checkPosted();
          call.check(Binding.testExposure(handle.value, call.out()));
          if (call.word(0) != 0) {
            epochs.change(Binding.WAIT, ALL);
          }
          return call.word(0) != 0;
        });
  }

  /** Whether this rank holds a lock on the target. */
  public boolean isLocked(int target) {
    return epochs.isLocked(comm.member(target));
  }

  /** Its name on this rank. */
  public String name() {
    return handle.use(
        call ->
            Texts.resultOf(call, text -> Binding.nameOf(Binding.OF_WINDOW, handle.value, text)));
  }

  /** Names it for debuggers, in at most 63 bytes. */
  public void setName(String name) {
    handle.run(
        call ->
            call.check(
                Binding.setName(
                    Binding.OF_WINDOW, handle.value, Texts.ofName(comm.session(), name))));
  }

  /** The hints that MPI uses. */
  public Map<String, String> hints() {
    return handle.hints();
  }

  /** Gives hints, which MPI may ignore. Collective. */
  public void setHints(Map<String, String> hints) {
    handle.setHints(hints);
  }

  /**
   * Frees the window, after which its buffers may be closed. Collective; a second time does
   * nothing.
   */
  public void free() {
    if (handle.isOpen()) {
      handle.useAlone(
          call -> {
            epochs.checkNoEpochOpen();
            call.check(Binding.freeWindow(handle.value));
            handle.markFreed();
            OPEN.remove(this);
            releaseMemory();
          });
    }
  }

  abstract void releaseMemory();

  private void beginEpoch(boolean posts, int[] others) {
    if (others == null) {
      throw new NullPointerException(comm.session().explain("the ranks are null"));
    }
    int[] ranks = Arrays.stream(others).map(comm::member).distinct().toArray();
    handle.run(
        call -> {
          if (posts) {
            epochs.post();
          } else {
            epochs.start(ranks);
          }
          call.check(Binding.beginEpoch(posts, ranks.length, ranks, handle.value));
        });
  }

  private void synchronize(int how, int target) {
    handle.run(
        call -> {
          List<PendingOperation> ending = epochs.change(how, target);
          int code = Binding.synchronize(how, target, handle.value);
          if (code != 0) {
            // MPI may still be using their buffers.
            ending.forEach(unfinished -> epochs.add(ALL, unfinished));
          }
          call.check(code);
          ending.forEach(PendingOperation::endAccess);
        });
  }
}
