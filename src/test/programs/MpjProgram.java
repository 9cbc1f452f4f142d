import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Objects;
import mpi.Cartcomm;
import mpi.Datatype;
import mpi.MPI;
import mpi.MPIException;
import mpi.Op;
import mpi.Request;
import mpi.Status;
import mpi.User_function;

/** A program for MPJ Express, on three ranks. */
final class MpjProgram {
  private static int rank;
  private static int next;
  private static int previous;

  private MpjProgram() {}

  public static void main(String[] arguments) {
    String[] own = MPI.Init(arguments);
    rank = MPI.COMM_WORLD.Rank();
    next = (rank + 1) % MPI.COMM_WORLD.Size();
    previous = (rank + 2) % 3;
    if (own[0].equals("hang")) {
      MPI.COMM_WORLD.Recv(new int[1], 0, 1, MPI.INT, next, 0);
    }
    expect(arguments.length == 1 ? "own" : "" + rank, arguments[0]);
    messages();
    objects();
    for (int round = 0; round < 30; round++) {
      collectives();
    }
    topologiesAndErrors();
    MPI.Finalize();
    if (rank == 0) {
      System.out.println("done: " + own.length + " of " + arguments.length);
    }
  }

  private static void messages() {
    // All send before they receive, which MPJ Express lets pass up to 128 KiB.
    double[] large = new double[16_000];
    large[15_999] = rank;
    MPI.COMM_WORLD.Send(large, 1, 15_999, MPI.DOUBLE, next, -1);
    large[15_999] = -1;
    Status status = MPI.COMM_WORLD.Recv(large, 0, 16_000, MPI.DOUBLE, MPI.ANY_SOURCE, MPI.ANY_TAG);
    expect(
        new int[] {previous, previous, -1, 15_999},
        new int[] {(int) large[15_998], status.source, status.tag, status.Get_count(MPI.DOUBLE)});
    int[] matrix = new int[5];
    Datatype column = Datatype.Vector(2, 1, 3, MPI.INT);
    MPI.Buffer_attach(ByteBuffer.allocate(100));
    Request[] requests = {
      MPI.REQUEST_NULL, MPI.COMM_WORLD.Irecv(matrix, 1, 1, column, previous, 0)
    };
    MPI.COMM_WORLD.Bsend(new int[] {0, 5, 6}, 1, 2, MPI.INT, next, 0);
    expect(1, Request.Waitany(requests).index);
    expect(new int[] {0, 5, 0, 0, 6}, matrix);
    expect(true, requests[1].Is_null());
  }

  private static void objects() {
    MPI.COMM_WORLD.Send(new String[] {"no", "of", "" + rank}, 1, 2, MPI.OBJECT, next, 1);
    String[] words = new String[MPI.COMM_WORLD.Probe(previous, 1).Get_count(MPI.OBJECT)];
    MPI.COMM_WORLD.Recv(words, 0, words.length, MPI.OBJECT, previous, 1);
    expect(new String[] {"of", "" + previous}, words);
    MPI.COMM_WORLD.Send(words, 0, 2, MPI.OBJECT, next, 2);
    Status probed = MPI.COMM_WORLD.Probe(previous, 2);
    MPI.COMM_WORLD.Recv(words, 0, 2, MPI.OBJECT, previous, 2);
    expect(2, probed.Get_count(MPI.OBJECT));
    int[][] rows = new int[4][];
    MPI.COMM_WORLD.Allgather(new int[][] {new int[rank]}, 0, 1, MPI.OBJECT, rows, 1, 1, MPI.OBJECT);
    expect(new int[][] {null, {}, {0}, {0, 0}}, rows);
    User_function joining =
        new User_function() {
          @Override
          public void Call(Object in, int from, Object inOut, int to, int count, Datatype type) {
            ((String[]) inOut)[to] = ((String[]) in)[from] + ((String[]) inOut)[to];
          }
        };
    MPI.COMM_WORLD.Allreduce(
        new String[] {"" + rank}, 0, words, 1, 1, MPI.OBJECT, new Op(joining, false));
    expect("012", words[1]);
    mpjbuf.Buffer packed = new mpjbuf.Buffer(mpjbuf.BufferFactory.create(100), 0, 100);
    int size =
        MPI.COMM_WORLD.Pack(
            words,
            1,
            1,
            MPI.OBJECT,
            packed,
            MPI.COMM_WORLD.Pack(new long[] {rank}, 0, 1, MPI.LONG, packed, 0));
    MPI.COMM_WORLD.Sendrecv_replace(packed, 0, size, MPI.PACKED, next, 0, previous, 0);
    long[] number = new long[1];
    MPI.COMM_WORLD.Unpack(
        packed, MPI.COMM_WORLD.Unpack(packed, 0, number, 0, 1, MPI.LONG), words, 0, 1, MPI.OBJECT);
    expect(previous + "012", number[0] + words[0]);
  }

  private static void collectives() {
    int[] greatest = new int[3];
    MPI.COMM_WORLD.Allreduce(
        new int[] {rank == 0 ? 1 : 9, rank}, 0, greatest, 1, 1, MPI.INT2, MPI.MAXLOC);
    expect(new int[] {0, 9, 1}, greatest);
    MPI.COMM_WORLD.Bcast(greatest, 0, 1, MPI.INT, 1);
    MPI.COMM_WORLD.Allreduce(new int[] {rank}, 0, greatest, 0, 1, MPI.INT, MPI.SUM);
    MPI.COMM_WORLD.Barrier();
    MPI.COMM_WORLD.Scatter(
        rank == 0 ? new int[] {4, 5, 6} : null, 0, 1, MPI.INT, greatest, 1, 1, MPI.INT, 0);
    expect(new int[] {3, 4 + rank, 1}, greatest);
  }

  private static void topologiesAndErrors() {
    Cartcomm line = MPI.COMM_WORLD.Create_cart(new int[] {2}, new boolean[] {false}, false);
    expect(new Integer[] {1, -1, null}[rank], line == null ? null : line.Shift(0, 1).rank_dest);
    expect(
        3,
        io.github.rankgauge.mpi.Comm.from(MPI.COMM_WORLD)
            .allReduce(1, io.github.rankgauge.mpi.Op.SUM));
    int thrown = 0;
    for (Object wrong : new Object[] {new int[1], new float[2], null}) {
      try {
        MPI.COMM_WORLD.Send(wrong, 0, 2, MPI.INT, next, 0);
      } catch (MPIException refused) {
        thrown++;
      }
    }
    expect(3, thrown);
  }

  private static void expect(Object wanted, Object found) {
    if (!Objects.deepEquals(wanted, found)) {
      throw new AssertionError(Arrays.deepToString(new Object[] {wanted, found}));
    }
  }
}
