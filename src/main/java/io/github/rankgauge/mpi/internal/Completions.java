package io.github.rankgauge.mpi.internal;

import io.github.rankgauge.natives.Binding;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Starts, tests and waits for several requests in one call of MPI, and allocates nothing. The
 * requests of a call are claimed and chained first, so the program's array is read only once. Each
 * that is active gets a row of the call's words, in the same order.
 */
public final class Completions {
  static final int MOST_AT_ONCE = 1 << 23;

  private Completions() {}

  /**
   * Waits for or tests some requests, in one of the binding's modes. Unless the mode needs all, it
   * does nothing while one has ended already that the program has not heard of.
   */
  public static void advance(int how, RequestHolder[] requests) {
    Session session = sessionOfUnreported(requests);
    if (session == null) {
      return;
    }
    try (Call call = session.enter()) {
      PendingOperation first = claim(call, requests);
      try {
        if (how == Binding.TEST_ALL || !anyAwaitsReport(first)) {
          complete(call, how, first);
        }
      } finally {
        unclaim(first);
      }
    }
  }

  /** Waits for all, and reports them up to the first that has failed. */
  public static void awaitAll(RequestHolder[] requests) {
    Session session = sessionOfUnreported(requests);
    if (session == null) {
      return;
    }
    try (Call call = session.enter()) {
      PendingOperation request = claim(call, requests);
      try {
        // MPI may return at the first failure, and the other buffers must be free when this throws.
        while (call.rows > 0) {
          call.check(Binding.complete(Binding.AWAIT_ALL, call.rows, call.out()));
          request = endAndLeave(call, request);
          fillRows(call, request);
        }
        for (; request != null; request = request.leaveCall()) {
          if (request.unreported) {
            request.report();
          }
        }
      } finally {
        unclaim(request);
      }
    }
  }

  /** Tests one request. */
  public static void test(PendingOperation request) {
    if (!request.unreported) {
      return;
    }
    try (Call call = request.session.enter()) {
      request.claim();
      try {
        fillRows(call, request);
        complete(call, Binding.TEST_ONE, request);
      } finally {
        request.unclaim();
      }
    }
  }

  /** Starts a persistent request. */
  public static void start(PendingOperation request) {
    try (Call call = request.session.enter()) {
      request.claim();
      start(call, request, 1);
    }
  }

  /** Starts persistent requests in one call; if one cannot start, none does. */
  public static void start(RequestHolder[] requests) {
    if (lengthOf(requests) > 0) {
      try (Call call = at(requests, 0).session.enter()) {
        start(call, claim(call, requests), requests.length);
      }
    }
  }

  /** An element of a program's array, which may be null by mistake. */
  public static PendingOperation at(RequestHolder[] requests, int index) {
    RequestHolder request = requests[index];
    if (request == null) {
      throw new NullPointerException(
          "Request %d of %d is null. Pass only those that were started."
              .formatted(index, requests.length));
    }
    return request.pending;
  }

  /** The length of a program's array, which may be null by mistake. */
  public static int lengthOf(RequestHolder[] requests) {
    return Objects.requireNonNull(requests, "The array of requests is null").length;
  }

  /** The call must have room for the chain's rows. */
  static void fillRows(Call call, @Nullable PendingOperation first) {
    call.rows = 0;
    for (PendingOperation request = first; request != null; request = request.nextInCall) {
      addRow(call, request);
    }
  }

  /** For a chain whose rows are filled. */
  static void complete(Call call, int how, @Nullable PendingOperation first) {
    if (call.rows == 0) {
      return;
    }
    call.check(Binding.complete(how, call.rows, call.out()));
    int row = 0;
    for (PendingOperation request = first; request != null; request = request.nextInCall) {
      row = endIfDone(call, request, row);
    }
  }

  static void unclaim(@Nullable PendingOperation first) {
    PendingOperation request = first;
    while (request != null) {
      request = request.leaveCall();
    }
  }

  private static void addRow(Call call, PendingOperation request) {
    if (request.active) {
      call.setWord(call.rows++ * Binding.ROW + Binding.ROW_HANDLE, request.handle);
    }
  }

  /** Returns the next request's row. */
  private static int endIfDone(Call call, PendingOperation request, int row) {
    if (!request.active) {
      return row;
    }
    if (call.word(row + Binding.ROW_DONE) != 0) {
      request.end(call, call.word(row + Binding.ROW_OUTCOME), row);
    }
    return row + Binding.ROW;
  }

  /** Reports and unclaims in the same pass while all is well. Returns the rest of the chain. */
  @SuppressWarnings("ReferenceEquality")
  private static @Nullable PendingOperation endAndLeave(
      Call call, @Nullable PendingOperation first) {
    PendingOperation rest = first;
    int row = 0;
    for (PendingOperation request = first; request != null; ) {
      PendingOperation next = request.nextInCall;
      row = endIfDone(call, request, row);
      if (request == rest && !request.active && !request.hasFailed()) {
        request.unreported = false;
        rest = request.leaveCall();
      }
      request = next;
    }
    return rest;
  }

  private static void start(Call call, @Nullable PendingOperation first, int count) {
    try {
      int word = 0;
      for (PendingOperation request = first; request != null; request = request.nextInCall) {
        request.checkStartable(call);
        call.setWord(word++, request.handle);
      }
      for (PendingOperation request = first; request != null; request = request.nextInCall) {
        request.renew(call.session);
      }
      int code = Binding.startRequests(count, call.out());
      // After an error some may have started, so all keep their buffers until they are awaited.
      word = 0;
      for (PendingOperation request = first; request != null; request = request.nextInCall) {
        request.handle = call.word(word++);
        request.activate();
      }
      call.check(code);
    } finally {
      unclaim(first);
    }
  }

  /** Null if there is nothing to wait for, which needs no running MPI. */
  private static @Nullable Session sessionOfUnreported(RequestHolder[] requests) {
    for (int i = 0; i < lengthOf(requests); i++) {
      PendingOperation request = at(requests, i);
      if (request.unreported) {
        return request.session;
      }
    }
    return null;
  }

  /** Fills the rows, and returns the chain's first request. If it throws, none is claimed. */
  private static @Nullable PendingOperation claim(Call call, RequestHolder[] requests) {
    if (requests.length > MOST_AT_ONCE) {
      throw call.refusal("one call may have " + MOST_AT_ONCE + " requests");
    }
    call.reserveWords(requests.length * Binding.ROW);
    call.rows = 0;
    PendingOperation first = null;
    PendingOperation last = null;
    try {
      for (int i = 0; i < requests.length; i++) {
        PendingOperation request = at(requests, i);
        request.claim();
        addRow(call, request);
        if (last == null) {
          first = request;
        } else {
          last.nextInCall = request;
        }
        last = request;
      }
      return first;
    } catch (RuntimeException | Error refused) {
      unclaim(first);
      throw refused;
    }
  }

  private static boolean anyAwaitsReport(@Nullable PendingOperation first) {
    for (PendingOperation request = first; request != null; request = request.nextInCall) {
      if (request.unreported && !request.active) {
        return true;
      }
    }
    return false;
  }
}
