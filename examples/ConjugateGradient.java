import io.github.rankgauge.machine.MachineModel;
import io.github.rankgauge.machine.SparseMatrix;
import io.github.rankgauge.memory.Doubles;
import io.github.rankgauge.memory.Memory;
import io.github.rankgauge.monitor.Region;
import io.github.rankgauge.mpi.CartesianComm;
import io.github.rankgauge.mpi.Mpi;
import io.github.rankgauge.mpi.Op;
import java.util.Locale;

/**
 * Solves A x = b by conjugate gradients, where A is the five-point Laplacian on a square, stored in
 * compressed rows. Each rank has a strip of the square. The right-hand side is made from a known
 * solution, against which x is checked. At the end, the product's time is held against the machine.
 */
public final class ConjugateGradient {
  private static final int SIZE = 200;
  private static final double TOLERANCE = 1e-10;
  private static final Region PRODUCT = Region.named("product");

  private final CartesianComm strips;
  private final int firstRow;
  private final int rows;

  // A vector has a ghost row before its own elements, which are begin to end, and one after them.
  private final int begin = SIZE;
  private final int end;

  private final int[] rowStart;
  private final int[] column;
  private final double[] value;
  private final SparseMatrix shape;

  private ConjugateGradient(CartesianComm strips) {
    this.strips = strips;
    firstRow = SIZE * strips.rank() / strips.size();
    rows = SIZE * (strips.rank() + 1) / strips.size() - firstRow;
    end = begin + rows * SIZE;
    rowStart = new int[end - begin + 1];
    column = new int[5 * (end - begin)];
    value = new double[column.length];
    int count = 0;
    for (int i = begin; i < end; i++) {
      for (int j : new int[] {i - SIZE, i - 1, i, i + 1, i + SIZE}) {
        if (Math.abs(j - i) == SIZE || j / SIZE == i / SIZE) {
          column[count] = j;
          value[count++] = j == i ? 4 : -1;
        }
      }
      rowStart[i - begin + 1] = count;
    }
    shape =
        new SparseMatrix(end - begin, end + SIZE, count)
            .withHalo(strips.size() > 1 ? SIZE * Double.BYTES : 0);
  }

  public static void main(String[] arguments) {
    Mpi.run(
        mpi -> {
          ConjugateGradient solver = new ConjugateGradient(mpi.world().cartesian(0));
          solver.solveAndCheck();
          solver.compareWithMachine();
        });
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
    print("%d iterations, relative error %.1e%n", iterations, error);
  }

  private void compareWithMachine() {
    int products = 1000;
    Doubles x = vector();
    Doubles y = vector();
    strips.barrier();
    long start = System.nanoTime();
    for (int i = 0; i < products; i++) {
      multiply(x, y);
    }
    double measured = strips.allReduce((System.nanoTime() - start) / 1e9 / products, Op.MAX);

    // Every rank must ask for the same sizes. The halo is that of the strips.
    long largest = strips.allReduce((long) value.length * Double.BYTES, Op.MAX);
    var survey = MachineModel.on(strips).threads(1).repetitions(5).upTo(largest).stream().launch();
    MachineModel model =
        (strips.size() > 1 ? survey.sizes(shape.haloBytes()).halo() : survey).model();
    double bound = strips.allReduce(model.sparseProduct(shape), Op.MAX);
    print(
        "A product takes %.1f us, %.1f times the machine's bound of %.1f us%n",
        1e6 * measured, measured / bound, 1e6 * bound);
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
    PRODUCT.start();
    for (int row = 0; row < end - begin; row++) {
      double sum = 0;
      for (int at = rowStart[row]; at < rowStart[row + 1]; at++) {
        sum += value[at] * x.get(column[at]);
      }
      y.set(begin + row, sum);
    }
    PRODUCT.stop();
    PRODUCT.moved(shape.bytes());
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

  private void print(String format, Object... arguments) {
    if (strips.rank() == 0) {
      System.out.printf(Locale.ROOT, format, arguments);
    }
  }
}
