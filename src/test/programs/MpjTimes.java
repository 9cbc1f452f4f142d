import java.util.Arrays;
import mpi.MPI;

/**
 * MPJ Express's API for scripts/bench-swap. It prints the median microseconds of each call and
 * size.
 */
public final class MpjTimes {
  private interface Step {
    void run() throws Exception;
  }

  private MpjTimes() {}

  public static void main(String[] arguments) throws Exception {
    MPI.Init(arguments);
    int rank = MPI.COMM_WORLD.Rank();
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
            MPI.COMM_WORLD.Send(result, 0, count, MPI.DOUBLE, 1 - rank, 0);
          }
          MPI.COMM_WORLD.Recv(result, 0, count, MPI.DOUBLE, 1 - rank, 0);
          if (rank == 1) {
            MPI.COMM_WORLD.Send(result, 0, count, MPI.DOUBLE, 1 - rank, 0);
          }
        });
    time(
        "array/unchanged-ping-pong",
        count,
        prints,
        () -> {
          if (rank == 0) {
            MPI.COMM_WORLD.Send(own, 0, count, MPI.DOUBLE, 1 - rank, 0);
          }
          MPI.COMM_WORLD.Recv(result, 0, count, MPI.DOUBLE, 1 - rank, 0);
          if (rank == 1) {
            MPI.COMM_WORLD.Send(own, 0, count, MPI.DOUBLE, 1 - rank, 0);
          }
        });
    time(
        "array/allreduce",
        count,
        prints,
        () -> MPI.COMM_WORLD.Allreduce(own, 0, result, 0, count, MPI.DOUBLE, MPI.SUM));
    check(result[count - 1]);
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
