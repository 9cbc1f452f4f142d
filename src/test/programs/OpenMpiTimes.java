import java.nio.DoubleBuffer;
import java.util.Arrays;
import mpi.MPI;

/**
 * Open MPI's API for scripts/bench-swap. It prints the median microseconds of each call and size.
 */
public final class OpenMpiTimes {
  private interface Step {
    void run() throws Exception;
  }

  private OpenMpiTimes() {}

  public static void main(String[] arguments) throws Exception {
    MPI.Init(arguments);
    int rank = MPI.COMM_WORLD.getRank();
    // The first four passes warm up: on a bound rank the JIT compiles on the same core.
    for (int pass = 0; pass < 5; pass++) {
      for (int count : new int[] {1, 16, 128, 512, 4096, 32_768, 524_288}) {
        timeCalls(count, rank, pass == 4 && rank == 0);
      }
    }
    MPI.Finalize();
  }

  /**
   * A ping-pong returns what it has received. An unchanged one sends the same data again and again.
   */
  private static void timeCalls(int count, int rank, boolean prints) throws Exception {
    double[] own = new double[count];
    double[] result = new double[count];
    Arrays.fill(own, rank + 1);
    time(
        "array/ping-pong",
        count,
        prints,
        () -> {
          if (rank == 0) {
            MPI.COMM_WORLD.send(result, count, MPI.DOUBLE, 1 - rank, 0);
          }
          MPI.COMM_WORLD.recv(result, count, MPI.DOUBLE, 1 - rank, 0);
          if (rank == 1) {
            MPI.COMM_WORLD.send(result, count, MPI.DOUBLE, 1 - rank, 0);
          }
        });
    time(
        "array/unchanged-ping-pong",
        count,
        prints,
        () -> {
          if (rank == 0) {
            MPI.COMM_WORLD.send(own, count, MPI.DOUBLE, 1 - rank, 0);
          }
          MPI.COMM_WORLD.recv(result, count, MPI.DOUBLE, 1 - rank, 0);
          if (rank == 1) {
            MPI.COMM_WORLD.send(own, count, MPI.DOUBLE, 1 - rank, 0);
          }
        });
    time(
        "array/allreduce",
        count,
        prints,
        () -> MPI.COMM_WORLD.allReduce(own, result, count, MPI.DOUBLE, MPI.SUM));
    check(result[count - 1]);
    timeDirect(own, rank, prints);
  }

  private static void timeDirect(double[] own, int rank, boolean prints) throws Exception {
    int count = own.length;
    DoubleBuffer from = MPI.newDoubleBuffer(count).put(own);
    DoubleBuffer to = MPI.newDoubleBuffer(count);
    time(
        "direct/ping-pong",
        count,
        prints,
        () -> {
          if (rank == 0) {
            MPI.COMM_WORLD.send(to, count, MPI.DOUBLE, 1 - rank, 0);
          }
          MPI.COMM_WORLD.recv(to, count, MPI.DOUBLE, 1 - rank, 0);
          if (rank == 1) {
            MPI.COMM_WORLD.send(to, count, MPI.DOUBLE, 1 - rank, 0);
          }
        });
    time(
        "direct/unchanged-ping-pong",
        count,
        prints,
        () -> {
          if (rank == 0) {
            MPI.COMM_WORLD.send(from, count, MPI.DOUBLE, 1 - rank, 0);
          }
          MPI.COMM_WORLD.recv(to, count, MPI.DOUBLE, 1 - rank, 0);
          if (rank == 1) {
            MPI.COMM_WORLD.send(from, count, MPI.DOUBLE, 1 - rank, 0);
          }
        });
    time(
        "direct/allreduce",
        count,
        prints,
        () -> MPI.COMM_WORLD.allReduce(from, to, count, MPI.DOUBLE, MPI.SUM));
    check(to.get(count - 1));
  }

  private static void time(String name, int count, boolean prints, Step step) throws Exception {
    double[] micros = new double[21];
    int repeats = Math.max(3, 200_000 / (count + 100));
    for (int round = 0; round < micros.length; round++) {
      long start = System.nanoTime();
      for (int i = 0; i < repeats; i++) {
        step.run();
      }
      micros[round] = (System.nanoTime() - start) / 1e3 / repeats;
    }
    Arrays.sort(micros);
    if (prints) {
      System.out.println(name + "/" + 8 * count + " " + micros[10]);
    }
  }

  private static void check(double sum) {
    if (sum != 3) {
      throw new IllegalStateException("The sum is " + sum);
    }
  }
}
