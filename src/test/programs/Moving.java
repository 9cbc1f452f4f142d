import io.github.rankgauge.memory.Buffer;
import io.github.rankgauge.monitor.Monitor;
import io.github.rankgauge.monitor.Region;
import io.github.rankgauge.mpi.Comm;
import io.github.rankgauge.mpi.Mpi;
import mpi.Intracomm;
import mpi.MPI;

/** A program that is moving from Open MPI's Java bindings to Rankgauge, call by call. */
public final class Moving {
  public static void main(String[] arguments) throws Exception {
    attempt(() -> Comm.from(MPI.COMM_WORLD));
    MPI.Init(arguments);
    Comm world = Comm.from(MPI.COMM_WORLD);
    Region mixed = Region.named("mixed");
    try (Monitor monitor = Monitor.start(world)) {
      double[] value = {world.rank() + 1.5};
      try (var scope = mixed.enter()) {
        if (world.rank() == 0) {
          MPI.COMM_WORLD.send(value, 1, MPI.DOUBLE, 1, 3);
        } else {
          world.receive(Buffer.of(value), 0, 3);
        }
      }
      System.out.println(
          "value " + value[0] + ", calls " + monitor.collect(mixed).totals().numMpiCalls());
    }

    Intracomm theirs = MPI.COMM_WORLD.dup();
    Comm ours = Comm.from(theirs);
    ours.barrier();
    theirs.free();
    attempt(ours::barrier);
    attempt(() -> Comm.from(theirs));
    attempt(() -> Comm.from("world"));

    Mpi.run(joined -> joined.world().barrier());
    MPI.COMM_WORLD.barrier();
    MPI.Finalize();
    attempt(world::barrier);
  }

  private static void attempt(Runnable mistake) {
    try {
      mistake.run();
    } catch (RuntimeException expected) {
      System.out.println(expected.getMessage());
    }
  }
}
