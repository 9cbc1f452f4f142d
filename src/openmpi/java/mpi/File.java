package mpi;

import io.github.rankgauge.mpi.ErrorClass;
import io.github.rankgauge.mpi.MpiException;
import io.github.rankgauge.mpi.MpiFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;

/** A file that the ranks of a communicator have opened together. */
public final class File extends FileTransfers {
  private static final Map<Integer, StandardOpenOption> OPTIONS =
      Map.of(
          MPI.MODE_RDONLY | MPI.MODE_RDWR,
          StandardOpenOption.READ,
          MPI.MODE_WRONLY | MPI.MODE_RDWR,
          StandardOpenOption.WRITE,
          MPI.MODE_CREATE,
          StandardOpenOption.CREATE,
          MPI.MODE_EXCL,
          StandardOpenOption.CREATE_NEW,
          MPI.MODE_DELETE_ON_CLOSE,
          StandardOpenOption.DELETE_ON_CLOSE);

  private final MpiFile file;
  private final io.github.rankgauge.mpi.Group group;
  private final int mode;

  public File(Comm comm, String filename, int amode) throws MPIException {
    this(comm, filename, amode, MPI.INFO_NULL);
  }

  public File(Comm comm, String filename, int amode, Info info) throws MPIException {
    mode = amode;
    file =
        errors.get(
            () -> comm.core().openFile(Path.of(filename), Info.hintsOf(info), optionsOf(amode)));
    group = comm.core().group();
    if ((amode & MPI.MODE_APPEND) != 0) {
      seek(0, MPI.SEEK_END);
      seekShared(0, MPI.SEEK_END);
    }
  }

  public void close() throws MPIException {
    errors.run(file::close);
  }

  public static void delete(String filename) throws MPIException {
    delete(filename, MPI.INFO_NULL);
  }

  public static void delete(String filename, Info info) throws MPIException {
    try {
      Files.delete(Path.of(filename));
    } catch (IOException failure) {
      int code = failure instanceof NoSuchFileException ? MPI.ERR_NO_SUCH_FILE : MPI.ERR_ACCESS;
      throw new MPIException(code, code, "The file cannot be deleted: " + failure);
    }
  }

  public void setSize(long size) throws MPIException {
    errors.run(() -> file.setSize(size));
  }

  public void preallocate(long size) throws MPIException {
    errors.run(() -> file.preallocate(size));
  }

  public long getSize() throws MPIException {
    return errors.get(file::size);
  }

  public Group getGroup() throws MPIException {
    return new Group(group);
  }

  public int getAMode() throws MPIException {
    return mode;
  }

  public void setInfo(Info info) throws MPIException {
    errors.run(() -> file.setHints(Info.hintsOf(info)));
  }

  public Info getInfo() throws MPIException {
    return errors.get(() -> new Info(file.hints()));
  }

  public void setView(long disp, Datatype etype, Datatype filetype, String datarep)
      throws MPIException {
    errors.run(
        () -> {
          if (!datarep.equalsIgnoreCase("native") && !datarep.equalsIgnoreCase("internal")) {
            throw new MpiException(
                "There is no data representation " + datarep, ErrorClass.UNSUPPORTED_DATAREP);
          }
          long start =
              disp == MPI.DISPLACEMENT_CURRENT ? file.byteOffset(file.sharedPosition()) : disp;
          file.setView(start + filetype.shape().first(), filetype.shape().bytePattern());
          elementBytes = Math.max(1, etype.shape().size());
          view = new FileView(disp, etype, filetype, datarep);
        });
  }

  public void setView(long disp, Datatype etype, Datatype filetype, String datarep, Info info)
      throws MPIException {
    setView(disp, etype, filetype, datarep);
    setInfo(info);
  }

  public FileView getView() {
    return view;
  }

  public void seek(long offset, int whence) throws MPIException {
    errors.run(() -> file.seek(origin(whence, file::position) + offset * elementBytes));
  }

  public long getPosition() throws MPIException {
    return errors.get(file::position) / elementBytes;
  }

  public long getByteOffset(long offset) throws MPIException {
    return errors.get(() -> file.byteOffset(offset * elementBytes));
  }

  public void seekShared(long offset, int whence) throws MPIException {
    errors.run(() -> file.seekShared(origin(whence, file::sharedPosition) + offset * elementBytes));
  }

  public long getPositionShared() throws MPIException {
    return errors.get(file::sharedPosition) / elementBytes;
  }

  public int getTypeExtent(Datatype type) throws MPIException {
    return type.getExtent();
  }

  public void setAtomicity(boolean atomicity) throws MPIException {
    errors.run(() -> file.setAtomic(atomicity));
  }

  public boolean getAtomicity() throws MPIException {
    return errors.get(file::isAtomic);
  }

  public void sync() throws MPIException {
    errors.run(file::sync);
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

  @Override
  MpiFile file() {
    return file;
  }

  private long origin(int whence, Supplier<Long> current) {
    return switch (whence) {
      case MPI.SEEK_SET -> 0;
      case MPI.SEEK_CUR -> current.get();
      case MPI.SEEK_END -> file.endPosition();
      default -> throw new MpiException("There is no origin " + whence, ErrorClass.ARG);
    };
  }

  private static StandardOpenOption[] optionsOf(int mode) {
    if (Integer.bitCount(mode & (MPI.MODE_RDONLY | MPI.MODE_WRONLY | MPI.MODE_RDWR)) != 1
        || ((mode & MPI.MODE_RDONLY) != 0 && (mode & (MPI.MODE_CREATE | MPI.MODE_EXCL)) != 0)) {
      throw new MpiException("A file cannot have the mode " + mode, ErrorClass.AMODE);
    }
    return OPTIONS.entrySet().stream()
        .filter(option -> (mode & option.getKey()) != 0)
        .map(Map.Entry::getValue)
        .toArray(StandardOpenOption[]::new);
  }
}
