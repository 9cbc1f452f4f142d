package io.github.rankgauge.machine;

import io.github.rankgauge.measure.BatchTimer;
import io.github.rankgauge.measure.JitCompiler;
import io.github.rankgauge.measure.Samples;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.LongConsumer;
import java.util.function.LongFunction;

/**
 * Times a table's points. All ranks begin a batch together, and the slowest counts. A point's
 * batches are spread over several sweeps through all sizes, so that a slow spell of the machine
 * moves no median.
 */
final class TableTimer {
  private static final double SHORTEST_BATCH = 500e-6;

  /** A table with few points has longer batches, or one hiccup could cover them all. */
  private static final double SHORTEST_ROUND = 5e-3;

  private static final double SECONDS_FOR_POINT = 0.25;
  private static final int SWEEPS = 3;
  private static final int USUAL_REPETITIONS = 21;
  private static final int FEWEST_REPETITIONS = 6;
  private static final int ESTIMATES = 3;
  private static final double CLEARLY_SLOWER = 1.25;

  private final BenchmarkRanks ranks;
  private final OptionalInt repetitions;
  private final List<Long> sizes;
  private final double batchSeconds;

  /** The batches of one variant at one size. */
  private record Batches(
      LongConsumer variant,
      int parts,
      double estimate,
      @SuppressWarnings("ArrayRecordComponent") double[] seconds) {}

  TableTimer(BenchmarkRanks ranks, OptionalInt repetitions, List<Long> sizes) {
    this.ranks = ranks;
    this.repetitions = repetitions;
    this.sizes = sizes;
    batchSeconds = Math.max(SHORTEST_BATCH, SHORTEST_ROUND / sizes.size());
  }

  /** Collective. */
  Table measure(String name, double transfers, LongFunction<Workload> workOf) {
    JitCompiler.await();
    List<List<Batches>> all =
        sizes.stream().map(bytes -> prepare(name, workOf.apply(bytes))).toList();
    for (int sweep = 0; sweep < SWEEPS; sweep++) {
      JitCompiler.await();
      for (Batches batches : all.stream().flatMap(List::stream).toList()) {
        int count = batches.seconds.length;
        long operations = operationsFor(batches.estimate);
        // Warms the caches, which another size has used meanwhile.
        batches.variant.accept(operations);
        for (int i = sweep * count / SWEEPS; i < (sweep + 1) * count / SWEEPS; i++) {
          batches.seconds[i] = time(batches.variant, operations) / batches.parts;
        }
      }
    }
    List<Point> points = new ArrayList<>();
    for (int i = 0; i < all.size(); i++) {
      Samples fastest =
          all.get(i).stream()
              .map(batches -> new Samples(ranks.largest(batches.seconds)))
              .min(Comparator.comparingDouble(Samples::median))
              .orElseThrow();
      points.add(new Point(sizes.get(i), fastest.median(), fastest.spread()));
    }
    return new Table(name, transfers, points);
  }

  /** Checks each variant, and keeps those that may be the fastest. */
  private List<Batches> prepare(String name, Workload work) {
    List<Batches> all = new ArrayList<>();
    for (LongConsumer variant : work.variants()) {
      work.clearResult().run();
      variant.accept(1);
      ranks.attempt(
          () -> {
            if (!work.isRight().getAsBoolean()) {
              throw new IllegalStateException("The benchmark " + name + " gave a wrong result");
            }
          });
      double seconds = estimate(variant);
      int affordable = (int) Math.max(FEWEST_REPETITIONS, SECONDS_FOR_POINT / seconds);
      int count = repetitions.orElse(Math.min(USUAL_REPETITIONS, affordable));
      all.add(new Batches(variant, work.parts(), seconds, new double[count]));
    }
    double least = all.stream().mapToDouble(batches -> batches.estimate).min().orElseThrow();
    return all.stream().filter(batches -> batches.estimate <= CLEARLY_SLOWER * least).toList();
  }

  /** The first estimate times one operation, and each sets the batch size of the next. */
  private double estimate(LongConsumer variant) {
    double least = Double.POSITIVE_INFINITY;
    for (int attempt = 0; attempt < ESTIMATES; attempt++) {
      least = Math.min(least, ranks.largest(time(variant, operationsFor(least)))[0]);
    }
    return least;
  }

  private long operationsFor(double seconds) {
    return Math.max(1, (long) Math.ceil(batchSeconds / seconds));
  }

  private double time(LongConsumer variant, long operations) {
    ranks.barrier();
    return BatchTimer.secondsEach(variant, operations);
  }
}
