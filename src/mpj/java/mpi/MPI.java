package mpi;

import io.github.rankgauge.compat.FasterCollectives;
import io.github.rankgauge.compat.Receipt;
import io.github.rankgauge.compat.Start;
import io.github.rankgauge.compat.Unawaited;
import io.github.rankgauge.mpi.Mpi;
import io.github.rankgauge.mpi.ThreadLevel;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** MPI's start and end, and its predefined objects. As in the original, few of them are final. */
@SuppressWarnings({"NonFinalStaticField", "NullAway.Init"})
public class MPI {
  public static final boolean DEBUG = true;
  public static final int NUM_OF_PROCESSORS = Runtime.getRuntime().availableProcessors();
  public static final int IDENT = 0;
  public static final int SIMILAR = 1;
  public static final int UNEQUAL = 2;
  public static final int CONGRUENT = 3;

  public static int UNDEFINED = -1;
  public static int ANY_SOURCE = -2;
  public static int ANY_TAG = -2;
  public static int PROC_NULL = -3;
  public static int THREAD_SINGLE = 1;
  public static int THREAD_FUNNELED = 2;
  public static int THREAD_SERIALIZED = 3;
  public static int THREAD_MULTIPLE = 4;
  public static int GRAPH = 1;
  public static int CART = 2;
  public static int TAG_UB = 0;
  public static int HOST = 1;
  public static int IO = 2;
  public static int BSEND_OVERHEAD = 0;
  public static int SEND_OVERHEAD = 0;
  public static int RECV_OVERHEAD = 0;
  public static boolean isOldSelected;

  public static Datatype NULL = new BasicType(0);
  public static Datatype BYTE = new BasicType(1);
  public static Datatype CHAR = new BasicType(2);
  public static Datatype SHORT = new BasicType(3);
  public static Datatype BOOLEAN = new BasicType(4);
  public static Datatype INT = new BasicType(5);
  public static Datatype LONG = new BasicType(6);
  public static Datatype FLOAT = new BasicType(7);
  public static Datatype DOUBLE = new BasicType(8);
  public static Datatype PACKED = new BasicType(9);
  public static Datatype LB = new BasicType(10);
  public static Datatype UB = new BasicType(11);
  public static Datatype OBJECT = new BasicType(12);
  public static Datatype SHORT2 = Datatype.Contiguous(2, SHORT);
  public static Datatype INT2 = Datatype.Contiguous(2, INT);
  public static Datatype LONG2 = Datatype.Contiguous(2, LONG);
  public static Datatype FLOAT2 = Datatype.Contiguous(2, FLOAT);
  public static Datatype DOUBLE2 = Datatype.Contiguous(2, DOUBLE);

  public static Op MAX = new Op(io.github.rankgauge.mpi.Op.MAX);
  public static Op MIN = new Op(io.github.rankgauge.mpi.Op.MIN);
  public static Op SUM = new Op(io.github.rankgauge.mpi.Op.SUM);
  public static Op PROD = new Op(io.github.rankgauge.mpi.Op.PRODUCT);
  public static Op LAND = new Op(io.github.rankgauge.mpi.Op.LOGICAL_AND);
  public static Op BAND = new Op(io.github.rankgauge.mpi.Op.BITWISE_AND);
  public static Op LOR = new Op(io.github.rankgauge.mpi.Op.LOGICAL_OR);
  public static Op BOR = new Op(io.github.rankgauge.mpi.Op.BITWISE_OR);
  public static Op LXOR = new Op(io.github.rankgauge.mpi.Op.LOGICAL_XOR);
  public static Op BXOR = new Op(io.github.rankgauge.mpi.Op.BITWISE_XOR);
  public static Op MAXLOC = new Op(io.github.rankgauge.mpi.Op.MAX_LOCATION);
  public static Op MINLOC = new Op(io.github.rankgauge.mpi.Op.MIN_LOCATION);

  public static Status EMPTY_STATUS = new Status(Receipt.EMPTY, BYTE);
  public static Errhandler ERRORS_ARE_FATAL = new Errhandler();
  public static Errhandler ERRORS_RETURN = new Errhandler();
  public static Request REQUEST_NULL = new Request();
  public static Comm COMM_NULL = new Comm(null);
  public static Group GROUP_NULL = new Group(null);

  // These are null until Init.
  public static Intracomm COMM_WORLD;
  public static Comm COMM_SELF;
  public static Group GROUP_EMPTY;

  /** Sends that have returned before their message has gone. */
  static final Unawaited SENDS = new Unawaited();

  private static volatile @Nullable Mpi running;
  private static volatile boolean initialized;
  private static volatile @Nullable ByteBuffer attached;
  private static Errhandler errors = ERRORS_ARE_FATAL;

  public MPI() {}

  /** Returns the program's own arguments, whether or not those of {@link Launcher} come first. */
  public static synchronized String[] Init(String[] argv) {
    Mpi mpi = start();
    COMM_WORLD = new Intracomm(FasterCollectives.of(mpi.world()));
    COMM_SELF = new Intracomm(FasterCollectives.of(mpi.self()));
    GROUP_EMPTY = COMM_WORLD.group.Incl(new int[0]);
    GROUP_EMPTY.code = Group.EMPTY;
    initialized = true;
    boolean isLaunched =
        argv != null
            && argv.length >= 3
            && argv[0].matches("[0-9]+")
            && argv[2].matches("native|(smp|nio|mx)dev");
    return argv == null ? new String[0] : Arrays.copyOfRange(argv, isLaunched ? 3 : 0, argv.length);
  }

  public static String[] initThread(int required, int provided, String[] argv) {
    return Init(argv);
  }

  public static boolean isMainThread() {
    return true;
  }

  public static int queryThread() {
    return THREAD_MULTIPLE;
  }

  public static boolean Initialized() {
    return initialized;
  }

  public static void Finalize() {
    MPIException.run(
        () -> {
          Mpi mpi = Mpi.current();
          // The sends that are under way move on meanwhile.
          mpi.world().barrier();
          SENDS.sweep();
          Objects.requireNonNull(running).closeAndWait();
        });
  }

  public static void Buffer_attach(ByteBuffer userBuffer) {
    attached = userBuffer;
  }

  public static void Buffer_detach() {
    attached = null;
  }

  public static String Get_processor_name() {
    return MPIException.get(() -> Mpi.current().processorName());
  }

  public static void Errorhandler_set(Errhandler errhandler) {
    errors = errhandler;
  }

  public static Errhandler Errorhandler_get() {
    return errors;
  }

  /** Seconds since 1970, which programs also read before the start. */
  public static double Wtime() {
    Instant now = Instant.now();
    return (double) now.getEpochSecond() + now.getNano() * 1e-9;
  }

  public static double Wtick() {
    return 1e-6;
  }

  static synchronized Mpi start() {
    if (running == null) {
      running = MPIException.get(() -> Start.mpi(ThreadLevel.MULTIPLE));
      Runtime.getRuntime().addShutdownHook(new Thread(MPI::finishAtExit));
    }
    return running;
  }

  /** MPJ Express lets a program end without Finalize, and a launcher takes that for a crash. */
  private static void finishAtExit() {
    try {
      // It waits for the other ranks only if the exit code is 0.
      Objects.requireNonNull(running).close();
    } catch (IllegalStateException stillInCall) {
      // The process is being ended from outside.
    }
  }

  static void requireRoom(long bytes) {
    ByteBuffer buffer = attached;
    if (buffer == null || buffer.capacity() < bytes) {
      throw new MPIException(
          "A buffered send of " + bytes + " bytes needs room that Buffer_attach has given");
    }
  }
}
