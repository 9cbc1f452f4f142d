package io.github.rankgauge.report.html;

import java.util.function.DoubleFunction;
import java.util.function.IntToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** A chart's axis: how it spaces values, where its ticks are, and how they read. */
record Axis(Kind kind, DoubleFunction<String> label) {
  private static final int FEWEST_TICKS = 5;
  private static final int MOST_TICKS = 14;

  /** Ever finer ticks within a power of ten. */
  private static final double[][] STEPS = {
    {1},
    {1, 3},
    {1, 2, 5},
    {1, 1.5, 2, 3, 5, 7},
    {1, 1.2, 1.4, 1.6, 1.8, 2, 2.5, 3, 3.5, 4, 5, 6, 7, 8, 9}
  };

  enum Kind {
    /** It begins at 0. */
    LINEAR,
    LOGARITHMIC,
    /** Logarithmic, with its ticks at powers of two. */
    DOUBLING
  }

  /** Not finite for a value that the axis cannot show. */
  double place(double value) {
    return kind == Kind.LINEAR ? value : Math.log(value);
  }

  /** At least two, from at most the least value to at least the greatest. */
  double[] ticks(double least, double most) {
    if (kind == Kind.LINEAR) {
      return linearTicks(most > 0 ? most : 1);
    } else if (kind == Kind.DOUBLING) {
      return logarithmicTicks(least, most, 2, STEPS[0]);
    }
    double[] ticks = {};
    for (int i = 0; i < STEPS.length && ticks.length < FEWEST_TICKS; i++) {
      ticks = logarithmicTicks(least, Math.max(most, 2 * least), 10, STEPS[i]);
    }
    return ticks;
  }

  private static double[] linearTicks(double most) {
    double power = Math.pow(10, Math.floor(Math.log10(most / FEWEST_TICKS)));
    double step =
        DoubleStream.of(1, 2, 5, 10)
            .map(factor -> factor * power)
            .filter(any -> any * (FEWEST_TICKS + 1) >= most)
            .findFirst()
            .orElse(most);
    return IntStream.rangeClosed(0, (int) Math.ceil(most / step - 1e-9))
        .mapToDouble(tick -> tick * step)
        .toArray();
  }

  private static double[] logarithmicTicks(double least, double most, int base, double[] steps) {
    IntToDoubleFunction tick =
        n -> steps[Math.floorMod(n, steps.length)] * Math.pow(base, Math.floorDiv(n, steps.length));
    // Rounding must not push a value that lies on a tick beyond it.
    int low = steps.length * (int) Math.floor(Math.log(least) / Math.log(base) + 1e-9);
    while (tick.applyAsDouble(low + 1) <= least * (1 + 1e-9)) {
      low++;
    }
    int span = 1;
    while (tick.applyAsDouble(low + span) < most * (1 - 1e-9)) {
      span++;
    }
    int first = low;
    int stride = (span - 1) / (MOST_TICKS - 1) + 1;
    return IntStream.rangeClosed(0, (span - 1) / stride + 1)
        .mapToDouble(n -> tick.applyAsDouble(first + n * stride))
        .toArray();
  }
}
