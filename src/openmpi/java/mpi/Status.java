package mpi;

import io.github.rankgauge.compat.Receipt;

/** What an operation has received. */
public final class Status {
  private final int source;
  private final int tag;
  private final int index;
  private long bytes;
  private boolean cancelled;

  Status(Receipt receipt) {
    this(receipt, 0);
  }

  Status(Receipt receipt, int index) {
    source = receipt.source();
    tag = receipt.tag();
    bytes = receipt.bytes();
    cancelled = receipt.wasCancelled();
    this.index = index;
  }

  public int getCount(Datatype datatype) throws MPIException {
    long each = MPI.get(datatype::shape).size();
    return each == 0 ? 0 : bytes % each != 0 ? MPI.UNDEFINED : narrow(bytes / each);
  }

  public boolean isCancelled() throws MPIException {
    return cancelled;
  }

  public int getElements(Datatype datatype) throws MPIException {
    return narrow(getElementsX(datatype).getCount());
  }

  public Count getElementsX(Datatype datatype) throws MPIException {
    long elements = MPI.get(datatype::shape).elementsIn(bytes);
    return new Count(elements < 0 ? MPI.UNDEFINED : elements);
  }

  public void setElements(Datatype datatype, int count) throws MPIException {
    setElementsX(datatype, new Count(count));
  }

  public void setElementsX(Datatype datatype, Count count) throws MPIException {
    bytes = MPI.get(datatype::shape).bytesOfElements(count.getCount());
  }

  public void setCancelled(boolean flag) throws MPIException {
    cancelled = flag;
  }

  public int getSource() {
    return source;
  }

  public int getTag() {
    return tag;
  }

  public int getError() {
    return MPI.SUCCESS;
  }

  public int getIndex() {
    return index;
  }

  private static int narrow(long count) {
    return count > Integer.MAX_VALUE ? MPI.UNDEFINED : (int) count;
  }
}
