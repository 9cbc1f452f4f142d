package io.github.rankgauge.bench;

import io.github.rankgauge.measure.Comparison;
import io.github.rankgauge.measure.Interleaving;
import io.github.rankgauge.memory.Buffer;
import io.github.rankgauge.memory.Doubles;
import io.github.rankgauge.memory.Memory;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;

/** Loops of get and set over a buffer, beside the same loops over arrays. */
public final class BufferBenchmark {
  private static final String YARDSTICK = "the same loop over double[]";
  private static final List<Integer> LENGTHS = List.of(1 << 11, 1 << 22);
  private static final int ELEMENTS_IN_BATCH = 1 << 20;

  private BufferBenchmark() {}

  /** In the first-level cache, and far beyond the second. */
  public static List<Comparison> run() {
    List<Comparison> results = new ArrayList<>();
    for (int length : LENGTHS) {
      results.add(
          compare(
              "axpy by addScaled", length, (x, y) -> y.addScaled(0.5, x), BufferBenchmark::axpy));
      results.add(compare("axpy", length, BufferBenchmark::axpy, BufferBenchmark::axpy));
      results.add(compare("stencil", length, BufferBenchmark::stencil, BufferBenchmark::stencil));
      results.add(compare("dot product", length, BufferBenchmark::dot, BufferBenchmark::dot));
    }
    return results;
  }

  private static Comparison compare(
      String name,
      int length,
      BiConsumer<Doubles, Doubles> ours,
      BiConsumer<double[], double[]> plain) {
    double[] from = IntStream.range(0, length).mapToDouble(Math::sqrt).toArray();
    double[] to = new double[length];
    try (Doubles x = Memory.host().doubles(length);
        Doubles y = Memory.host().doubles(length)) {
      Buffer.of(from).copyTo(x);
      Interleaving batches =
          new Interleaving(30, 101, Math.max(1, ELEMENTS_IN_BATCH / length), () -> {});
      List<Interleaving.Cost> costs =
          batches.measure(List.of(repeated(ours, x, y), repeated(plain, from, to)));
      if (IntStream.range(0, length).anyMatch(i -> y.get(i) != to[i])) {
        throw new IllegalStateException("The " + name + " gave a wrong result");
      }
      return Comparison.of(
          name, (long) length * Double.BYTES, costs.get(0), YARDSTICK, costs.get(1).seconds());
    }
  }

  private static <T> LongConsumer repeated(BiConsumer<T, T> loop, T x, T y) {
    return times -> {
      for (long time = 0; time < times; time++) {
        loop.accept(x, y);
      }
    };
  }

  private static void axpy(Doubles x, Doubles y) {
    for (int i = 0; i < x.length(); i++) {
      y.set(i, y.get(i) + 0.5 * x.get(i));
    }
  }

  private static void axpy(double[] x, double[] y) {
    for (int i = 0; i < x.length; i++) {
      y[i] = y[i] + 0.5 * x[i];
    }
  }

  private static void stencil(Doubles x, Doubles y) {
    for (int i = 1; i < x.length() - 1; i++) {
      y.set(i, x.get(i) + 0.2 * (x.get(i - 1) + x.get(i + 1) - 2 * x.get(i)));
    }
  }

  private static void stencil(double[] x, double[] y) {
    for (int i = 1; i < x.length - 1; i++) {
      y[i] = x[i] + 0.2 * (x[i - 1] + x[i + 1] - 2 * x[i]);
    }
  }

  private static void dot(Doubles x, Doubles y) {
    double sum = 0;
    for (int i = 0; i < x.length(); i++) {
      sum += x.get(i) * y.get(i);
    }
    y.set(0, sum + 1);
  }

  private static void dot(double[] x, double[] y) {
    double sum = 0;
    for (int i = 0; i < x.length; i++) {
      sum += x[i] * y[i];
    }
    y[0] = sum + 1;
  }
}
