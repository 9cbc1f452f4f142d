package io.github.rankgauge.mpi;

import io.github.rankgauge.memory.Datatype;
import io.github.rankgauge.memory.internal.Primitive;
import io.github.rankgauge.memory.internal.TypeHolder;
import io.github.rankgauge.mpi.internal.Call;
import io.github.rankgauge.mpi.internal.Communicator;
import io.github.rankgauge.mpi.internal.Texts;
import io.github.rankgauge.natives.Binding;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/**
 * A file that the ranks of a communicator have opened together. Positions count the elements of
 * this rank's view, which at first is all of the file's bytes. Data has the machine's byte order.
 *
 * <p>It is not {@link AutoCloseable}, for the reason that a {@link Window} is not. A file that is
 * still open is closed when MPI ends.
 */
public final class MpiFile extends FileTransfers {
  /** Open MPI up to 5.0.9 adds an ending to the path in a buffer of 256 bytes, unchecked. */
  private static final int LONGEST_PATH = 230;

  private final Path path;

  private MpiFile(Communicator comm, long file, int mode, Path path) {
    super(comm.session(), file, mode);
    this.path = path;
  }

  static MpiFile open(
      Communicator comm, Path path, Map<String, String> hints, List<StandardOpenOption> options) {
    // Open MPI 4 fails on a name of one character.
    String name = (path.toString().length() == 1 ? "./" : "") + path;
    byte[] texts = new Texts(comm.session()).add(name).add(hints).bytes();
    boolean empties = options.contains(StandardOpenOption.TRUNCATE_EXISTING);
    MpiFile file;
    try (Call call = comm.call()) {
      int mode = modeOf(call, options);
      checkOnAllRanks(comm, call, path, mode, empties);
      String note =
          path.toString().contains(":") ? " (to MPI, a colon ends the name of a file system)" : "";
      call.check(Binding.openFile(comm.handle(), mode, texts, call.out()), path + note);
      file = new MpiFile(comm, call.word(0), mode, path);
    }
    if (empties) {
      file.setSize(0);
      // Otherwise a rank could write before the slowest has emptied the file.
      try (Call call = comm.call()) {
        comm.share(0);
      }
    }
    return file;
  }

  /**
   * Lets this rank see only the elements that a pattern picks, repeated from a byte on. They must
   * follow each other in the file. It sets both positions to 0. Collective.
   */
  public void setView(long startByte, Datatype pattern) {
    FileView wanted = new FileView(startByte, TypeHolder.typeOf(pattern));
    handle.useAlone(
        call -> {
          wanted.check(call);
          call.check(
              Binding.setView(
                  startByte,
                  call.typeOf(Primitive.BYTE),
                  call.typeForFile(wanted.patternForMpi()),
                  handle.value));
          view = wanted;
        });
  }

  /** The file's size in bytes. */
  public long size() {
    return handle.use(call -> control(call, Binding.GET_SIZE, 0));
  }

  /**
   * Cuts or extends the file to so many bytes. Collective. Like a write, it does not wait for the
   * other ranks' reads.
   */
  public void setSize(long bytes) {
    resize(Binding.SET_SIZE, bytes);
  }

  /** Reserves room on the disk for the first so many bytes. Collective. */
  public void preallocate(long bytes) {
    requireMode(Binding.READS);
    resize(Binding.PREALLOCATE, bytes);
  }

  /** Writes this rank's data through to the disk, and lets it see the others'. Collective. */
  public void sync() {
    requireMode(Binding.WRITES);
    handle.useAlone(call -> control(call, Binding.SYNC_FILE, 0));
  }

  /** Whether each access is atomic. */
  public boolean isAtomic() {
    return handle.use(call -> control(call, Binding.GET_ATOMIC, 0)) != 0;
  }

  /** Makes accesses atomic, and visible to all ranks at once, or no longer so. Collective. */
  public void setAtomic(boolean atomic) {
    handle.run(call -> control(call, Binding.SET_ATOMIC, atomic ? 1 : 0));
  }

  /** This rank's position. */
  public long position() {
    return handle.use(call -> view.elementsOf(control(call, Binding.GET_POSITION, 0)));
  }

  /** The position after the view's last element in the file. */
  public long endPosition() {
    return handle.use(
        call -> view.elementsOf(view.bytesWithin(control(call, Binding.GET_SIZE, 0))));
  }

  /** Sets this rank's position. */
  public void seek(long position) {
    handle.run(call -> control(call, Binding.SEEK, view.bytesOf(call, position)));
  }

  /** The position that all ranks share. They must have the same view. */
  public long sharedPosition() {
    return handle.use(call -> view.elementsOf(control(call, Binding.GET_SHARED_POSITION, 0)));
  }

  /** Sets the shared position. Collective. */
  public void seekShared(long position) {
    handle.run(call -> control(call, Binding.SEEK_SHARED, view.bytesOf(call, position)));
  }

  /** The byte of the file at which a position lies. */
  public long byteOffset(long position) {
    return handle.use(call -> control(call, Binding.GET_BYTE_OFFSET, view.bytesOf(call, position)));
  }

  /** The hints that MPI uses. */
  public Map<String, String> hints() {
    return handle.hints();
  }

  /** Gives hints, which MPI may ignore. Collective. */
  public void setHints(Map<String, String> hints) {
    handle.setHints(hints);
  }

  /** Closes the file. Collective; a second time does nothing. */
  public void close() {
    if (handle.isOpen() && !session.hasEnded()) {
      handle.useAlone(
          call -> {
            handle.markFreed();
            call.check(Binding.closeFile(handle.value), path.toString());
          });
    }
  }

  @Override
  public String toString() {
    return "MpiFile[" + path + (handle.isOpen() ? "]" : ", closed]");
  }

  private void resize(int how, long bytes) {
    requireMode(Binding.WRITES);
    handle.useAlone(call -> control(call, how, FileView.WHOLE.bytesOf(call, bytes)));
  }

  /** On these the libraries crash, hang, read nothing, or give the ranks different errors. */
  private static void checkOnAllRanks(
      Communicator comm, Call call, Path path, int mode, boolean empties) {
    if (comm.onAnyRank(call, isTooLong(comm, path))) {
      throw call.refusal(
          "Open MPI takes paths of at most "
              + LONGEST_PATH
              + " bytes. Give a relative path, or a symbolic link to the folder.");
    } else if (differs(comm, 2L * mode + (empties ? 1 : 0))) {
      throw call.refusal("the ranks' options differ");
    } else if (differs(comm, path.toString().hashCode())
        && differs(comm, path.toAbsolutePath().normalize().toString().hashCode())) {
      throw call.refusal(
          "the ranks' paths differ. For a file of its own, a rank opens it on mpi.self().");
    } else if (comm.onAnyRank(call, comm.rank() == 0 && Files.isDirectory(path))) {
      throw new MpiException(comm.session().explain(path + " is a directory"), ErrorClass.BAD_FILE);
    } else if ((mode & Binding.CREATES_NEW) != 0
        && comm.onAnyRank(call, comm.rank() == 0 && Files.exists(path))) {
      throw new MpiException(
          comm.session().explain(path + " exists already"), ErrorClass.FILE_EXISTS);
    }
  }

  private static boolean differs(Communicator comm, long own) {
    return Arrays.stream(comm.share(own)).anyMatch(other -> other != own);
  }

  private static boolean isTooLong(Communicator comm, Path path) {
    return comm.session().isOpenMpi()
        && path.toString().getBytes(StandardCharsets.UTF_8).length > LONGEST_PATH;
  }

  private static int modeOf(Call call, List<StandardOpenOption> options) {
    int mode = 0;
    for (StandardOpenOption option : options) {
      mode |=
          switch (option) {
            case READ -> Binding.READS;
            case WRITE -> Binding.WRITES;
            case APPEND -> Binding.WRITES | Binding.APPENDS;
            case CREATE -> Binding.CREATES;
            case CREATE_NEW -> Binding.CREATES_NEW;
            case DELETE_ON_CLOSE -> Binding.DELETES;
            case SPARSE, TRUNCATE_EXISTING -> 0;
            case SYNC, DSYNC ->
                throw call.refusal("MPI has no option " + option + ". Call sync().");
          };
    }
    boolean empties = options.contains(StandardOpenOption.TRUNCATE_EXISTING);
    if ((mode & Binding.WRITES) == 0
        && (empties || (mode & (Binding.CREATES | Binding.CREATES_NEW)) != 0)) {
      throw call.refusal("making or emptying a file needs WRITE");
    } else if (empties && (mode & Binding.APPENDS) != 0) {
      throw call.refusal("APPEND and TRUNCATE_EXISTING exclude each other");
    }
    return (mode & Binding.WRITES) == 0 ? mode | Binding.READS : mode;
  }
}
