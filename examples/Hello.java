import io.github.rankgauge.memory.Memory;
import io.github.rankgauge.monitor.Monitor;
import io.github.rankgauge.monitor.Region;
import io.github.rankgauge.mpi.Comm;
import io.github.rankgauge.mpi.Mpi;
import io.github.rankgauge.mpi.Op;

/** Measures one region, in which higher ranks work longer. */
public final class Hello {
  public static void main(String[] arguments) {
    Mpi.run(
        mpi -> {
          Comm world = mpi.world();
          Region solve = Region.named("solve");
          try (var monitor = Monitor.start(world);
              var x = Memory.host().doubles(1000)) {
            try (var scope = solve.enter()) {
              Thread.sleep(200L * (world.rank() + 1));
              x.set(0, world.rank());
              world.allReduce(x, Op.SUM);
            }
            monitor.collect(solve, 0).ifPresent(System.out::println);
          }
        });
  }
}
