package io.github.rankgauge.analysis;

import io.github.rankgauge.internal.Ranges;
import io.github.rankgauge.internal.Units;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/**
 * The time that one call spends on one use, and the ranks and the tenths of the run that have it.
 */
final class CallTime {
  static final int PHASES = 10;

  /** A rank with less than this share of the greatest rank's time is not named. */
  private static final double NAMED_SHARE = 0.2;

  final Key key;
  private final Map<Integer, double[]> byRank = new HashMap<>();
  private final Map<Integer, double[]> byRoot = new HashMap<>();
  private final Map<String, double[]> byLateSite = new LinkedHashMap<>();
  private final double[] byPhase = new double[PHASES];
  private double nanos;

  /** The function and the site are empty if they are not known. */
  record Key(Timeline.Use use, String function, String site) {}

  CallTime(Key key) {
    this.key = key;
  }

  void add(int rank, int root, String lateSite, int phase, double more) {
    addTo(byRank, rank, more);
    addTo(byRoot, root, more);
    addTo(byLateSite, lateSite, more);
    byPhase[phase] += more;
    nanos += more;
  }

  /** As the mean over ranks. */
  double nanos() {
    return nanos;
  }

  double nanosInPhase(int phase) {
    return byPhase[phase];
  }

  /** The part that one rank spends. */
  double nanosOf(int rank) {
    return byRank.getOrDefault(rank, new double[1])[0];
  }

  /** The part that one rank causes. */
  double nanosCausedBy(int root) {
    return byRoot.getOrDefault(root, new double[1])[0];
  }

  Ranges ranks() {
    return named(byRank);
  }

  Ranges roots() {
    return named(byRoot);
  }

  Optional<String> site() {
    return Optional.of(key.site).filter(site -> !site.isEmpty());
  }

  /** The call at which the late ranks arrive most often. */
  Optional<String> lateSite() {
    return Optional.of(greatest(byLateSite).getKey()).filter(site -> !site.isEmpty());
  }

  Wait asWait() {
    return new Wait(
        nanos / Units.NANOS_PER_SECOND,
        key.function,
        site(),
        ranks().toString(),
        roots().toString(),
        lateSite());
  }

  private static <K> void addTo(Map<K, double[]> times, K key, double more) {
    times.computeIfAbsent(key, any -> new double[1])[0] += more;
  }

  private static <K> Map.Entry<K, double[]> greatest(Map<K, double[]> times) {
    return Collections.max(times.entrySet(), Comparator.comparingDouble(one -> one.getValue()[0]));
  }

  private static Ranges named(Map<Integer, double[]> times) {
    double most = greatest(times).getValue()[0];
    return Ranges.of(
        times.entrySet().stream()
            .filter(rank -> rank.getValue()[0] >= NAMED_SHARE * most)
            .mapToInt(Map.Entry::getKey));
  }
}
