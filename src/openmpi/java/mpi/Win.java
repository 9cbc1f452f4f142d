package mpi;

import io.github.rankgauge.compat.Elements;
import io.github.rankgauge.memory.Memory;
import io.github.rankgauge.mpi.ErrorClass;
import io.github.rankgauge.mpi.MpiException;
import io.github.rankgauge.mpi.Window;
import java.nio.Buffer;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A window. Sizes and displacement units count the elements of its buffer. Assertions are ignored,
 * as MPI allows.
 */
public final class Win extends WindowAccesses implements Freeable {
  public static final int WIN_NULL = 0;
  public static final int FLAVOR_PRIVATE = 0;
  public static final int FLAVOR_SHARED = 1;

  private final Attributes attributes = new Attributes();
  private final Window window;
  private final io.github.rankgauge.mpi.Group group;
  private final long address;
  private final int bytes;
  private final int unit;
  private final boolean hasNoLocks;

  public Win(Buffer base, int size, int dispUnit, Info info, Comm comm) throws MPIException {
    this(comm, info, bytesOf(comm, base, size), dispUnit * Elements.of(base).kind().bytes());
  }

  /** As in the original, the memory is MPI's, and the buffer only gives the elements' size. */
  public Win(int size, int dispUnit, Info info, Comm comm, Buffer base, int flavor)
      throws MPIException {
    this(
        comm,
        info,
        Memory.host().bytes((long) size * Elements.of(base).kind().bytes()),
        dispUnit * Elements.of(base).kind().bytes());
  }

  /**
   * This API can name no address, so the buffers that are attached to a dynamic window are out of
   * reach.
   */
  public Win(Info info, Comm comm) throws MPIException {
    this(comm, info, Memory.host().bytes(0), 1);
  }

  private Win(Comm comm, Info info, io.github.rankgauge.memory.Buffer memory, int unit)
      throws MPIException {
    this.unit = unit;
    bytes = memory.length();
    address = memory.address();
    hasNoLocks = Boolean.parseBoolean(Info.hintsOf(info).get("no_locks"));
    window = comm.errors.get(() -> comm.core().window(memory, Info.hintsOf(info)));
    group = comm.core().group();
    units = new int[group.size()];
    comm.errors.run(
        () ->
            comm.core()
                .allGather(
                    io.github.rankgauge.memory.Buffer.of(new int[] {unit}),
                    io.github.rankgauge.memory.Buffer.of(units)));
  }

  public void attach(Buffer base, int size) throws MPIException {
    Errhandler.requireDirect(base);
  }

  public void detach(Buffer base) throws MPIException {
    Errhandler.requireDirect(base);
  }

  public Group getGroup() throws MPIException {
    return new Group(group);
  }

  public void fence(int assertion) throws MPIException {
    complete(MPI.ANY_SOURCE, Window::fence);
  }

  public void start(Group group, int assertion) throws MPIException {
    synchronize(own -> own.start(ranksOf(group)));
  }

  public void complete() throws MPIException {
    complete(MPI.ANY_SOURCE, Window::complete);
  }

  public void post(Group group, int assertion) throws MPIException {
    synchronize(own -> own.post(ranksOf(group)));
  }

  public void waitFor() throws MPIException {
    synchronize(Window::await);
  }

  public boolean test() throws MPIException {
    return errors.get(window::test);
  }

  public void lock(int lockType, int rank, int assertion) throws MPIException {
    synchronize(
        own -> {
          if (hasNoLocks) {
            throw new MpiException("The window has the hint no_locks", ErrorClass.RMA_SYNC);
          } else if (lockType != MPI.LOCK_SHARED && lockType != MPI.LOCK_EXCLUSIVE) {
            throw new MpiException("There is no kind of lock " + lockType, ErrorClass.LOCKTYPE);
          } else if (rank != MPI.PROC_NULL && lockType == MPI.LOCK_SHARED) {
            own.lockShared(rank);
          } else if (rank != MPI.PROC_NULL) {
            own.lock(rank);
          }
        });
  }

  public void lockAll(int assertion) throws MPIException {
    synchronize(Window::lockAll);
  }

  public void sync() throws MPIException {
    synchronize(Window::sync);
  }

  public void unlock(int rank) throws MPIException {
    complete(rank, own -> own.unlock(rank));
  }

  public void unlockAll() throws MPIException {
    complete(MPI.ANY_SOURCE, Window::unlockAll);
  }

  public void flush(int rank) throws MPIException {
    complete(rank, own -> own.flush(rank));
  }

  public void flushAll() throws MPIException {
    complete(MPI.ANY_SOURCE, Window::flushAll);
  }

  public void flushLocal(int rank) throws MPIException {
    complete(rank, own -> own.flushLocal(rank));
  }

  public void flushLocalAll() throws MPIException {
    complete(MPI.ANY_SOURCE, Window::flushLocalAll);
  }

  public void setErrhandler(Errhandler errhandler) throws MPIException {
    errors = Objects.requireNonNull(errhandler);
  }

  public Errhandler getErrhandler() throws MPIException {
    return errors;
  }

  public void callErrhandler(int errorCode) throws MPIException {
    errors.call(errorCode);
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
                    keyval == MPI.WIN_BASE
                        ? Long.valueOf(address)
                        : keyval == MPI.WIN_SIZE || keyval == MPI.WIN_DISP_UNIT
                            ? (Object) (keyval == MPI.WIN_SIZE ? bytes : unit)
                            : attributes.get(keyval)))
        .orElse(null);
  }

  public void deleteAttr(int keyval) throws MPIException {
    errors.run(() -> attributes.delete(keyval));
  }

  @Override
  public void free() throws MPIException {
    synchronize(Window::free);
  }

  public Info getInfo() throws MPIException {
    return errors.get(() -> new Info(window.hints()));
  }

  public void setInfo(Info info) throws MPIException {
    errors.run(() -> window.setHints(Info.hintsOf(info)));
  }

  public String getName() throws MPIException {
    return errors.get(window::name);
  }

  public void setName(String name) throws MPIException {
    errors.run(() -> window.setName(name));
  }

  @Override
  Window window() {
    return window;
  }

  private int[] ranksOf(Group some) {
    io.github.rankgauge.mpi.Group members = some.members();
    return IntStream.range(0, members.size())
        .map(rank -> members.translate(rank, group).orElse(-1))
        .toArray();
  }

  /** A size beyond the buffer is harmless until an access goes there, which then throws. */
  private static io.github.rankgauge.memory.Buffer bytesOf(Comm comm, Buffer base, int size)
      throws MPIException {
    Errhandler.requireDirect(base);
    return comm.errors.get(() -> Elements.of(base).directBytes(Math.min(size, base.capacity())));
  }
}
