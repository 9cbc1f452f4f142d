package mpi;

import io.github.rankgauge.compat.FasterCollectives;
import io.github.rankgauge.mpi.InterComm;

/** A communicator of two groups. */
public class Intercomm extends Comm {
  Intercomm(FasterCollectives made) {
    super(made);
  }

  public int Remote_size() {
    return collectives().peers();
  }

  public Group Remote_group() {
    return MPIException.get(() -> new Group(((InterComm) core()).remoteGroup()));
  }

  public Intracomm Merge(boolean high) {
    return MPIException.get(
        () -> new Intracomm(collectives().derive(((InterComm) core()).merge(high))));
  }

  @Override
  public Object clone() {
    return new Intercomm(duplicate());
  }
}
