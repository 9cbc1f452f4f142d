package io.github.rankgauge.mpi.internal;

import io.github.rankgauge.natives.Binding;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The requests that MPI is working on. Being listed here keeps their buffers allocated, even if the
 * program has dropped both.
 */
public final class Requests {
  private static final int FIRST_REAPING = 1024;

  private final boolean concurrent;

  /** In the order of their starts, up to {@link #used}, with a null for each that has ended. */
  private @Nullable PendingOperation[] slots = new PendingOperation[64];

  private int used;
  private int count;
  private int nextReaping = FIRST_REAPING;

  Requests(boolean concurrent) {
    this.concurrent = concurrent;
  }

  void add(PendingOperation request) {
    if (concurrent) {
      synchronized (this) {
        put(request);
      }
    } else {
      put(request);
    }
  }

  void remove(PendingOperation request) {
    if (concurrent) {
      synchronized (this) {
        take(request);
      }
    } else {
      take(request);
    }
  }

  /** Ends the requests that are done, so that those which nobody awaits do not pile up. */
  void reapIfMany(Call call) {
    if (count < nextReaping) {
      return;
    }
    PendingOperation first = null;
    int claimed = 0;
    synchronized (this) {
      for (int slot = used - 1; slot >= 0 && claimed < Completions.MOST_AT_ONCE; slot--) {
        PendingOperation request = slots[slot];
        if (request != null
            && request.tryClaim(PendingOperation.BY_REAPER) == PendingOperation.FREE) {
          request.nextInCall = first;
          first = request;
          claimed++;
        }
      }
    }
    try {
      call.reserveWords(claimed * Binding.ROW);
      Completions.fillRows(call, first);
      Completions.complete(call, Binding.TEST_UNSEEN, first);
    } finally {
      Completions.unclaim(first);
      nextReaping = Math.max(FIRST_REAPING, 2 * count);
    }
  }

  private void put(PendingOperation request) {
    if (used == slots.length) {
      makeRoom();
    }
    request.slot = used;
    slots[used++] = request;
    count++;
  }

  private void take(PendingOperation request) {
    slots[request.slot] = null;
    if (--count == 0) {
      used = 0;
    }
  }

  /** Closes the gaps, and leaves at least half of the slots free. */
  private void makeRoom() {
    used = 0;
    for (int slot = 0; slot < slots.length; slot++) {
      PendingOperation request = slots[slot];
      slots[slot] = null;
      if (request != null) {
        request.slot = used;
        slots[used++] = request;
      }
    }
    if (2 * used > slots.length) {
      slots = Arrays.copyOf(slots, 2 * slots.length);
    }
  }
}
