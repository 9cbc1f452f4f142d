package mpi;

import io.github.rankgauge.compat.Operand;
import io.github.rankgauge.compat.Receipt;
import io.github.rankgauge.compat.Transfer;
import io.github.rankgauge.mpi.ErrorClass;
import io.github.rankgauge.mpi.MpiException;
import io.github.rankgauge.mpi.MpiFile;
import java.nio.Buffer;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The part of {@link File} that reads and writes. The binding's view counts bytes, and this one's
 * elements.
 */
abstract class FileTransfers {
  Errhandler errors = MPI.ERRORS_RETURN;
  FileView view = new FileView(0, MPI.BYTE, MPI.BYTE, "native");
  long elementBytes = 1;

  /** A split collective is carried out when it begins, as the standard allows. */
  private @Nullable Status begun;

  abstract MpiFile file();

  public Status read(Object buf, int count, Datatype type) throws MPIException {
    return reading(buf, count, type, data -> file().read(data));
  }

  public Request iRead(Buffer buf, int count, Datatype type) throws MPIException {
    return start(true, buf, count, type, data -> file().startRead(data));
  }

  public Status readAt(long offset, Object buf, int count, Datatype type) throws MPIException {
    return reading(buf, count, type, data -> file().readAt(data, offset * elementBytes));
  }

  public Request iReadAt(long offset, Buffer buf, int count, Datatype type) throws MPIException {
    return start(true, buf, count, type, data -> file().startReadAt(data, offset * elementBytes));
  }

  public Status readAll(Object buf, int count, Datatype type) throws MPIException {
    return reading(buf, count, type, data -> file().readAll(data));
  }

  public Request iReadAll(Buffer buf, int count, Datatype type) throws MPIException {
    return start(true, buf, count, type, data -> file().startReadAll(data));
  }

  public void readAllBegin(Object buf, int count, Datatype type) throws MPIException {
    begun = readAll(buf, count, type);
  }

  public Status readAllEnd(Object buf) throws MPIException {
    return end();
  }

  public Status readAtAll(long offset, Object buf, int count, Datatype type) throws MPIException {
    return reading(buf, count, type, data -> file().readAtAll(data, offset * elementBytes));
  }

  public Request iReadAtAll(long offset, Buffer buf, int count, Datatype type) throws MPIException {
    return start(
        true, buf, count, type, data -> file().startReadAtAll(data, offset * elementBytes));
  }

  public void readAtAllBegin(long offset, Object buf, int count, Datatype type)
      throws MPIException {
    begun = readAtAll(offset, buf, count, type);
  }

  public Status readAtAllEnd(Object buf) throws MPIException {
    return end();
  }

  public Status readShared(Object buf, int count, Datatype type) throws MPIException {
    return reading(buf, count, type, data -> file().readShared(data));
  }

  public Request iReadShared(Buffer buf, int count, Datatype type) throws MPIException {
    return start(true, buf, count, type, data -> file().startReadShared(data));
  }

  public Status readOrdered(Object buf, int count, Datatype type) throws MPIException {
    return reading(buf, count, type, data -> file().readOrdered(data));
  }

  public void readOrderedBegin(Object buf, int count, Datatype type) throws MPIException {
    begun = readOrdered(buf, count, type);
  }

  public Status readOrderedEnd(Object buf) throws MPIException {
    return end();
  }

  public Status write(Object buf, int count, Datatype type) throws MPIException {
    return writing(buf, count, type, data -> file().write(data));
  }

  public Request iWrite(Buffer buf, int count, Datatype type) throws MPIException {
    return start(false, buf, count, type, data -> file().startWrite(data));
  }

  public Status writeAt(long offset, Object buf, int count, Datatype type) throws MPIException {
    return writing(buf, count, type, data -> file().writeAt(data, offset * elementBytes));
  }

  public Request iWriteAt(long offset, Buffer buf, int count, Datatype type) throws MPIException {
    return start(false, buf, count, type, data -> file().startWriteAt(data, offset * elementBytes));
  }

  public Status writeAll(Object buf, int count, Datatype type) throws MPIException {
    return writing(buf, count, type, data -> file().writeAll(data));
  }

  public Request iWriteAll(Buffer buf, int count, Datatype type) throws MPIException {
    return start(false, buf, count, type, data -> file().startWriteAll(data));
  }

  public void writeAllBegin(Object buf, int count, Datatype type) throws MPIException {
    begun = writeAll(buf, count, type);
  }

  public Status writeAllEnd(Object buf) throws MPIException {
    return end();
  }

  public Status writeAtAll(long offset, Object buf, int count, Datatype type) throws MPIException {
    return writing(buf, count, type, data -> file().writeAtAll(data, offset * elementBytes));
  }

  public Request iWriteAtAll(long offset, Buffer buf, int count, Datatype type)
      throws MPIException {
    return start(
        false, buf, count, type, data -> file().startWriteAtAll(data, offset * elementBytes));
  }

  public void writeAtAllBegin(long offset, Object buf, int count, Datatype type)
      throws MPIException {
    begun = writeAtAll(offset, buf, count, type);
  }

  public Status writeAtAllEnd(Object buf) throws MPIException {
    return end();
  }

  public Status writeShared(Object buf, int count, Datatype type) throws MPIException {
    return writing(buf, count, type, data -> file().writeShared(data));
  }

  public Request iWriteShared(Buffer buf, int count, Datatype type) throws MPIException {
    return start(false, buf, count, type, data -> file().startWriteShared(data));
  }

  public Status writeOrdered(Object buf, int count, Datatype type) throws MPIException {
    return writing(buf, count, type, data -> file().writeOrdered(data));
  }

  public void writeOrderedBegin(Object buf, int count, Datatype type) throws MPIException {
    begun = writeOrdered(buf, count, type);
  }

  public Status writeOrderedEnd(Object buf) throws MPIException {
    return end();
  }

  private Status reading(
      Object buf, int count, Datatype type, Function<io.github.rankgauge.memory.Buffer, Long> read)
      throws MPIException {
    return errors.get(
        () -> {
          Operand data = Operand.of(type.in(buf, count));
          return new Status(receiptOf(true, data, read.apply(data.buffer())));
        });
  }

  private Status writing(
      Object buf, int count, Datatype type, Consumer<io.github.rankgauge.memory.Buffer> write)
      throws MPIException {
    return errors.get(
        () -> {
          Operand data = Operand.of(type.in(buf, count));
          write.accept(data.buffer());
          return new Status(receiptOf(false, data, data.buffer().size()));
        });
  }

  private Request start(
      boolean reads,
      Buffer buf,
      int count,
      Datatype type,
      Function<io.github.rankgauge.memory.Buffer, io.github.rankgauge.mpi.Request> begin)
      throws MPIException {
    Errhandler.requireDirect(buf);
    return errors.get(
        () -> {
          Operand data = Operand.of(type.in(buf, count));
          return new Request(
              Transfer.of(
                  begin.apply(data.buffer()), status -> receiptOf(reads, data, status.count())),
              errors);
        });
  }

  private static Receipt receiptOf(boolean reads, Operand data, long count) {
    data.deliver(reads ? count : 0);
    return new Receipt(0, 0, data.bytesOf(count), false);
  }

  private Status end() throws MPIException {
    return errors.get(
        () -> {
          Status status = begun;
          begun = null;
          if (status == null) {
            throw new MpiException("No split collective has begun", ErrorClass.REQUEST);
          }
          return status;
        });
  }
}
