package io.github.rankgauge.mpi;

import io.github.rankgauge.mpi.internal.Completions;
import io.github.rankgauge.mpi.internal.PendingOperation;
import io.github.rankgauge.mpi.internal.RequestHolder;
import io.github.rankgauge.natives.Binding;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/**
 * An operation that has begun. While MPI works on it its buffers cannot be closed, and stay
 * allocated even if the program drops them and the request.
 *
 * <p>The methods for several requests pass over those whose end has been reported already. If a
 * request has failed, the call that would report its end throws.
 */
@SuppressWarnings("exports")
public sealed class Request extends RequestHolder permits PersistentRequest, ValueRequest {
  Request(PendingOperation pending) {
    super(pending);
  }

  /** Waits until the operation is complete. Awaiting it again returns the same status. */
  public Status await() {
    return pending.session().isInteractive()
        ? Polling.atPrompt(pending.session(), this::test)
        : pending.await();
  }

  /**
   * As {@link #await()}, but empty after so long, or as soon as the thread is interrupted, which it
   * then stays. The request is still pending then.
   */
  public Optional<Status> await(Duration limit) {
    long nanos = TimeUnit.NANOSECONDS.convert(Objects.requireNonNull(limit, "The limit is null"));
    return Polling.within(nanos, pending.session(), this::test);
  }

  /** As {@link #await()}, until the thread is interrupted. The request is still pending then. */
  public Status awaitInterruptibly() throws InterruptedException {
    Optional<Status> status = Polling.within(Long.MAX_VALUE, pending.session(), this::test);
    if (status.isEmpty()) {
      Thread.interrupted();
      throw new InterruptedException(pending.session().explain("the wait was interrupted"));
    }
    return status.get();
  }

  /** The status, if the operation is complete. */
  public Optional<Status> test() {
    Completions.test(pending);
    return pending.isActive() ? Optional.empty() : Optional.of(pending.report());
  }

  /** Asks to give up a receive. It must still be awaited, and may get its message all the same. */
  public void cancel() {
    pending.cancel();
  }

  /** Whether the receive has ended by being cancelled. */
  public boolean wasCancelled() {
    return pending.wasCancelled();
  }

  /** Waits for all. {@link #await} then gives each one's status. */
  public static void awaitAll(Request... requests) {
    pollAtPrompt(Binding.AWAIT_ALL, requests);
    Completions.awaitAll(requests);
  }

  /** Waits for all. */
  public static void awaitAll(List<? extends Request> requests) {
    awaitAll(
        Objects.requireNonNull(requests, "The list of requests is null").toArray(Request[]::new));
  }

  /** Waits for one, and returns its index; empty if there is none left to wait for. */
  public static OptionalInt awaitAny(Request... requests) {
    return reportFirst(advance(Binding.AWAIT_ANY, requests));
  }

  /** Waits for at least one, and returns the indices of all that are complete. */
  public static int[] awaitSome(Request... requests) {
    return reportEnded(advance(Binding.AWAIT_SOME, requests));
  }

  /** Whether all are complete. */
  public static boolean testAll(Request... requests) {
    Request[] all = advance(Binding.TEST_ALL, requests);
    if (anyActive(all)) {
      return false;
    }
    for (Request request : all) {
      if (request.pending.isUnreported()) {
        request.pending.report();
      }
    }
    return true;
  }

  /** The index of one that is complete, if there is one. */
  public static OptionalInt testAny(Request... requests) {
    return reportFirst(advance(Binding.TEST_ANY, requests));
  }

  /** The indices of all that are complete. */
  public static int[] testSome(Request... requests) {
    return reportEnded(advance(Binding.TEST_SOME, requests));
  }

  @Override
  public String toString() {
    return getClass().getSimpleName() + (pending.isUnreported() ? "[pending]" : "[not pending]");
  }

  /** For a receive at a prompt, which must not take a later message once it is given up. */
  final Status awaitOrCancel() {
    try {
      return await();
    } finally {
      if (pending.isActive()) {
        cancel();
        pending.await();
      }
    }
  }

  private static Request[] advance(int how, Request... requests) {
    if (how <= Binding.AWAIT_SOME) {
      pollAtPrompt(how, requests);
    }
    Completions.advance(how, requests);
    return requests;
  }

  /** At a prompt, returns only when a wait would return at once. */
  private static void pollAtPrompt(int how, Request[] all) {
    if (Completions.lengthOf(all) > 0 && Completions.at(all, 0).session().isInteractive()) {
      Polling.atPrompt(
          all[0].pending.session(), () -> Optional.of(all).filter(any -> isDone(how, all)));
    }
  }

  private static boolean isDone(int how, Request[] all) {
    Completions.advance(how == Binding.AWAIT_ALL ? Binding.TEST_ALL : Binding.TEST_SOME, all);
    return !anyActive(all)
        || (how != Binding.AWAIT_ALL && Arrays.stream(all).anyMatch(Request::isNewlyComplete));
  }

  private static boolean anyActive(Request[] all) {
    for (Request request : all) {
      if (request.pending.isActive()) {
        return true;
      }
    }
    return false;
  }

  private static OptionalInt reportFirst(Request[] all) {
    for (int i = 0; i < all.length; i++) {
      if (isNewlyComplete(all[i])) {
        all[i].pending.report();
        return OptionalInt.of(i);
      }
    }
    return OptionalInt.empty();
  }

  private static int[] reportEnded(Request[] all) {
    int[] ended = IntStream.range(0, all.length).filter(i -> isNewlyComplete(all[i])).toArray();
    // A failure first, so that no success is marked as reported by a call that throws.
    Arrays.stream(ended)
        .filter(i -> all[i].pending.hasFailed())
        .forEach(i -> all[i].pending.report());
    Arrays.stream(ended).forEach(i -> all[i].pending.report());
    return ended;
  }

  private static boolean isNewlyComplete(Request request) {
    return request.pending.isUnreported() && !request.pending.isActive();
  }
}
