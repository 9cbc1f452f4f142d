package mpi;

import io.github.rankgauge.compat.Transfer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An operation that has begun. It becomes null once its end has been reported. */
public class Request {
  @Nullable Transfer transfer;
  Datatype type = MPI.BYTE;

  Request() {}

  Request(Transfer transfer, Datatype type) {
    this.transfer = transfer;
    this.type = type;
  }

  public Status Wait() {
    Transfer ending = transfer;
    transfer = null;
    return ending == null ? MPI.EMPTY_STATUS : new Status(MPIException.get(ending::await), type);
  }

  public @Nullable Status Test() {
    return transfer == null || MPIException.get(transfer::test) ? Wait() : null;
  }

  public boolean Is_null() {
    return transfer == null;
  }

  public void Cancel() {
    if (transfer != null) {
      MPIException.run(transfer::cancel);
    }
  }

  /** Programs call it to free the object, which the collector does. */
  @Override
  @SuppressWarnings({"deprecation", "removal", "Finalize"})
  public void finalize() {}

  public static Status[] Waitall(Request[] requests) {
    MPIException.run(() -> Transfer.awaitAll(transfersOf(requests)));
    return Arrays.stream(requests)
        .map(request -> request == null ? null : request.Wait())
        .toArray(Status[]::new);
  }

  public static Status @Nullable [] Testall(Request[] requests) {
    return MPIException.get(() -> Transfer.testAll(transfersOf(requests)))
        ? Waitall(requests)
        : null;
  }

  public static Status Waitany(Request[] requests) {
    Status[] ended = some(requests, true, 1);
    Status none = new Status(MPI.EMPTY_STATUS);
    none.index = MPI.UNDEFINED;
    return ended.length == 0 ? none : ended[0];
  }

  public static @Nullable Status Testany(Request[] requests) {
    Status[] ended = some(requests, false, 1);
    return ended.length == 0 ? null : ended[0];
  }

  public static Status[] Waitsome(Request[] requests) {
    return some(requests, true, requests.length);
  }

  public static Status[] Testsome(Request[] requests) {
    return some(requests, false, requests.length);
  }

  private static Status[] some(Request[] requests, boolean waits, int most) {
    return Arrays.stream(MPIException.get(() -> Transfer.some(transfersOf(requests), waits)))
        .limit(most)
        .mapToObj(
            index -> {
              Status status = requests[index].Wait();
              status.index = index;
              return status;
            })
        .toArray(Status[]::new);
  }

  private static List<@Nullable Transfer> transfersOf(Request[] requests) {
    List<@Nullable Transfer> transfers = new ArrayList<>(requests.length);
    for (Request request : requests) {
      transfers.add(request == null ? null : request.transfer);
    }
    return transfers;
  }
}
