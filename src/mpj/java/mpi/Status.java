package mpi;

import io.github.rankgauge.compat.Receipt;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What an operation has received. */
@SuppressWarnings("SameNameButDifferent")
public class Status extends mpjdev.Status implements Freeable {
  /** A byte for each object, if it has objects. */
  private long bytes;

  private boolean cancelled;

  /** After a probe: counts the message's objects, which takes receiving it. */
  private @Nullable Supplier<Integer> objects;

  public Status() {}

  public Status(mpjdev.Status other) {
    source = other.source;
    tag = other.tag;
    index = other.index;
    count = other.count;
    numEls = other.numEls;
    countInBytes = other.countInBytes;
    bytes = countInBytes;
  }

  Status(Receipt receipt, Datatype type) {
    source =
        receipt.source() >= 0
            ? receipt.source()
            : receipt.source() == io.github.rankgauge.mpi.Comm.NO_RANK
                ? MPI.PROC_NULL
                : MPI.ANY_SOURCE;
    tag = Tags.fromBinding(receipt.tag());
    bytes = receipt.bytes();
    cancelled = receipt.wasCancelled();
    countInBytes = (int) bytes;
    numEls = (int) (bytes / type.primitive.bytes());
    count = numEls / Math.max(1, type.Size());
  }

  Status(Receipt probed, Supplier<Integer> objects) {
    this(probed, MPI.BYTE);
    this.objects = objects;
  }

  /** A probed message of so many objects has been received. */
  void noteObjects(int received) {
    if (objects != null) {
      bytes = received;
      objects = null;
    }
  }

  public int Get_count(Datatype datatype) {
    return datatype.Size() == 0 ? count : Get_elements(datatype) / datatype.Size();
  }

  public int Get_elements(Datatype datatype) {
    if (objects != null && datatype.travelsAsObject()) {
      bytes = MPIException.get(objects);
      objects = null;
    }
    return datatype.Size() == 0 ? MPI.UNDEFINED : (int) (bytes / datatype.primitive.bytes());
  }

  public boolean Test_cancelled() {
    return cancelled;
  }

  @Override
  public void free() {}
}
