package mpi;

import io.github.rankgauge.compat.FasterCollectives;
import io.github.rankgauge.compat.Groups;
import io.github.rankgauge.compat.Transfer;
import io.github.rankgauge.mpi.ErrorClass;
import io.github.rankgauge.mpi.InterComm;
import io.github.rankgauge.mpi.Mpi;
import io.github.rankgauge.mpi.MpiException;
import io.github.rankgauge.mpi.ValueRequest;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A communicator. */
public class Comm extends Reductions implements Freeable, Cloneable {
  public static final int TYPE_SHARED = 0;

  private final Attributes attributes = new Attributes();

  /** Of the {@link #iDup} that has made this. */
  private @Nullable Request request;

  private @Nullable Transfer making;

  Comm(@Nullable FasterCollectives made, Errhandler errors) {
    super(errors);
    open(made);
  }

  public Comm dup() throws MPIException {
    Comm copy = emptyCopy();
    errors.run(() -> copy.open(collectives().derive(core().duplicate())));
    attributes.copyTo(copy.attributes);
    return copy;
  }

  public Comm iDup() throws MPIException {
    Comm copy = emptyCopy();
    copy.request =
        start(
            () -> {
              FasterCollectives original = collectives();
              ValueRequest<io.github.rankgauge.mpi.Comm> starting = core().startDuplicate();
              copy.making =
                  Transfer.of(starting, () -> copy.open(original.derive(starting.value())));
              return copy.making;
            });
    attributes.copyTo(copy.attributes);
    return copy;
  }

  public Comm dupWithInfo(Info info) throws MPIException {
    Comm copy = dup();
    copy.setInfo(info);
    return copy;
  }

  @Override
  public Comm clone() {
    try {
      return dup();
    } catch (MPIException failure) {
      throw new IllegalStateException(failure.getMessage(), failure);
    }
  }

  public final @Nullable Request getRequest() {
    return request;
  }

  public final int getSize() throws MPIException {
    return errors.get(() -> core().size());
  }

  public final int getRank() throws MPIException {
    return errors.get(() -> core().rank());
  }

  public static int compare(Comm comm1, Comm comm2) throws MPIException {
    return comm1.errors.get(() -> Groups.compare(comm1.core(), comm2.core()).ordinal());
  }

  @Override
  @SuppressWarnings("ReferenceEquality")
  public final void free() throws MPIException {
    errors.run(
        () -> {
          if (this == MPI.COMM_WORLD || this == MPI.COMM_SELF) {
            throw new MpiException("A predefined communicator cannot be freed", ErrorClass.COMM);
          }
          collectives().close();
        });
    forget();
  }

  public final boolean isNull() {
    return !isOpen() && making == null;
  }

  public final void setInfo(Info info) throws MPIException {
    errors.run(() -> core().setHints(Info.hintsOf(info)));
  }

  public final Info getInfo() throws MPIException {
    return errors.get(() -> new Info(core().hints()));
  }

  public final void disconnect() throws MPIException {
    errors.run(
        () -> {
          if (core() instanceof InterComm inter) {
            inter.disconnect();
          } else {
            core().barrier();
            collectives().close();
          }
        });
    forget();
  }

  public final Group getGroup() throws MPIException {
    return errors.get(() -> new Group(core().group()));
  }

  public final boolean isInter() throws MPIException {
    return errors.get(() -> collectives().isInter());
  }

  /** This communicator is the bridge between the two leaders. */
  public final Intercomm createIntercomm(Comm localComm, int localLeader, int remoteLeader, int tag)
      throws MPIException {
    return localComm.link(
        () -> localComm.core().interComm(localLeader, isOpen() ? core() : null, remoteLeader, tag));
  }

  public static int createKeyval() throws MPIException {
    return Attributes.createKey();
  }

  public static void freeKeyval(int keyval) throws MPIException {
    Attributes.freeKey(keyval);
  }

  public void setAttr(int keyval, Object value) throws MPIException {
    errors.run(() -> attributes.set(keyval, value));
  }

  public @Nullable Object getAttr(int keyval) throws MPIException {
    return errors
        .get(
            () ->
                Optional.ofNullable(
                    keyval >= 0 && keyval < MPI.WIN_BASE
                        ? predefined(keyval)
                        : attributes.get(keyval)))
        .orElse(null);
  }

  public void deleteAttr(int keyval) throws MPIException {
    errors.run(() -> attributes.delete(keyval));
  }

  public final int getTopology() throws MPIException {
    errors.run(this::core);
    return topology();
  }

  public final void abort(int errorcode) throws MPIException {
    MPI.mpi().abort(errorcode);
  }

  public final void setErrhandler(Errhandler errhandler) throws MPIException {
    errors = Objects.requireNonNull(errhandler);
  }

  public final Errhandler getErrhandler() throws MPIException {
    return errors;
  }

  public void callErrhandler(int errorCode) throws MPIException {
    errors.call(errorCode);
  }

  public final void setName(String name) throws MPIException {
    errors.run(
        () -> core().setName(name.substring(0, Math.min(name.length(), MPI.MAX_OBJECT_NAME - 1))));
  }

  public final String getName() throws MPIException {
    return errors.get(() -> core().name());
  }

  @Override
  final FasterCollectives collectives() {
    if (making != null && !isOpen()) {
      making.await();
    }
    return super.collectives();
  }

  /** A null communicator of this kind and topology. */
  Comm emptyCopy() {
    return new Comm(null, errors);
  }

  int topology() {
    return MPI.UNDEFINED;
  }

  final Intercomm link(Errhandler.Call<InterComm> make) throws MPIException {
    return errors.get(() -> new Intercomm(collectives().derive(make.make()), errors));
  }

  private void forget() {
    making = null;
    open(null);
  }

  private static @Nullable Object predefined(int key) {
    Mpi mpi = Mpi.current();
    return switch (key) {
      case MPI.TAG_UB -> mpi.largestTag();
      case MPI.HOST -> MPI.PROC_NULL;
      case MPI.IO -> MPI.ANY_SOURCE;
      case MPI.WTIME_IS_GLOBAL -> false;
      case MPI.LASTUSEDCODE -> MPI.ERR_LASTCODE;
      default ->
          (key == MPI.APPNUM ? mpi.applicationNumber() : mpi.universeSize())
              .stream().boxed().findAny().orElse(null);
    };
  }
}
