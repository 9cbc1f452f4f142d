package io.github.rankgauge.mpi;

import io.github.rankgauge.mpi.internal.PendingOperation;
import io.github.rankgauge.mpi.internal.Session;
import io.github.rankgauge.natives.Binding;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A window's locks and unfinished accesses on this rank. MPI libraries need not notice a call that
 * is out of order, and may hang on one.
 */
final class Epochs {
  private final Session session;
  private final int ranks;
  private final BitSet locked = new BitSet();
  private final Map<Integer, List<PendingOperation>> unfinished = new HashMap<>();
  private boolean lockedAll;
  private boolean fenced;
  private boolean posted;

  /** The targets of a start, until its completion. */
  private @Nullable BitSet started;

  Epochs(Session session, int ranks) {
    this.session = session;
    this.ranks = ranks;
  }

  synchronized void checkAccess(int target, boolean needsLock) {
    require(
        locked.get(target) || (!needsLock && (fenced || (started != null && started.get(target)))),
        needsLock
            ? "this needs a lock on the target"
            : "this needs a fence or a lock first, or a start with the target");
  }

  synchronized boolean isLocked(int target) {
    return locked.get(target);
  }

  synchronized void post() {
    require(!posted, "the window is posted already");
    leaveFences();
    posted = true;
  }

  synchronized void checkPosted() {
    require(posted, "the window is not posted");
  }

  synchronized void start(int[] targets) {
    require(started == null && locked.isEmpty(), "a start is not completed, or a lock is held");
    leaveFences();
    started = new BitSet();
    Arrays.stream(targets).forEach(started::set);
  }

  synchronized void add(int target, PendingOperation access) {
    unfinished.computeIfAbsent(target, first -> new ArrayList<>()).add(access);
  }

  synchronized void checkNoEpochOpen() {
    require(
        locked.isEmpty() && unfinished.isEmpty() && started == null && !posted,
        "an epoch is open. End it with a fence or an unlock, or with complete or await.");
  }

  /** Takes one of the binding's synchronizations, and returns the accesses that it completes. */
  synchronized List<PendingOperation> change(int how, int target) {
    checkAllowed(how, target);
    boolean locks = how == Binding.LOCK || how == Binding.LOCK_SHARED || how == Binding.LOCK_ALL;
    if (locks) {
      require(started == null, "a start is not completed");
      leaveFences();
    }
    fenced = how == Binding.FENCE;
    posted &= how != Binding.WAIT;
    started = how == Binding.COMPLETE ? null : started;
    if (locks || how == Binding.UNLOCK || how == Binding.UNLOCK_ALL) {
      locked.set(Math.max(target, 0), target < 0 ? ranks : target + 1, locks);
      lockedAll = how == Binding.LOCK_ALL;
    }
    return locks || how == Binding.WAIT || how == Binding.SYNC ? List.of() : take(target);
  }

  private void checkAllowed(int how, int target) {
    switch (how) {
      case Binding.FENCE -> {
        require(locked.isEmpty(), "a lock is held");
        require(started == null && !posted, "an epoch of start or post is open");
      }
      case Binding.LOCK, Binding.LOCK_SHARED ->
          require(!locked.get(target), "the target is locked already");
      case Binding.LOCK_ALL -> require(locked.isEmpty(), "a lock is held already");
      case Binding.UNLOCK ->
          require(locked.get(target) && !lockedAll, "the target has no lock of its own");
      case Binding.UNLOCK_ALL -> require(lockedAll, "lockAll was not called");
      case Binding.FLUSH, Binding.FLUSH_LOCAL ->
          require(locked.get(target), "the target is not locked");
      case Binding.COMPLETE -> require(started != null, "start was not called");
      case Binding.WAIT -> checkPosted();
      default -> require(!locked.isEmpty(), "no lock is held");
    }
  }

  private void leaveFences() {
    require(!fenced || unfinished.isEmpty(), "there are accesses that need a fence first");
    fenced = false;
  }

  private List<PendingOperation> take(int target) {
    if (target >= 0) {
      return Objects.requireNonNullElse(unfinished.remove(target), List.of());
    }
    List<PendingOperation> all = unfinished.values().stream().flatMap(List::stream).toList();
    unfinished.clear();
    return all;
  }

  private void require(boolean holds, String reason) {
    if (!holds) {
      throw session.misuse(reason);
    }
  }
}
