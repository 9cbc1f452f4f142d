import io.github.rankgauge.collectives.Collectives;
import io.github.rankgauge.machine.MachineModel;
import io.github.rankgauge.machine.SparseMatrix;
import io.github.rankgauge.memory.Doubles;
import io.github.rankgauge.memory.Memory;
import io.github.rankgauge.monitor.Region;
import io.github.rankgauge.mpi.CartesianComm;
import io.github.rankgauge.mpi.Mpi;
import io.github.rankgauge.mpi.Op;
import java.util.Arrays;
import java.util.Locale;
import java.util.function.DoubleUnaryOperator;

/**
 * Solves A x = b by conjugate gradients, where A is the five-point Laplacian on a square, stored in
 * compressed rows. Each rank has a strip of the square. The right-hand side is made from a known
 * solution, against which x is checked. At the end, the product's time is held against the machine.
 *
 * <p>Arguments: the square's side, 200 by default. It solves with MPI's allreduce and with that of
 * {@link Collectives} in turn, and prints both times.
 */
public final class ConjugateGradient {
  private static final double TOLERANCE = 1e-10;
  private static final Region PRODUCT = Region.named("product");

  private final CartesianComm strips;
  private final int side;
  private final int firstRow;
  private final int rows;

  // A vector has a ghost row before its own elements, which are begin to end, and one after them.
  private final int begin;
  private final int end;

  private final int[] rowStart;
  private final int[] column;
  private final double[] value;
  private final SparseMatrix shape;

  private DoubleUnaryOperator sumOverRanks;

  private ConjugateGradient(CartesianComm strips, int side) {
    this.strips = strips;
    this.side = side;
    begin = side;
    sumOverRanks = part -> strips.allReduce(part, Op.SUM);
    firstRow = side * strips.rank() / strips.size();
    rows = side * (strips.rank() + 1) / strips.size() - firstRow;
    end = begin + rows * side;
    rowStart = new int[end - begin + 1];
    column = new int[5 * (end - begin)];
    value = new double[column.length];
    int count = 0;
    for (int i = begin; i < end; i++) {
      for (int j : new int[] {i - side, i - 1, i, i + 1, i + side}) {
        if (Math.abs(j - i) == side || j / side == i / side) {
          column[count] = j;
          value[count++] = j == i ? 4 : -1;
        }
      }
      rowStart[i - begin + 1] = count;
    }
    shape =
        new SparseMatrix(end - begin, end + side, count)
            .withHalo(strips.size() > 1 ? side * Double.BYTES : 0);
  }

  public static void main(String[] arguments) {
    Mpi.run(
        mpi -> {
          int side = arguments.length > 0 ? Integer.parseInt(arguments[0]) : 200;
          ConjugateGradient solver = new ConjugateGradient(mpi.world().cartesian(0), side);
          solver.compareCollectives();
          solver.compareWithMachine();
        });
  }

  /** The first half of the rounds are the JIT's. */
  private void compareCollectives() {
    int rounds = 15 + 200_000 / (side * side);
    double[][] seconds = new double[2][rounds];
    try (Collectives fast = Collectives.on(strips)) {
      DoubleUnaryOperator[] sums = {sumOverRanks, part -> fast.allReduce(part, Op.SUM)};
      for (int round = -rounds; round < rounds; round++) {
        for (int way = 0; way < 2; way++) {
          sumOverRanks = sums[way];
          seconds[way][Math.max(round, 0)] = solveAndCheck(round == 0 && way == 1);
        }
      }
    }
    Arrays.stream(seconds).forEach(Arrays::sort);
    print(
        "A solve takes %.3f ms with MPI's allreduce, and %.3f ms with Collectives%n",
        1e3 * seconds[0][rounds / 2], 1e3 * seconds[1][rounds / 2]);
  }

  /** Returns the solver's seconds. */
  private double solveAndCheck(boolean tell) {
    Doubles exact = vector();
    Doubles b = vector();
    Doubles x = vector();
    for (int i = begin; i < end; i++) {
      exact.set(i, Math.sin(firstRow * side + i));
    }
    multiply(exact, b);

    strips.barrier();
    long start = System.nanoTime();
    int iterations = solve(b, x);
    double seconds = (System.nanoTime() - start) / 1e9;

    combine(x, 1, -1, exact);
    double error = Math.sqrt(dot(x, x) / dot(exact, exact));
    if (!(error < 1e-6)) {
      throw new IllegalStateException("The solution is off by " + error);
    }
    if (tell) {
      print("%d iterations, relative error %.1e%n", iterations, error);
    }
    return seconds;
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
    strips.sendReceive(x.slice(begin, side), above, x.slice(end, side), below, 0);
    strips.sendReceive(x.slice(end - side, side), below, x.slice(0, side), above, 0);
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
    return sumOverRanks.applyAsDouble(sum);
  }

  private Doubles vector() {
    return Memory.host().doubles((rows + 2L) * side);
  }

  private void print(String format, Object... arguments) {
    if (strips.rank() == 0) {
      System.out.printf(Locale.ROOT, format, arguments);
    }
  }
}
