import mpi.MPI;

/** A program for Open MPI's Java bindings that knows nothing of Rankgauge. */
public final class Unchanged {
  public static void main(String[] arguments) throws Exception {
    MPI.Init(arguments);
    int[] sum = new int[1];
    for (int i = 0; i < 25; i++) {
      MPI.COMM_WORLD.allReduce(new int[] {MPI.COMM_WORLD.getRank() + 1}, sum, 1, MPI.INT, MPI.SUM);
    }
    System.out.println("sum " + sum[0]);
    MPI.Finalize();
  }
}
