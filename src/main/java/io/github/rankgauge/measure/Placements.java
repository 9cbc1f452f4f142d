package io.github.rankgauge.measure;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * Comparisons between two ranks, told apart by where their cores lay. Unbound ranks, and those of a
 * virtual machine, share a cache in some rounds and none in others, which a small message's time in
 * each round shows.
 */
public final class Placements {
  /** Between the tenth and the ninetieth percentile of that time, if there are two placements. */
  private static final double LEAST_STEP = 1.7;

  private static final int FEWEST_ROUNDS = 7;

  private final List<Series> all = new ArrayList<>();

  private record Series(
      String name,
      long bytes,
      Interleaving.Cost cost,
      String yardstick,
      Samples reference,
      Samples latency) {
    Comparison over(String suffix, IntPredicate rounds) {
      return Comparison.of(
          name + suffix,
          bytes,
          new Interleaving.Cost(cost.seconds().only(rounds), cost.allocatedBytes()),
          yardstick,
          reference.only(rounds));
    }
  }

  /** As {@link Comparison#of}, with the small message's time in the same rounds. */
  public void add(
      String name,
      long bytes,
      Interleaving.Cost cost,
      String yardstick,
      Samples reference,
      Samples latency) {
    all.add(new Series(name, bytes, cost, yardstick, reference, latency));
  }

  /** One for each that was added, or if there were two placements, one for each that it has met. */
  public List<Comparison> comparisons() {
    Samples latencies =
        new Samples(
            all.stream().flatMapToDouble(one -> Arrays.stream(one.latency().byRound())).toArray());
    if (all.isEmpty() || latencies.quantile(0.9) < LEAST_STEP * latencies.quantile(0.1)) {
      return all.stream().map(one -> one.over("", round -> true)).toList();
    }
    double border = Math.sqrt(latencies.quantile(0.1) * latencies.quantile(0.9));
    List<Comparison> results = new ArrayList<>();
    for (Series one : all) {
      double[] latency = one.latency().byRound();
      IntPredicate near = round -> latency[round] < border;
      long nearRounds = IntStream.range(0, latency.length).filter(near).count();
      long least = Math.min(FEWEST_ROUNDS, (latency.length + 1) / 2);
      if (nearRounds >= least) {
        results.add(one.over(" (near)", near));
      }
      if (latency.length - nearRounds >= least) {
        results.add(one.over(" (far)", near.negate()));
      }
    }
    return results;
  }
}
