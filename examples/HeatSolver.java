import io.github.rankgauge.memory.Doubles;
import io.github.rankgauge.memory.Memory;
import io.github.rankgauge.monitor.Region;
import io.github.rankgauge.mpi.Comm;
import io.github.rankgauge.mpi.Mpi;
import io.github.rankgauge.mpi.Op;
import io.github.rankgauge.mpi.Request;
import java.util.Locale;

/**
 * Lets heat spread through a square plate whose edges are held at zero, and checks the result
 * against the exact one. Each rank has a strip of rows. Rank 0's is twice as high as the others',
 * on purpose, so that there is something for {@code rankgauge run} to find.
 */
public final class HeatSolver {
  private static final int SIZE = 768;
  private static final int WIDTH = SIZE + 2;
  private static final int STEPS = 2000;
  private static final double RATE = 0.2;
  private static final double ANGLE = Math.PI / (SIZE + 1);

  private static final Region HALO = Region.named("halo exchange");
  private static final Region STENCIL = Region.named("stencil");

  private final Comm world;
  private final int rowsAbove;
  private final int rows;
  private Doubles now;
  private Doubles next;

  private HeatSolver(Comm world) {
    this.world = world;
    rowsAbove = rowsAbove(world.rank());
    rows = rowsAbove(world.rank() + 1) - rowsAbove;
    now = Memory.host().doubles((rows + 2L) * WIDTH);
    next = Memory.host().doubles((rows + 2L) * WIDTH);
    for (int row = 1; row <= rows; row++) {
      for (int column = 1; column <= SIZE; column++) {
        now.set(row * WIDTH + column, initial(row, column));
      }
    }
  }

  /** Runs on any number of ranks. */
  public static void main(String[] arguments) {
    Mpi.run(mpi -> new HeatSolver(mpi.world()).solve());
  }

  private void solve() {
    for (int step = 0; step < STEPS; step++) {
      try (var scope = HALO.enter()) {
        exchangeHalos();
      }
      try (var scope = STENCIL.enter()) {
        for (int row = 1; row <= rows; row++) {
          diffuse(now, next, row * WIDTH);
        }
      }
      Doubles previous = now;
      now = next;
      next = previous;
    }
    double error = world.allReduce(largestError(), Op.MAX);
    if (!(error < 1e-9)) {
      throw new IllegalStateException("The solution is off by " + error);
    }
    if (world.rank() == 0) {
      System.out.printf(Locale.ROOT, "%d steps, largest error %.1e%n", STEPS, error);
    }
  }

  private void exchangeHalos() {
    int above = world.rank() > 0 ? world.rank() - 1 : Comm.NO_RANK;
    int below = world.rank() < world.size() - 1 ? world.rank() + 1 : Comm.NO_RANK;
    Request top = world.startReceive(row(0), above, 0);
    Request bottom = world.startReceive(row(rows + 1), below, 0);
    world.send(row(1), above, 0);
    world.send(row(rows), below, 0);
    top.await();
    bottom.await();
  }

  private static void diffuse(Doubles from, Doubles to, int rowStart) {
    for (int i = rowStart + 1; i <= rowStart + SIZE; i++) {
      double around = from.get(i - 1) + from.get(i + 1) + from.get(i - WIDTH) + from.get(i + WIDTH);
      to.set(i, from.get(i) + RATE * (around - 4 * from.get(i)));
    }
  }

  // The initial wave keeps its shape, and shrinks by the same factor in every step.
  private double largestError() {
    double decay = Math.pow(1 - 4 * RATE * (1 - Math.cos(ANGLE)), STEPS);
    double largest = 0;
    for (int row = 1; row <= rows; row++) {
      for (int column = 1; column <= SIZE; column++) {
        double error = now.get(row * WIDTH + column) - decay * initial(row, column);
        largest = Math.max(largest, Math.abs(error));
      }
    }
    return largest;
  }

  private double initial(int row, int column) {
    return Math.sin(ANGLE * (rowsAbove + row)) * Math.sin(ANGLE * column);
  }

  private int rowsAbove(int rank) {
    return rank == 0 ? 0 : SIZE * (rank + 1) / (world.size() + 1);
  }

  private Doubles row(int row) {
    return now.slice((long) row * WIDTH, WIDTH);
  }
}
