package io.github.rankgauge.machine;

import io.github.rankgauge.internal.Units;
import io.github.rankgauge.measure.Samples;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.LongConsumer;
import java.util.function.LongFunction;

/**
 * Times a table's points. All ranks begin a batch together, and the slowest counts. A point's
 * batches are spread over several sweeps through all sizes, so that a slow spell of the machine
 * moves no median.
 */
final class Sampler {
  private static final double BATCH_SECONDS = 500e-6;
  private static final double SECONDS_FOR_POINT = 0.25;
  private static final int SWEEPS = 3;
  private static final int USUAL_REPETITIONS = 21;
  private static final int FEWEST_REPETITIONS = 6;
  private static final int TRIALS = 3;

  private final Party party;
  private final OptionalInt repetitions;

  /** One point's batches. */
  private static final class Series {
    final Workload work;
    final LongConsumer way;
    final long operations;
    final double[] seconds;

    Series(Workload work, LongConsumer way, long operations, int repetitions) {
      this.work = work;
      this.way = way;
      this.operations = operations;
      seconds = new double[repetitions];
    }
  }

  Sampler(Party party, OptionalInt repetitions) {
    this.party = party;
    this.repetitions = repetitions;
  }

  /** Collective. */
  Table measure(String name, double transfers, List<Long> sizes, LongFunction<Workload> workOf) {
    List<Series> all = sizes.stream().map(bytes -> prepare(name, workOf.apply(bytes))).toList();
    for (int sweep = 0; sweep < SWEEPS; sweep++) {
      for (Series series : all) {
        int count = series.seconds.length;
        // Another size has had the caches meanwhile.
        series.way.accept(series.operations);
        for (int i = sweep * count / SWEEPS; i < (sweep + 1) * count / SWEEPS; i++) {
          series.seconds[i] = time(series.way, series.operations) / series.work.parts();
        }
      }
    }
    List<Point> points = new ArrayList<>();
    for (int i = 0; i < all.size(); i++) {
      Samples samples = new Samples(party.largest(all.get(i).seconds));
      points.add(new Point(sizes.get(i), samples.median(), samples.spread()));
    }
    return new Table(name, transfers, points);
  }

  private Series prepare(String name, Workload work) {
    LongConsumer best = work.ways().get(0);
    double least = Double.POSITIVE_INFINITY;
    for (LongConsumer way : work.ways()) {
      work.spoil().run();
      way.accept(1);
      party.attempt(
          () -> {
            if (!work.isRight().getAsBoolean()) {
              throw new IllegalStateException("The benchmark " + name + " gave a wrong result");
            }
          });
      double seconds = estimate(way);
      if (seconds < least) {
        least = seconds;
        best = way;
      }
    }
    int affordable = (int) Math.max(FEWEST_REPETITIONS, SECONDS_FOR_POINT / least);
    return new Series(
        work,
        best,
        operationsFor(least),
        repetitions.orElse(Math.min(USUAL_REPETITIONS, affordable)));
  }

  /** The first trial is of one operation, and each sizes the next. */
  private double estimate(LongConsumer way) {
    double least = Double.POSITIVE_INFINITY;
    for (int trial = 0; trial < TRIALS; trial++) {
      least = Math.min(least, party.largest(time(way, operationsFor(least)))[0]);
    }
    return least;
  }

  private static long operationsFor(double seconds) {
    return Math.max(1, (long) Math.ceil(BATCH_SECONDS / seconds));
  }

  private double time(LongConsumer way, long operations) {
    party.barrier();
    long start = System.nanoTime();
    way.accept(operations);
    long nanos = Math.max(1, System.nanoTime() - start);
    return (double) nanos / Units.NANOS_PER_SECOND / (double) operations;
  }
}
