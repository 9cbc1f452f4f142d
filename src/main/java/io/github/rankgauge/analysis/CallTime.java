package io.github.rankgauge.analysis;

import io.github.rankgauge.internal.Ranges;
import io.github.rankgauge.internal.Units;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** The samples in which one call is put to one use. Times are the mean over all ranks. */
final class CallTime {
  static final int PHASES = 10;

  /** A rank with less than this share of the greatest rank's time is not named. */
  private static final double NAMED_SHARE = 0.2;

  final Key key;
  private final double nanosOfSample;
  private final Map<String, int[]> byLateSite = new LinkedHashMap<>();
  private final int[] byPhase = new int[PHASES];

  // An entry for each sample, which takes far less than a map with one for each rank.
  private int[] ranks = new int[4];
  private int[] roots = new int[4];
  private int samples;

  /** The function and the site are empty if they are not known. */
  record Key(Timeline.Use use, String function, String site) {}

  CallTime(Key key, double nanosOfSample) {
    this.key = key;
    this.nanosOfSample = nanosOfSample;
  }

  void add(int rank, int root, String lateSite, int phase) {
    if (samples == ranks.length) {
      ranks = Arrays.copyOf(ranks, 2 * samples);
      roots = Arrays.copyOf(roots, 2 * samples);
    }
    ranks[samples] = rank;
    roots[samples++] = root;
    byLateSite.computeIfAbsent(lateSite, any -> new int[1])[0]++;
    byPhase[phase]++;
  }

  double nanos() {
    return samples * nanosOfSample;
  }

  double nanosInPhase(int phase) {
    return byPhase[phase] * nanosOfSample;
  }

  /** The part that one rank spends. */
  double nanosOf(int rank) {
    return nanosWith(ranks, rank);
  }

  /** The part that one rank causes. */
  double nanosCausedBy(int root) {
    return nanosWith(roots, root);
  }

  Ranges ranks() {
    return named(ranks);
  }

  Ranges roots() {
    return named(roots);
  }

  Optional<String> site() {
    return Optional.of(key.site).filter(site -> !site.isEmpty());
  }

  /** The call at which the late ranks arrive most often. */
  Optional<String> lateSite() {
    String site =
        Collections.max(byLateSite.entrySet(), Map.Entry.comparingByValue(Arrays::compare))
            .getKey();
    return Optional.of(site).filter(known -> !known.isEmpty());
  }

  /** In each rank's own time, which is the mean's times the number of ranks. */
  void addTo(RankMatrix matrix, double allRanks) {
    for (int sample = 0; sample < samples; sample++) {
      matrix.add(ranks[sample], roots[sample], nanosOfSample * allRanks, 1);
    }
  }

  Wait asWait() {
    return new Wait(
        nanos() / Units.NANOS_PER_SECOND,
        key.function,
        site(),
        ranks().toString(),
        roots().toString(),
        lateSite());
  }

  private double nanosWith(int[] column, int rank) {
    return (double) Arrays.stream(column, 0, samples).filter(any -> any == rank).count()
        * nanosOfSample;
  }

  private Ranges named(int[] column) {
    int[] counts = new int[Arrays.stream(column, 0, samples).max().orElse(0) + 1];
    Arrays.stream(column, 0, samples).forEach(rank -> counts[rank]++);
    double least = NAMED_SHARE * Arrays.stream(counts).max().orElse(0);
    return Ranges.of(IntStream.range(0, counts.length).filter(rank -> counts[rank] >= least));
  }
}
