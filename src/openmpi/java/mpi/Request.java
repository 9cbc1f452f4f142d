package mpi;

import io.github.rankgauge.compat.Receipt;
import io.github.rankgauge.compat.Transfer;
import io.github.rankgauge.mpi.ErrorClass;
import io.github.rankgauge.mpi.MpiException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An operation that has begun. It becomes null once its end has been reported. */
public class Request implements Freeable {
  final Errhandler errors;
  @Nullable Transfer transfer;

  Request(@Nullable Transfer transfer, Errhandler errors) {
    this.transfer = transfer;
    this.errors = errors;
  }

  @Override
  public void free() throws MPIException {
    Transfer pending = transfer;
    transfer = null;
    if (pending != null) {
      errors.run(() -> MPI.FREED.add(pending));
    }
  }

  public final void cancel() throws MPIException {
    errors.run(
        () -> {
          if (isNull()) {
            throw new MpiException("The request is null", ErrorClass.REQUEST);
          } else if (transfer != null) {
            transfer.cancel();
          }
        });
  }

  public final boolean isNull() {
    return transfer == null && !isPrepared();
  }

  public final Status waitStatus() throws MPIException {
    return new Status(errors.get(this::end));
  }

  public final void waitFor() throws MPIException {
    errors.run(this::end);
  }

  public final @Nullable Status testStatus() throws MPIException {
    return hasEnded() ? waitStatus() : null;
  }

  public final @Nullable Status getStatus() throws MPIException {
    return hasEnded() ? new Status(transfer == null ? Receipt.EMPTY : transfer.await()) : null;
  }

  public final boolean test() throws MPIException {
    return testStatus() != null;
  }

  public static Status waitAnyStatus(Request[] requests) throws MPIException {
    return Objects.requireNonNull(any(requests, true));
  }

  public static int waitAny(Request[] requests) throws MPIException {
    return waitAnyStatus(requests).getIndex();
  }

  public static @Nullable Status testAnyStatus(Request[] requests) throws MPIException {
    return any(requests, false);
  }

  public static int testAny(Request[] requests) throws MPIException {
    Status status = testAnyStatus(requests);
    return status == null ? MPI.UNDEFINED : status.getIndex();
  }

  public static Status[] waitAllStatus(Request[] requests) throws MPIException {
    return errorsOf(requests)
        .get(
            () -> {
              awaitAll(requests);
              return Arrays.stream(requests)
                  .map(request -> new Status(request.end()))
                  .toArray(Status[]::new);
            });
  }

  public static void waitAll(Request[] requests) throws MPIException {
    errorsOf(requests)
        .run(
            () -> {
              awaitAll(requests);
              for (Request request : requests) {
                request.end();
              }
            });
  }

  public static Status @Nullable [] testAllStatus(Request[] requests) throws MPIException {
    return errorsOf(requests).get(() -> Transfer.testAll(transfersOf(requests)))
        ? waitAllStatus(requests)
        : null;
  }

  public static boolean testAll(Request[] requests) throws MPIException {
    return testAllStatus(requests) != null;
  }

  public static Status @Nullable [] waitSomeStatus(Request[] requests) throws MPIException {
    return some(requests, true);
  }

  public static int @Nullable [] waitSome(Request[] requests) throws MPIException {
    return indicesOf(some(requests, true));
  }

  public static Status @Nullable [] testSomeStatus(Request[] requests) throws MPIException {
    return some(requests, false);
  }

  public static int @Nullable [] testSome(Request[] requests) throws MPIException {
    return indicesOf(some(requests, false));
  }

  /** Whether it is persistent, and not freed. */
  boolean isPrepared() {
    return false;
  }

  /** Throws if its end cannot be awaited yet. */
  void requireEndable() {}

  private boolean hasEnded() throws MPIException {
    return errors.get(() -> transfer == null || transfer.test());
  }

  private Receipt end() {
    requireEndable();
    Transfer ending = transfer;
    transfer = null;
    Receipt receipt = ending == null ? Receipt.EMPTY : ending.await();
    MPI.FREED.deliver();
    return receipt;
  }

  private static @Nullable Status any(Request[] requests, boolean waits) throws MPIException {
    Errhandler errors = errorsOf(requests);
    int[] ended = errors.get(() -> Transfer.some(transfersOf(requests), waits));
    if (ended.length > 0) {
      return new Status(requests[ended[0]].end(), ended[0]);
    }
    return isAnyActive(requests) ? null : new Status(Receipt.EMPTY, MPI.UNDEFINED);
  }

  private static Status @Nullable [] some(Request[] requests, boolean waits) throws MPIException {
    if (!isAnyActive(requests)) {
      return null;
    }
    return errorsOf(requests)
        .get(
            () ->
                Arrays.stream(Transfer.some(transfersOf(requests), waits))
                    .mapToObj(index -> new Status(requests[index].end(), index))
                    .toArray(Status[]::new));
  }

  private static void awaitAll(Request[] requests) {
    try {
      Transfer.awaitAll(transfersOf(requests));
    } catch (MpiException ofOne) {
      throw new MpiException(String.valueOf(ofOne.getMessage()), ErrorClass.IN_STATUS);
    }
  }

  private static boolean isAnyActive(Request[] requests) {
    return Arrays.stream(requests).anyMatch(request -> request.transfer != null);
  }

  private static int @Nullable [] indicesOf(Status @Nullable [] statuses) {
    return statuses == null ? null : Arrays.stream(statuses).mapToInt(Status::getIndex).toArray();
  }

  private static List<@Nullable Transfer> transfersOf(Request[] requests) {
    List<@Nullable Transfer> transfers = new ArrayList<>(requests.length);
    for (Request request : requests) {
      transfers.add(request.transfer);
    }
    return transfers;
  }

  private static Errhandler errorsOf(Request[] requests) {
    for (Request request : requests) {
      if (request.transfer != null) {
        return request.errors;
      }
    }
    return MPI.COMM_WORLD.errors;
  }
}
