package mpi;

import io.github.rankgauge.compat.FasterCollectives;
import io.github.rankgauge.mpi.InterComm;
import org.jspecify.annotations.Nullable;

/** A communicator of two groups. */
public final class Intercomm extends Comm {
  private static @Nullable Intercomm parent;

  Intercomm(@Nullable FasterCollectives made, Errhandler errors) {
    super(made, errors);
  }

  @Override
  public Intercomm dup() throws MPIException {
    return (Intercomm) super.dup();
  }

  @Override
  public Intercomm iDup() throws MPIException {
    return (Intercomm) super.iDup();
  }

  @Override
  public Intercomm dupWithInfo(Info info) throws MPIException {
    return (Intercomm) super.dupWithInfo(info);
  }

  @Override
  public Intercomm clone() {
    return (Intercomm) super.clone();
  }

  public int getRemoteSize() throws MPIException {
    return errors.get(() -> collectives().peers());
  }

  public Group getRemoteGroup() throws MPIException {
    return errors.get(() -> new Group(((InterComm) core()).remoteGroup()));
  }

  public Intracomm merge(boolean high) throws MPIException {
    return errors.get(
        () -> new Intracomm(collectives().derive(((InterComm) core()).merge(high)), errors));
  }

  public static synchronized Intercomm getParent() throws MPIException {
    if (parent == null) {
      parent =
          new Intercomm(
              MPI.mpi().parent().map(FasterCollectives::of).orElse(null), MPI.ERRORS_ARE_FATAL);
    }
    return parent;
  }

  @Override
  Comm emptyCopy() {
    return new Intercomm(null, errors);
  }
}
