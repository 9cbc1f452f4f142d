import io.github.rankgauge.memory.Doubles;
import io.github.rankgauge.memory.Memory;
import io.github.rankgauge.mpi.CartesianComm;
import io.github.rankgauge.mpi.Mpi;
import io.github.rankgauge.mpi.Op;
import java.util.Locale;

/**
 * Solves A x = b by conjugate gradients, where A is the five-point Laplacian on a square. Each rank
 * has a strip of rows. The right-hand side is made from a known solution, against which x is
 * checked.
 */
public final class ConjugateGradient {
  private static final int SIZE = 200;
  private static final double TOLERANCE = 1e-10;

  private final CartesianComm strips;
  private final int firstRow;
  private final int rows;

  // A vector has a ghost row before its own elements, which are begin to end, and one after them.
  private final int begin = SIZE;
  private final int end;

  private ConjugateGradient(CartesianComm strips) {
    this.strips = strips;
    firstRow = SIZE * strips.rank() / strips.size();
    rows = SIZE * (strips.rank() + 1) / strips.size() - firstRow;
    end = begin + rows * SIZE;
  }

  public static void main(String[] arguments) {
    Mpi.run(mpi -> new ConjugateGradient(mpi.world().cartesian(0)).solveAndCheck());
  }

  private void solveAndCheck() {
    Doubles exact = vector();
    Doubles b = vector();
    Doubles x = vector();
    for (int i = begin; i < end; i++) {
      exact.set(i, Math.sin(firstRow * SIZE + i));
    }
    multiply(exact, b);

    int iterations = solve(b, x);

    combine(x, 1, -1, exact);
    double error = Math.sqrt(dot(x, x) / dot(exact, exact));
    if (!(error < 1e-6)) {
      throw new IllegalStateException("The solution is off by " + error);
    }
    if (strips.rank() == 0) {
      System.out.printf(Locale.ROOT, "%d iterations, relative error %.1e%n", iterations, error);
    }
  }

  /** Improves x, which starts as zero, and returns the number of iterations. */
  private int solve(Doubles b, Doubles x) {
    Doubles residual = vector();
    Doubles direction = vector();
    Doubles product = vector();
    b.copyTo(residual);
    b.copyTo(direction);
    double squaredNorm = dot(residual, residual);
    double goal = TOLERANCE * TOLERANCE * squaredNorm;
    int iterations = 0;
    for (; squaredNorm > goal; iterations++) {
      multiply(direction, product);
      double alpha = squaredNorm / dot(direction, product);
      combine(x, 1, alpha, direction);
      combine(residual, 1, -alpha, product);
      double previous = squaredNorm;
      squaredNorm = dot(residual, residual);
      combine(direction, squaredNorm / previous, 1, residual);
    }
    return iterations;
  }

  /** y = A x. */
  private void multiply(Doubles x, Doubles y) {
    int above = strips.neighbor(0, -1);
    int below = strips.neighbor(0, 1);
    strips.sendReceive(x.slice(begin, SIZE), above, x.slice(end, SIZE), below, 0);
    strips.sendReceive(x.slice(end - SIZE, SIZE), below, x.slice(0, SIZE), above, 0);
    for (int i = begin; i < end; i++) {
      double left = i % SIZE > 0 ? x.get(i - 1) : 0;
      double right = i % SIZE < SIZE - 1 ? x.get(i + 1) : 0;
      y.set(i, 4 * x.get(i) - left - right - x.get(i - SIZE) - x.get(i + SIZE));
    }
  }

  /** y = a y + b x. */
  private void combine(Doubles y, double a, double b, Doubles x) {
    for (int i = begin; i < end; i++) {
      y.set(i, a * y.get(i) + b * x.get(i));
    }
  }

  private double dot(Doubles x, Doubles y) {
    double sum = 0;
    for (int i = begin; i < end; i++) {
      sum += x.get(i) * y.get(i);
    }
    return strips.allReduce(sum, Op.SUM);
  }

  private Doubles vector() {
    return Memory.host().doubles((rows + 2L) * SIZE);
  }
}
