package io.github.rankgauge.compat;

import io.github.rankgauge.mpi.Comm;
import io.github.rankgauge.mpi.Request;
import io.github.rankgauge.mpi.Status;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A request, and what remains to be done once it has ended. */
public final class Transfer {
  private final @Nullable Request request;
  private final Function<Status, Receipt> ending;
  private final boolean receives;
  private @Nullable Receipt receipt;

  private Transfer(@Nullable Request request, Function<Status, Receipt> ending, boolean receives) {
    this.request = request;
    this.ending = ending;
    this.receives = receives;
  }

  /** One that has ended already. */
  public static Transfer ended(Receipt receipt) {
    Transfer ended = new Transfer(null, any -> receipt, false);
    ended.receipt = receipt;
    return ended;
  }

  /** One that cannot be cancelled. */
  public static Transfer of(Request request, Function<Status, Receipt> ending) {
    return new Transfer(request, ending, false);
  }

  /** One with nothing to report. */
  public static Transfer of(Request request, Runnable afterwards) {
    return of(
        request,
        any -> {
          afterwards.run();
          return Receipt.EMPTY;
        });
  }

  /** A receive. */
  public static Transfer receiving(Request request, Function<Status, Receipt> ending) {
    return new Transfer(request, ending, true);
  }

  /** Waits until it has ended. */
  public Receipt await() {
    return receipt != null ? receipt : end(Objects.requireNonNull(request).await());
  }

  /** Whether it has ended. */
  public boolean test() {
    return receipt != null || Objects.requireNonNull(request).test().map(this::end).isPresent();
  }

  /** Whether it ends within so long. */
  public boolean endsWithin(Duration limit) {
    return receipt != null
        || Objects.requireNonNull(request).await(limit).map(this::end).isPresent();
  }

  /** As in MPI, a send goes on. */
  public void cancel() {
    if (receives && receipt == null && request != null) {
      request.cancel();
    }
  }

  /** Waits for all that are not null, in one call of MPI's. */
  public static void awaitAll(List<@Nullable Transfer> all) {
    Request.awaitAll(requestsAt(all, indicesOf(all, false)));
  }

  /** Whether all that are not null have ended. */
  public static boolean testAll(List<@Nullable Transfer> all) {
    return Request.testAll(requestsAt(all, indicesOf(all, false)));
  }

  /** The indices of those that have ended, after a wait for at least one if that is asked for. */
  public static int[] some(List<@Nullable Transfer> all, boolean waits) {
    int[] pending = indicesOf(all, false);
    Request[] requests = requestsAt(all, pending);
    boolean hasEnded = indicesOf(all, true).length > 0;
    for (int index :
        waits && !hasEnded ? Request.awaitSome(requests) : Request.testSome(requests)) {
      Objects.requireNonNull(all.get(pending[index])).await();
    }
    return indicesOf(all, true);
  }

  boolean receives() {
    return receives;
  }

  private static int[] indicesOf(List<@Nullable Transfer> all, boolean ended) {
    return IntStream.range(0, all.size())
        .filter(
            index -> {
              Transfer transfer = all.get(index);
              return transfer != null && (transfer.receipt != null) == ended;
            })
        .toArray();
  }

  private static Request[] requestsAt(List<@Nullable Transfer> all, int[] indices) {
    Request[] requests = new Request[indices.length];
    Arrays.setAll(requests, i -> Objects.requireNonNull(all.get(indices[i])).request);
    return requests;
  }

  private Receipt end(Status status) {
    receipt =
        request != null && request.wasCancelled()
            ? new Receipt(Comm.ANY_SOURCE, Comm.ANY_TAG, 0, true)
            : ending.apply(status);
    return receipt;
  }
}
