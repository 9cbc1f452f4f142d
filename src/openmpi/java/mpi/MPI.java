package mpi;

import io.github.rankgauge.compat.FasterCollectives;
import io.github.rankgauge.compat.Messages;
import io.github.rankgauge.compat.Shape;
import io.github.rankgauge.compat.Start;
import io.github.rankgauge.compat.Unawaited;
import io.github.rankgauge.memory.internal.Primitive;
import io.github.rankgauge.mpi.Mpi;
import io.github.rankgauge.mpi.MpiException;
import io.github.rankgauge.mpi.ThreadLevel;
import org.jspecify.annotations.Nullable;

/** MPI's start and end, and its predefined objects. */
public final class MPI extends NioBuffers {
  public static final Errhandler ERRORS_ARE_FATAL = new Errhandler(true);
  public static final Errhandler ERRORS_RETURN = new Errhandler(false);
  public static final Intracomm COMM_WORLD = new Intracomm(null, ERRORS_ARE_FATAL);
  public static final Intracomm COMM_SELF = new Intracomm(null, ERRORS_ARE_FATAL);
  public static final Request REQUEST_NULL = new Request(null, ERRORS_ARE_FATAL);
  public static final Group GROUP_EMPTY = new Group(null);
  public static final Info INFO_ENV = Info.ofEnvironment();
  public static final Info INFO_NULL = new Info(null);

  public static final Op MAX = new Op(io.github.rankgauge.mpi.Op.MAX);
  public static final Op MIN = new Op(io.github.rankgauge.mpi.Op.MIN);
  public static final Op SUM = new Op(io.github.rankgauge.mpi.Op.SUM);
  public static final Op PROD = new Op(io.github.rankgauge.mpi.Op.PRODUCT);
  public static final Op LAND = new Op(io.github.rankgauge.mpi.Op.LOGICAL_AND);
  public static final Op BAND = new Op(io.github.rankgauge.mpi.Op.BITWISE_AND);
  public static final Op LOR = new Op(io.github.rankgauge.mpi.Op.LOGICAL_OR);
  public static final Op BOR = new Op(io.github.rankgauge.mpi.Op.BITWISE_OR);
  public static final Op LXOR = new Op(io.github.rankgauge.mpi.Op.LOGICAL_XOR);
  public static final Op BXOR = new Op(io.github.rankgauge.mpi.Op.BITWISE_XOR);
  public static final Op REPLACE = new Op(io.github.rankgauge.mpi.Op.REPLACE);
  public static final Op NO_OP = new Op(io.github.rankgauge.mpi.Op.NO_OP);
  public static final Op MINLOC = new Op(io.github.rankgauge.mpi.Op.MIN_LOCATION);
  public static final Op MAXLOC = new Op(io.github.rankgauge.mpi.Op.MAX_LOCATION);

  public static final Datatype DATATYPE_NULL =
      new Datatype(null, Primitive.BYTE, "MPI_DATATYPE_NULL");
  public static final Datatype BYTE =
      new Datatype(Shape.of(Primitive.BYTE), Primitive.BYTE, "MPI_INT8_T");
  public static final Datatype CHAR =
      new Datatype(Shape.of(Primitive.CHAR), Primitive.CHAR, "MPI_UINT16_T");
  public static final Datatype SHORT =
      new Datatype(Shape.of(Primitive.SHORT), Primitive.SHORT, "MPI_INT16_T");
  public static final Datatype BOOLEAN =
      new Datatype(Shape.of(Primitive.BOOLEAN), Primitive.BOOLEAN, "MPI_UINT8_T");
  public static final Datatype INT =
      new Datatype(Shape.of(Primitive.INT), Primitive.INT, "MPI_INT32_T");
  public static final Datatype LONG =
      new Datatype(Shape.of(Primitive.LONG), Primitive.LONG, "MPI_INT64_T");
  public static final Datatype FLOAT =
      new Datatype(Shape.of(Primitive.FLOAT), Primitive.FLOAT, "MPI_FLOAT");
  public static final Datatype DOUBLE =
      new Datatype(Shape.of(Primitive.DOUBLE), Primitive.DOUBLE, "MPI_DOUBLE");
  public static final Datatype PACKED =
      new Datatype(Shape.of(Primitive.BYTE), Primitive.BYTE, "MPI_PACKED");
  public static final Datatype FLOAT_COMPLEX =
      new Datatype(Shape.of(Primitive.FLOAT).times(2), Primitive.FLOAT, "MPI_C_FLOAT_COMPLEX");
  public static final Datatype DOUBLE_COMPLEX =
      new Datatype(Shape.of(Primitive.DOUBLE).times(2), Primitive.DOUBLE, "MPI_C_DOUBLE_COMPLEX");
  public static final Datatype INT2 = Datatype.pair(Primitive.INT, "MPI_2INT");
  public static final Datatype SHORT_INT = Datatype.pair(Primitive.SHORT, "MPI_SHORT_INT");
  public static final Datatype LONG_INT = Datatype.pair(Primitive.LONG, "MPI_LONG_INT");
  public static final Datatype FLOAT_INT = Datatype.pair(Primitive.FLOAT, "MPI_FLOAT_INT");
  public static final Datatype DOUBLE_INT = Datatype.pair(Primitive.DOUBLE, "MPI_DOUBLE_INT");

  public static final Int2 int2 = new Int2();
  public static final ShortInt shortInt = new ShortInt();
  public static final LongInt longInt = new LongInt();
  public static final FloatInt floatInt = new FloatInt();
  public static final DoubleInt doubleInt = new DoubleInt();

  /** Open MPI sends so much in buffered mode though no buffer is attached. */
  private static final int EAGER_BYTES = 4096;

  /** Requests that the program has freed while they were pending. */
  static final Unawaited FREED = new Unawaited();

  private static volatile @Nullable Mpi running;
  private static volatile boolean finalized;
  private static boolean hasRoom;
  private static int level;
  private static @Nullable Thread mainThread;
  private static byte @Nullable [] attached;

  public MPI() {}

  public static String[] Init(String[] args) throws MPIException {
    InitThread(args, THREAD_SINGLE);
    return args.clone();
  }

  public static synchronized int InitThread(String[] args, int required) throws MPIException {
    if (running != null) {
      throw new MPIException("MPI is already initialized.");
    }
    Mpi mpi;
    try {
      // The original lets any thread call at any level, and programs rely on that.
      mpi = Start.mpi(required >= THREAD_MULTIPLE ? ThreadLevel.MULTIPLE : ThreadLevel.SERIALIZED);
    } catch (MpiException failure) {
      throw new MPIException(failure);
    }
    COMM_WORLD.open(FasterCollectives.of(mpi.world()));
    COMM_SELF.open(FasterCollectives.of(mpi.self()));
    level = Math.min(Math.max(required, THREAD_SINGLE), mpi.threadLevel().ordinal());
    mainThread = Thread.currentThread();
    running = mpi;
    return level;
  }

  public static int queryThread() throws MPIException {
    mpi();
    return level;
  }

  public static boolean isThreadMain() throws MPIException {
    mpi();
    return Thread.currentThread().equals(mainThread);
  }

  public static void Finalize() throws MPIException {
    Mpi mpi = mpi();
    run(
        () -> {
          FREED.cancel();
          mpi.detachBuffer();
          mpi.closeAndWait();
        });
    finalized = true;
  }

  public static double wtime() throws MPIException {
    return mpi().time();
  }

  public static double wtick() throws MPIException {
    return mpi().tick();
  }

  public static Version getVersion() {
    return new Version(VERSION, SUBVERSION);
  }

  public static String getLibVersion() {
    return Start.libraryVersion();
  }

  public static String getProcessorName() throws MPIException {
    return mpi().processorName();
  }

  public static boolean isInitialized() throws MPIException {
    return running != null;
  }

  public static boolean isFinalized() throws MPIException {
    return finalized;
  }

  public static void attachBuffer(byte[] buffer) throws MPIException {
    run(
        () -> {
          if (attached == null) {
            Mpi.current().detachBuffer();
          }
          Mpi.current().attachBuffer(Math.max(buffer.length, EAGER_BYTES));
          hasRoom = true;
        });
    attached = buffer;
  }

  public static byte @Nullable [] detachBuffer() throws MPIException {
    run(() -> Mpi.current().detachBuffer());
    byte[] buffer = attached;
    attached = null;
    hasRoom = false;
    return buffer;
  }

  /** As the standard allows, it does nothing. */
  public static void pControl(int level, Object obj) {}

  /** The mode of a buffered send, which has room from now on. */
  static synchronized Messages.Mode buffered() {
    if (!hasRoom) {
      Mpi.current().attachBuffer(EAGER_BYTES);
      hasRoom = true;
    }
    return Messages.Mode.BUFFERED;
  }

  static Mpi mpi() throws MPIException {
    Mpi mpi = running;
    if (mpi == null || finalized) {
      throw new MPIException(finalized ? "MPI is finalized." : "MPI is not initialized.");
    }
    return mpi;
  }

  /** An error that belongs to no communicator, window or file is the world's. */
  static <T> T get(Errhandler.Call<T> call) throws MPIException {
    return COMM_WORLD.errors.get(call);
  }

  static void run(Errhandler.Action action) throws MPIException {
    COMM_WORLD.errors.run(action);
  }
}
