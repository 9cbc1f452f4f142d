import io.github.rankgauge.memory.Buffer;
import io.github.rankgauge.memory.Datatype;
import io.github.rankgauge.memory.Doubles;
import io.github.rankgauge.memory.Memory;
import io.github.rankgauge.mpi.CartesianComm;
import io.github.rankgauge.mpi.Mpi;
import io.github.rankgauge.mpi.Op;
import java.util.Arrays;
import java.util.Locale;

/**
 * Diffusion on a torus. The ranks form a grid, and each has a square tile with a halo of one cell.
 * A cosine wave only shrinks under diffusion, so the result is checked against the exact one. The
 * argument is the number of steps.
 */
public final class HaloStencil {
  private static final int TILE = 64;
  private static final int WIDTH = TILE + 2;
  private static final double RATE = 0.2;
  private static final Datatype COLUMN = Datatype.DOUBLE.vector(TILE, 1, WIDTH);

  private final CartesianComm grid;
  private final int steps;
  private Doubles now = Memory.host().doubles(WIDTH * WIDTH);
  private Doubles next = Memory.host().doubles(WIDTH * WIDTH);

  private HaloStencil(CartesianComm grid, int steps) {
    this.grid = grid;
    this.steps = steps;
  }

  public static void main(String[] arguments) {
    Mpi.run(
        mpi -> {
          try (var grid = mpi.world().cartesian(new int[2], new boolean[] {true, true})) {
            new HaloStencil(grid, arguments.length > 0 ? Integer.parseInt(arguments[0]) : 100)
                .solveAndCheck();
          }
        });
  }

  private void solveAndCheck() {
    for (int y = 1; y <= TILE; y++) {
      for (int x = 1; x <= TILE; x++) {
        now.set(y * WIDTH + x, wave(0, y) * wave(1, x));
      }
    }
    long start = System.nanoTime();
    for (int step = 0; step < steps; step++) {
      exchangeHalos();
      diffuse();
    }
    double seconds = (System.nanoTime() - start) / 1e9;
    double error = grid.allReduce(largestError(), Op.MAX);
    if (!(error < 1e-12)) {
      throw new IllegalStateException("The solution is off by " + error);
    }
    if (grid.rank() == 0) {
      System.out.printf(
          Locale.ROOT,
          "grid %s, largest error %.1e, %.3f s%n",
          Arrays.toString(grid.dimensions()),
          error,
          seconds);
    }
  }

  private void exchangeHalos() {
    shift(0, -1, row(1), row(TILE + 1));
    shift(0, +1, row(TILE), row(0));
    shift(1, -1, column(1), column(TILE + 1));
    shift(1, +1, column(TILE), column(0));
  }

  /** Sends an edge one step along an axis, and fills the halo on the opposite side. */
  private void shift(int axis, int step, Buffer edge, Buffer halo) {
    grid.sendReceive(edge, grid.neighbor(axis, step), halo, grid.neighbor(axis, -step), 0);
  }

  private Buffer row(int y) {
    return now.slice(y * WIDTH + 1, TILE);
  }

  private Buffer column(int x) {
    return now.slice(WIDTH + x, TILE * WIDTH).as(COLUMN);
  }

  private void diffuse() {
    for (int y = 1; y <= TILE; y++) {
      for (int i = y * WIDTH + 1; i <= y * WIDTH + TILE; i++) {
        double around = now.get(i - 1) + now.get(i + 1) + now.get(i - WIDTH) + now.get(i + WIDTH);
        next.set(i, now.get(i) + RATE * (around - 4 * now.get(i)));
      }
    }
    Doubles previous = now;
    now = next;
    next = previous;
  }

  private double largestError() {
    double perStep = 1 - 2 * RATE * (2 - Math.cos(angle(0)) - Math.cos(angle(1)));
    double largest = 0;
    for (int y = 1; y <= TILE; y++) {
      for (int x = 1; x <= TILE; x++) {
        double exact = Math.pow(perStep, steps) * wave(0, y) * wave(1, x);
        largest = Math.max(largest, Math.abs(now.get(y * WIDTH + x) - exact));
      }
    }
    return largest;
  }

  private double wave(int axis, int cell) {
    return Math.cos(angle(axis) * (grid.coordinates()[axis] * TILE + cell));
  }

  private double angle(int axis) {
    return 2 * Math.PI / (grid.dimensions()[axis] * TILE);
  }
}
