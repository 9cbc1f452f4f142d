package io.github.rankgauge.tune;

import io.github.rankgauge.internal.Units;
import io.github.rankgauge.mpi.internal.CollectiveKind;
import io.github.rankgauge.run.CallGroup;
import io.github.rankgauge.run.CallSums;
import io.github.rankgauge.run.Run;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;

/** The blocking collectives on which a measured program has spent its time. */
final class MeasuredCalls {
  private static final double LEAST_SHARE = 0.01;

  private final int worldSize;
  private final Map<Key, CallSums> calls = new LinkedHashMap<>();

  private record Key(CollectiveKind target, int ranks, long bucket) {}

  MeasuredCalls(Run run) {
    worldSize = Math.max(1, run.nodeOfRank().size());
    for (var function : run.calls().entrySet()) {
      CollectiveKind.named(function.getKey())
          .ifPresent(target -> function.getValue().forEach(group -> add(target, group)));
    }
    double all = calls.values().stream().mapToDouble(CallSums::time).sum();
    calls.values().removeIf(sums -> sums.time() < LEAST_SHARE * all);
  }

  /** Those that a job of so many ranks can measure. */
  List<MeasurementSeries> experiments(
      List<CollectiveKind> targets, int ranks, Consumer<String> warn) {
    Map<MeasurementSeries, Set<Long>> sizes =
        new TreeMap<>(
            Comparator.comparingInt(MeasurementSeries::ranks)
                .thenComparing(MeasurementSeries::target));
    for (var call : calls.entrySet()) {
      Key key = call.getKey();
      if (targets.contains(key.target())) {
        MeasurementSeries unsized = new MeasurementSeries(key.target(), key.ranks(), List.of());
        sizes.computeIfAbsent(unsized, any -> new TreeSet<>()).add(sizeOf(key, call.getValue()));
      }
    }
    if (sizes.isEmpty()) {
      throw new IllegalArgumentException("--from: the run has no collective that can be tuned");
    }
    List<MeasurementSeries> tooLarge =
        sizes.keySet().stream().filter(one -> one.ranks() > ranks).toList();
    if (tooLarge.size() == sizes.size()) {
      throw new IllegalArgumentException(
          "--from: the run has " + tooLarge.get(0) + ", and this job has only " + ranks);
    }
    tooLarge.forEach(one -> warn.accept("skipping " + one + ", since this job has only " + ranks));
    tooLarge.forEach(sizes::remove);
    List<MeasurementSeries> all = new ArrayList<>();
    sizes.forEach(
        (one, own) -> all.add(new MeasurementSeries(one.target(), one.ranks(), List.copyOf(own))));
    return all;
  }

  /** The seconds that a rank has spent in these calls. */
  double seconds() {
    return calls.values().stream().mapToDouble(CallSums::time).sum()
        / Units.NANOS_PER_SECOND
        / worldSize;
  }

  /** The seconds that a rank would save if each call of that size were so much shorter. */
  double saving(MeasurementSeries series, long size, double secondsOfCall) {
    return calls.entrySet().stream()
            .filter(
                call ->
                    call.getKey().target() == series.target()
                        && call.getKey().ranks() == series.ranks())
            .filter(call -> sizeOf(call.getKey(), call.getValue()) == size)
            .map(Map.Entry::getValue)
            .mapToDouble(
                sums ->
                    Math.min(
                        (double) sums.count() * secondsOfCall,
                        sums.time() / Units.NANOS_PER_SECOND))
            .sum()
        / worldSize;
  }

  private void add(CollectiveKind target, CallGroup group) {
    if (group.commSize() > 1 && group.commSize() <= Integer.MAX_VALUE && group.sums().count() > 0) {
      calls.merge(
          new Key(target, (int) group.commSize(), group.maxBytes()), group.sums(), CallSums::plus);
    }
  }

  /** The mean, in whole doubles where it is that large. */
  private static long sizeOf(Key key, CallSums sums) {
    long mean =
        Math.round(
            sums.bytes()
                / (double) sums.count()
                / (key.target().isRecordedWhole() ? key.ranks() : 1));
    return key.target() == CollectiveKind.BARRIER
        ? 0
        : mean < Double.BYTES ? Math.max(1, mean) : mean / Double.BYTES * Double.BYTES;
  }
}
