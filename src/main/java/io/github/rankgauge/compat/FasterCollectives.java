package io.github.rankgauge.compat;

import io.github.rankgauge.collectives.Collectives;
import io.github.rankgauge.internal.Settings;
import io.github.rankgauge.memory.Bytes;
import io.github.rankgauge.memory.Memory;
import io.github.rankgauge.mpi.CollectiveOperations;
import io.github.rankgauge.mpi.Comm;
import io.github.rankgauge.mpi.ErrorClass;
import io.github.rankgauge.mpi.InterComm;
import io.github.rankgauge.mpi.MpiException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * A communicator, and its {@link Collectives} once it has shown that it is used. All ranks count
 * the same calls, and so set them up at the same one.
 */
public final class FasterCollectives {
  /**
   * Setting up takes about a millisecond, which a communicator of a few calls would not win back.
   */
  private static final int CALLS_BEFORE = 64;

  private static final int SHORT_BYTES = 40;

  private final Comm comm;
  private final boolean isAllowed;
  private int calls;
  private @Nullable Collectives faster;
  private @Nullable Bytes firstStep;
  private @Nullable ByteBuffer firstView;

  private FasterCollectives(Comm comm, boolean isAllowed) {
    this.comm = comm;
    this.isAllowed = isAllowed && !(comm instanceof InterComm);
  }

  /**
   * For the world or a rank alone. Another program in the job would not know of the faster path.
   */
  public static FasterCollectives of(Comm comm) {
    boolean isOneProgram = System.getenv().getOrDefault("OMPI_NUM_APP_CTX", "1").equals("1");
    return new FasterCollectives(
        comm,
        isOneProgram
            && !Settings.get("mpi.collectives").orElse("").strip().equalsIgnoreCase("library"));
  }

  /** For a communicator that was made from this one. */
  public FasterCollectives derive(Comm made) {
    return new FasterCollectives(made, isAllowed);
  }

  /** The communicator. */
  public Comm comm() {
    return comm;
  }

  /** What is to make the next blocking call. */
  public CollectiveOperations get() {
    if (faster == null && isAllowed && comm.size() > 1 && ++calls > CALLS_BEFORE) {
      faster = Collectives.on(comm);
    }
    return faster != null ? faster : comm;
  }

  /** Whether it has two groups. */
  public boolean isInter() {
    return comm instanceof InterComm;
  }

  /** The number of ranks that a call can name. */
  public int peers() {
    return comm instanceof InterComm inter ? inter.remoteSize() : comm.size();
  }

  /** Whether a call's root is this rank. */
  public boolean isRoot(int root) {
    return root == (isInter() ? InterComm.ROOT : comm.rank());
  }

  /** A blocking broadcast. */
  public void broadcast(Data data, int root) {
    Operand operand = Operand.of(data);
    CollectiveOperations all = get();
    if (faster == null) {
      all.broadcast(operand.buffer(), root);
      operand.deliver(root < 0 || isRoot(root) ? 0 : operand.buffer().size());
    } else {
      broadcastWithLength(faster, data, operand, root);
    }
  }

  /** Frees both. */
  public void close() {
    if (faster != null) {
      faster.close();
    }
    comm.close();
  }

  /**
   * The libraries take a count that is merely large enough, and the faster path does not. So the
   * root's length goes first, with the data if that is short.
   */
  private void broadcastWithLength(Collectives all, Data data, Operand operand, int root) {
    Bytes frame = firstStep != null ? firstStep : Memory.host().bytes(Long.BYTES + SHORT_BYTES);
    ByteBuffer firstBytes = firstView != null ? firstView : frame.asByteBuffer();
    firstStep = frame;
    firstView = firstBytes;
    if (isRoot(root)) {
      firstBytes.putLong(0, data.bytes());
      if (data.bytes() <= SHORT_BYTES) {
        data.pack(firstBytes, Long.BYTES);
      }
    }
    all.broadcast(frame, root);
    long bytes = firstBytes.getLong(0);
    if (bytes > data.bytes() || bytes % operand.bytesOf(1) != 0) {
      if (bytes > SHORT_BYTES) {
        try (Bytes dropped = Memory.host().bytes(bytes)) {
          all.broadcast(dropped, root);
        }
      }
      throw new MpiException(
          "The root's " + bytes + " bytes do not fit into this rank's count and datatype",
          ErrorClass.TRUNCATE);
    } else if (bytes > SHORT_BYTES) {
      long count = bytes / operand.bytesOf(1);
      all.broadcast(
          bytes == data.bytes() ? operand.buffer() : operand.buffer().slice(0, count), root);
      operand.deliver(isRoot(root) ? 0 : count);
    } else if (!isRoot(root)) {
      data.unpack(firstBytes, Long.BYTES, bytes);
    }
  }
}
