package mpi;

import io.github.rankgauge.compat.Operand;
import io.github.rankgauge.compat.Receipt;
import io.github.rankgauge.compat.Transfer;
import io.github.rankgauge.mpi.ErrorClass;
import io.github.rankgauge.mpi.MpiException;
import java.nio.Buffer;
import org.jspecify.annotations.Nullable;

/** A message that a matched probe has set aside. */
public final class Message {
  private io.github.rankgauge.mpi.@Nullable Message matched;
  private Errhandler errors = MPI.ERRORS_ARE_FATAL;

  public Message() {}

  public boolean isNull() {
    return matched == null;
  }

  public boolean isNoProc() {
    return matched != null && matched.envelope().source() == MPI.PROC_NULL;
  }

  public Status mProbe(int source, int tag, Comm comm) throws MPIException {
    errors = comm.errors;
    matched = errors.get(() -> comm.core().matchedProbe(comm.source(source), comm.tagOrAny(tag)));
    return new Status(Receipt.of(matched.envelope()));
  }

  public @Nullable Status imProbe(int source, int tag, Comm comm) throws MPIException {
    errors = comm.errors;
    matched =
        errors
            .get(() -> comm.core().tryMatchedProbe(comm.source(source), comm.tagOrAny(tag)))
            .orElse(null);
    return matched == null ? null : new Status(Receipt.of(matched.envelope()));
  }

  public Status mRecv(Object buf, int count, Datatype type) throws MPIException {
    return errors.get(
        () -> {
          Operand filled = Operand.of(type.in(buf, count));
          return new Status(Receipt.after(take().receive(filled.buffer()), filled));
        });
  }

  public Request imRecv(Buffer buf, int count, Datatype type) throws MPIException {
    Errhandler.requireDirect(buf);
    return errors.get(
        () -> {
          Operand filled = Operand.of(type.in(buf, count));
          return new Request(
              Transfer.of(
                  take().startReceive(filled.buffer()), status -> Receipt.after(status, filled)),
              errors);
        });
  }

  private io.github.rankgauge.mpi.Message take() {
    io.github.rankgauge.mpi.Message taken = matched;
    if (taken == null) {
      throw new MpiException("The message is null", ErrorClass.REQUEST);
    }
    matched = null;
    return taken;
  }
}
