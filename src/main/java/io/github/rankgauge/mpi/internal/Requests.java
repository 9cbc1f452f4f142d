package io.github.rankgauge.mpi.internal;

import io.github.rankgauge.natives.Binding;
import org.jspecify.annotations.Nullable;

/**
 * The requests that MPI is working on. Being listed here keeps their buffers allocated, even if the
 * program has dropped both.
 */
public final class Requests {
  private static final int FIRST_REAPING = 1024;

  private final boolean concurrent;
  private @Nullable PendingOperation newest;
  private int count;
  private int nextReaping = FIRST_REAPING;

  Requests(boolean concurrent) {
    this.concurrent = concurrent;
  }

  void add(PendingOperation request) {
    if (concurrent) {
      synchronized (this) {
        link(request);
      }
    } else {
      link(request);
    }
  }

  void remove(PendingOperation request) {
    if (concurrent) {
      synchronized (this) {
        unlink(request);
      }
    } else {
      unlink(request);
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
      for (PendingOperation request = newest;
          request != null && claimed < Completions.MOST_AT_ONCE;
          request = request.next) {
        if (request.tryClaim(PendingOperation.BY_REAPER) == PendingOperation.FREE) {
          request.nextInCall = first;
          first = request;
          claimed++;
        }
      }
    }
    try {
      Completions.complete(call, Binding.TEST_UNSEEN, first, claimed);
    } finally {
      Completions.unclaim(first);
      nextReaping = Math.max(FIRST_REAPING, 2 * count);
    }
  }

  private void link(PendingOperation request) {
    request.next = newest;
    if (newest != null) {
      newest.previous = request;
    }
    newest = request;
    count++;
  }

  private void unlink(PendingOperation request) {
    if (request.previous == null) {
      newest = request.next;
    } else {
      request.previous.next = request.next;
    }
    if (request.next != null) {
      request.next.previous = request.previous;
    }
    request.previous = null;
    request.next = null;
    count--;
  }
}
