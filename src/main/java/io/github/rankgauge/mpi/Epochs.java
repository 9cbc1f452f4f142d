package io.github.rankgauge.mpi;

import io.github.rankgauge.mpi.internal.PendingOperation;
import io.github.rankgauge.mpi.internal.Session;
import io.github.rankgauge.natives.Binding;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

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

  Epochs(Session session, int ranks) {
    this.session = session;
    this.ranks = ranks;
  }

  synchronized void checkAccess(int target, boolean needsLock) {
    require(
        locked.get(target) || (fenced && !needsLock),
        needsLock ? "this needs a lock on the target" : "this needs a fence or a lock first");
  }

  synchronized void add(int target, PendingOperation access) {
    unfinished.computeIfAbsent(target, first -> new ArrayList<>()).add(access);
  }

  synchronized void checkNoEpochOpen() {
    require(
        locked.isEmpty() && unfinished.isEmpty(),
        "an epoch is open. End it with a fence or an unlock.");
  }

  /** Takes one of the binding's synchronizations, and returns the accesses that it completes. */
  synchronized List<PendingOperation> change(int how, int target) {
    switch (how) {
      case Binding.FENCE -> require(locked.isEmpty(), "a lock is held");
      case Binding.LOCK, Binding.LOCK_SHARED ->
          require(!locked.get(target), "the target is locked already");
      case Binding.LOCK_ALL -> require(locked.isEmpty(), "a lock is held already");
      case Binding.UNLOCK ->
          require(locked.get(target) && !lockedAll, "the target has no lock of its own");
      case Binding.UNLOCK_ALL -> require(lockedAll, "lockAll was not called");
      case Binding.FLUSH -> require(locked.get(target), "the target is not locked");
      default -> require(!locked.isEmpty(), "no lock is held");
    }
    boolean locks = how == Binding.LOCK || how == Binding.LOCK_SHARED || how == Binding.LOCK_ALL;
    require(
        !locks || !fenced || unfinished.isEmpty(), "there are accesses that need a fence first");
    fenced = how == Binding.FENCE;
    if (locks || how == Binding.UNLOCK || how == Binding.UNLOCK_ALL) {
      locked.set(Math.max(target, 0), target < 0 ? ranks : target + 1, locks);
      lockedAll = how == Binding.LOCK_ALL;
    }
    return locks ? List.of() : take(target);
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
