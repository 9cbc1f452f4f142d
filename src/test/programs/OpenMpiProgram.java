import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.Objects;
import mpi.CartComm;
import mpi.Comm;
import mpi.Datatype;
import mpi.DoubleInt;
import mpi.File;
import mpi.GraphComm;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Op;
import mpi.Prequest;
import mpi.Request;
import mpi.Status;
import mpi.UserFunction;
import mpi.Win;

/**
 * A program for Open MPI's Java bindings, on three ranks. With "original" it leaves out what would
 * crash those.
 */
public final class OpenMpiProgram {
  private static final Intracomm WORLD = MPI.COMM_WORLD;
  private static int rank;
  private static int next;
  private static int previous;

  private OpenMpiProgram() {}

  public static void main(String[] arguments) throws MPIException {
    String mode = String.join("", MPI.Init(arguments));
    rank = WORLD.getRank();
    next = (rank + 1) % 3;
    previous = (rank + 2) % 3;
    if (mode.equals("fatal")) {
      WORLD.send(new int[1], 1, MPI.INT, 3, 0);
    }
    messages();
    requests();
    // The faster collectives take over on the way.
    for (int round = 0; round < 30; round++) {
      collectives();
    }
    reductions();
    topologies();
    windowsAndFiles();
    errors(mode.equals("original"));
    expect(
        3, io.github.rankgauge.mpi.Comm.from(WORLD).allReduce(1, io.github.rankgauge.mpi.Op.SUM));
    MPI.Finalize();
    if (rank == 0 && MPI.isFinalized()) {
      System.out.println("done");
    }
  }

  private static void messages() throws MPIException {
    IntBuffer filled = MPI.newIntBuffer(3).put(rank).put(7).put(8);
    int[] matrix = new int[6];
    Datatype column = Datatype.createVector(3, 1, 2, MPI.INT);
    column.commit();
    Status status =
        WORLD.sendRecv(
            filled,
            2,
            MPI.INT,
            next,
            4,
            MPI.slice(matrix, 1),
            1,
            column,
            MPI.ANY_SOURCE,
            MPI.ANY_TAG);
    expect(new int[] {0, previous, 0, 7, 0, 0}, matrix);
    expect(
        new int[] {previous, 4, MPI.UNDEFINED, 2, 5},
        new int[] {
          status.getSource(),
          status.getTag(),
          status.getCount(column),
          status.getElements(column),
          column.getExtent()
        });
    boolean[] truths = {rank == 0, true};
    WORLD.sendRecvReplace(truths, 2, MPI.BOOLEAN, next, 0, previous, 0);
    expect(new boolean[] {rank == 1, true}, truths);
    LongBuffer wide = MPI.newLongBuffer(1).put(0, rank + (7L << 40));
    WORLD.sendRecvReplace(wide, 3, MPI.BYTE, next, 0, previous, 0);
    expect(previous + (7L << 40), wide.get(0));
    ByteBuffer bigEndian = ByteBuffer.allocateDirect(8);
    WORLD.sendRecv(
        ByteBuffer.allocateDirect(4).asIntBuffer().put(0, 5),
        1,
        MPI.INT,
        next,
        0,
        bigEndian,
        99,
        MPI.INT,
        previous,
        0);
    expect(5, bigEndian.getInt(0));
    IntBuffer unawaited = MPI.newIntBuffer(5);
    WORLD.iRecv(unawaited, 1, column, previous, 1).free();
    WORLD.barrier();
    WORLD.send(new int[] {1, 2, 3}, 3, MPI.INT, next, 1);
    WORLD.sendRecvReplace(new int[1], 1, MPI.INT, next, 2, previous, 2);
    expect(3, unawaited.get(4));
    byte[] packed = new byte[12];
    expect(12, WORLD.pack(matrix, 1, column, packed, 0));
    WORLD.unpack(packed, 0, MPI.slice(matrix, 1), 1, column);
    expect(new int[6], matrix);
  }

  private static void requests() throws MPIException {
    DoubleBuffer out = MPI.newDoubleBuffer(1);
    DoubleBuffer in = MPI.newDoubleBuffer(1);
    Prequest[] both = {
      WORLD.recvInit(in, 1, MPI.DOUBLE, previous, 0), WORLD.sendInit(out, 1, MPI.DOUBLE, next, 0)
    };
    for (int round = 0; round < 2; round++) {
      out.put(0, round + rank);
      Prequest.startAll(both);
      expect(1, Request.waitAny(both) + Request.waitAny(both));
      expect(MPI.UNDEFINED, Request.waitAny(both));
      expect((double) round + previous, in.get(0));
    }
    Request never = WORLD.iRecv(in, 1, MPI.DOUBLE, previous, 9);
    expect(null, never.testStatus());
    never.cancel();
    expect(true, never.waitStatus().isCancelled() && never.isNull());
  }

  private static void collectives() throws MPIException {
    long[] all = {-1, -1, -1};
    all[rank] = rank;
    WORLD.allGather(all, 1, MPI.LONG);
    expect(new long[] {0, 1, 2}, all);
    char[] word = (rank == 1 ? "abc" : "xxx").toCharArray();
    WORLD.bcast(word, 2, MPI.CHAR, 1);
    expect(rank == 1 ? "abc" : "abx", new String(word));
    int[] gathered = {-1, -1, -1, -1};
    WORLD.gatherv(
        new int[] {rank},
        1,
        MPI.INT,
        rank == 0 ? gathered : null,
        new int[] {1, 1, 1},
        new int[] {3, 2, 0},
        MPI.INT,
        0);
    expect(rank == 0 ? new int[] {2, -1, 1, 0} : new int[] {-1, -1, -1, -1}, gathered);
    if (MPI.getLibVersion().startsWith("Open MPI")) {
      // The receive's count is merely large enough.
      WORLD.scatter(new long[] {7, 8, 9}, 1, MPI.LONG, all, rank == 0 ? 3 : 1, MPI.LONG, 0);
      expect(7L + rank, all[0]);
      // Only a little larger, since the library chooses its algorithm by the count.
      for (int length : new int[] {2, 30}) {
        int[] roomy = new int[length + 2];
        Arrays.fill(roomy, rank);
        WORLD.bcast(roomy, rank == 2 ? length : roomy.length, MPI.INT, 2);
        expect(2, roomy[length - 1]);
      }
    }
    int[] sum = {rank};
    WORLD.allReduce(sum, 1, MPI.INT, MPI.SUM);
    WORLD.barrier();
    IntBuffer dealt = MPI.newIntBuffer(1);
    WORLD
        .iScatter(MPI.newIntBuffer(3).put(new int[] {5, 6, 7}), 1, MPI.INT, dealt, 1, MPI.INT, 2)
        .waitFor();
    expect(8 + rank, sum[0] + dealt.get(0));
  }

  private static void reductions() throws MPIException {
    ByteBuffer pairs = MPI.newByteBuffer(2 * MPI.doubleInt.getExtent());
    DoubleInt.Data second = MPI.doubleInt.getData(pairs, 1);
    second.putValue(rank == 0 ? 1 : 0.5);
    second.putIndex(rank);
    WORLD.allReduce(pairs, 2, MPI.DOUBLE_INT, MPI.MINLOC);
    expect(1.5, second.getValue() + second.getIndex());
    byte[] pixel = {(byte) (rank == 1 ? 200 : 5)};
    WORLD.allReduce(pixel, 1, MPI.BYTE, MPI.MAX);
    expect((byte) 200, pixel[0]);
    double[] complex = {0, 1};
    WORLD.allReduce(complex, 1, MPI.DOUBLE_COMPLEX, MPI.PROD);
    expect(-1.0, complex[0] + complex[1]);
    UserFunction digits =
        new UserFunction() {
          @Override
          public void call(Object in, Object inOut, int count, Datatype type) {
            int[] later = (int[]) inOut;
            later[0] = Integer.parseInt(((int[]) in)[0] + "" + later[0]);
          }
        };
    int[] number = new int[1];
    WORLD.scan(new int[] {rank + 1}, number, 1, MPI.INT, new Op(digits, false));
    expect(new int[] {1, 12, 123}[rank], number[0]);
  }

  private static void topologies() throws MPIException {
    CartComm line = WORLD.createCart(new int[] {2}, new boolean[] {false}, false);
    expect(rank == 2, line.isNull());
    if (rank == 0) {
      expect(MPI.PROC_NULL, line.shift(0, 1).getRankSource());
    }
    GraphComm ring =
        WORLD
            .createDistGraph(
                new int[] {next}, new int[] {1}, new int[] {previous}, MPI.INFO_NULL, false)
            .dup();
    int[] from = new int[1];
    ring.neighborAllGather(new int[] {rank}, 1, MPI.INT, from, 1, MPI.INT);
    expect(previous, from[0]);
    int key = Comm.createKeyval();
    ring.setAttr(key, "kept");
    expect("kept", ring.dup().getAttr(key));
    expect(MPI.CONGRUENT, Comm.compare(WORLD, ring));
    ring.free();
  }

  private static void windowsAndFiles() throws MPIException {
    IntBuffer memory = MPI.newIntBuffer(2);
    IntBuffer old = MPI.newIntBuffer(1).put(0, -1);
    IntBuffer five = MPI.newIntBuffer(1).put(0, 5);
    Win window = new Win(memory, 2, 1, MPI.INFO_NULL, WORLD);
    window.fence(0);
    window.accumulate(five, 1, MPI.INT, 0, 1, 1, MPI.INT, MPI.SUM);
    window.compareAndSwap(five, MPI.newIntBuffer(1), old, MPI.INT, next, 0);
    window.fence(0);
    expect(
        new int[] {0, 5, rank == 0 ? 15 : 0}, new int[] {old.get(0), memory.get(0), memory.get(1)});
    window.free();

    File file =
        new File(WORLD, "numbers", MPI.MODE_CREATE | MPI.MODE_RDWR | MPI.MODE_DELETE_ON_CLOSE);
    Datatype third = Datatype.createResized(MPI.INT, 0, 12);
    third.commit();
    file.setView(4L * rank, MPI.INT, third, "native");
    file.writeAll(new int[] {rank, 3 + rank}, 2, MPI.INT);
    expect(2L, file.getPosition());
    file.sync();
    WORLD.barrier();
    file.setView(0, MPI.INT, MPI.INT, "native");
    int[] read = new int[5];
    expect(4, file.readAt(2, read, 5, MPI.INT).getCount(MPI.INT));
    expect(new int[] {2, 3, 4, 5}, Arrays.copyOf(read, 4));
    file.close();
  }

  private static void errors(boolean isOriginal) throws MPIException {
    Intracomm comm = WORLD.dup();
    comm.setErrhandler(MPI.ERRORS_RETURN);
    int[] classes = new int[3];
    for (int i = 0; i < (isOriginal ? 2 : 3); i++) {
      try {
        // The last names more than its array has, on a communicator whose errors are fatal.
        (i == 2 ? WORLD : comm)
            .send(new int[1], i == 2 ? 1 << 20 : 1, MPI.INT, i == 0 ? 3 : next, i == 1 ? -5 : 0);
      } catch (MPIException thrown) {
        classes[i] = thrown.getErrorClass();
      }
    }
    expect(new int[] {MPI.ERR_RANK, MPI.ERR_TAG, isOriginal ? 0 : MPI.ERR_BUFFER}, classes);
  }

  private static void expect(Object wanted, Object found) {
    if (!Objects.deepEquals(wanted, found)) {
      throw new AssertionError(Arrays.deepToString(new Object[] {wanted, found}));
    }
  }
}
