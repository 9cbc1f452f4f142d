package io.github.rankgauge.mpi.internal;

import io.github.rankgauge.natives.Binding;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The requests that MPI is working on. Being listed here keeps their buffers allocated, even if the
 * program has dropped both.
 */
public final class Requests {
  private static final int FIRST_REAPING = 1024;
  private static final int MOST_AT_ONCE = 1 << 23;

  private final boolean concurrent;
  private @Nullable PendingOperation newest;
  private int count;
  private int nextReaping = FIRST_REAPING;

  Requests(boolean concurrent) {
    this.concurrent = concurrent;
  }

  /**
   * Waits for or tests some requests, in one of the binding's modes. Unless the mode needs all, it
   * does nothing while one has ended already that the program has not heard of.
   */
  public static void advance(int how, PendingOperation[] requests) {
    int first = 0;
    while (first < requests.length && !requests[first].unreported) {
      first++;
    }
    if (first == requests.length) {
      return;
    }
    whileClaimed(
        call -> {
          boolean ended = false;
          for (PendingOperation request : requests) {
            ended |= request.unreported && !request.active;
          }
          if (!ended || how == Binding.AWAIT_ALL || how == Binding.TEST_ALL) {
            complete(call, how, requests);
          }
        },
        requests);
  }

  /** Starts persistent requests in one call; if one cannot start, none does. */
  public static void start(PendingOperation... requests) {
    if (requests.length == 0) {
      return;
    }
    whileClaimed(
        call -> {
          call.reserveWords(requests.length);
          for (int i = 0; i < requests.length; i++) {
            requests[i].checkStartable(call);
            call.setWord(i, requests[i].handle);
          }
          for (PendingOperation request : requests) {
            request.renew(call.session);
          }
          int code = Binding.startRequests(requests.length, call.out());
          // After an error some may have started, so all keep their buffers until they are awaited.
          for (int i = 0; i < requests.length; i++) {
            requests[i].handle = call.word(i);
            requests[i].activate();
          }
          call.check(code);
        },
        requests);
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
    List<PendingOperation> claimed = new ArrayList<>();
    synchronized (this) {
      for (PendingOperation request = newest;
          request != null && claimed.size() < MOST_AT_ONCE;
          request = request.next) {
        if (request.tryClaim(PendingOperation.BY_REAPER) == PendingOperation.FREE) {
          claimed.add(request);
        }
      }
    }
    try {
      complete(call, Binding.TEST_UNSEEN, claimed.toArray(PendingOperation[]::new));
    } finally {
      claimed.forEach(PendingOperation::unclaim);
      nextReaping = Math.max(FIRST_REAPING, 2 * count);
    }
  }

  static void whileClaimed(Consumer<Call> action, PendingOperation... requests) {
    try (Call call = requests[0].session.enter()) {
      if (requests.length > MOST_AT_ONCE) {
        throw call.refusal("one call may have " + MOST_AT_ONCE + " requests");
      }
      int claimed = 0;
      try {
        for (; claimed < requests.length; claimed++) {
          requests[claimed].claim();
        }
        action.accept(call);
      } finally {
        for (int i = 0; i < claimed; i++) {
          requests[i].unclaim();
        }
      }
    }
  }

  private static void complete(Call call, int how, PendingOperation[] requests) {
    call.reserveWords(requests.length * Binding.ROW);
    int rows = 0;
    for (PendingOperation request : requests) {
      if (request.active) {
        call.setWord(rows++ * Binding.ROW + Binding.ROW_HANDLE, request.handle);
      }
    }
    if (rows == 0) {
      return;
    }
    call.check(Binding.complete(how, rows, call.out()));
    int row = 0;
    for (PendingOperation request : requests) {
      if (request.active) {
        if (call.word(row + Binding.ROW_DONE) != 0) {
          request.end(call, call.word(row + Binding.ROW_OUTCOME), row);
        }
        row += Binding.ROW;
      }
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
