package io.github.rankgauge.analysis;

import io.github.rankgauge.run.RegionResult;
import io.github.rankgauge.run.States;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.Predicate;

/** Splits a region's MPI time by use and by call. Times are nanoseconds, as the mean over ranks. */
final class MpiTimes {
  private final Timeline timeline;
  private final boolean[] isInRegion;
  private final List<CallTime> calls;

  /** By function, how many of its samples are transfer, and how many it has. */
  private final Map<String, long[]> functions = new HashMap<>();

  MpiTimes(Timeline timeline, String region, RegionResult result) {
    this.timeline = timeline;
    List<States.Activity> activities = timeline.activities();
    isInRegion = new boolean[activities.size()];
    for (int i = 0; i < isInRegion.length; i++) {
      States.Activity activity = activities.get(i);
      isInRegion[i] = activity.state().isInMpi() && activity.regions().contains(region);
    }
    double samples = (double) countSamples();
    calls = split(timeline.timeInMpi(samples, result) / Math.max(1, samples));
  }

  /** Empty for a run whose samples cannot split it. */
  static Optional<MpiTimes> of(AnalysisScope scope) {
    return scope
        .sampled()
        .timeline()
        .filter(timeline -> !timeline.isTooCoarse())
        .map(timeline -> new MpiTimes(timeline, scope.region(), scope.result()));
  }

  /** The calls with some uses, the costliest first. */
  List<CallTime> calls(Predicate<Timeline.Use> wanted) {
    return calls.stream().filter(call -> wanted.test(call.key.use())).toList();
  }

  double nanos(Predicate<Timeline.Use> wanted) {
    return calls(wanted).stream().mapToDouble(CallTime::nanos).sum();
  }

  /** Empty for a function that no sample has met. */
  OptionalDouble transferShareOf(String function) {
    long[] counts = functions.get(function);
    return counts == null
        ? OptionalDouble.empty()
        : OptionalDouble.of((double) counts[0] / (double) counts[1]);
  }

  private long countSamples() {
    long[][] counts = new long[isInRegion.length][2];
    for (int instant = 0; instant < timeline.instants(); instant++) {
      for (int rank = 0; rank < timeline.ranks(); rank++) {
        long[] own = counts[timeline.activityIndex(instant, rank)];
        own[0] += timeline.use(instant, rank).isTransfer() ? 1 : 0;
        own[1]++;
      }
    }
    long all = 0;
    for (int activity = 0; activity < counts.length; activity++) {
      if (isInRegion[activity] && !timeline.isAfterEnd(activity) && counts[activity][1] > 0) {
        String function = timeline.activities().get(activity).function();
        long[] sums = functions.computeIfAbsent(function, any -> new long[2]);
        sums[0] += counts[activity][0];
        sums[1] += counts[activity][1];
        all += counts[activity][1];
      }
    }
    return all;
  }

  private List<CallTime> split(double nanosOfSample) {
    double nanosAfterEnd = (double) timeline.step() / timeline.ranks();
    Map<CallTime.Key, CallTime> byKey = new LinkedHashMap<>();
    CallTime[][] known = new CallTime[Timeline.Use.values().length][isInRegion.length];
    for (int instant = 0; instant < timeline.instants(); instant++) {
      int phase = instant * CallTime.PHASES / timeline.instants();
      for (int rank = 0; rank < timeline.ranks(); rank++) {
        int own = timeline.activityIndex(instant, rank);
        if (!isInRegion[own]) {
          continue;
        }
        Timeline.Use use = timeline.use(instant, rank);
        int root = timeline.root(instant, rank);
        // A rank that waits for another's transfer is counted at that rank's call.
        int call = use.isTransfer() ? timeline.activityIndex(instant, root) : own;
        if (known[use.ordinal()][call] == null) {
          States.Activity activity = timeline.activities().get(call);
          double nanos = timeline.isAfterEnd(call) ? nanosAfterEnd : nanosOfSample;
          known[use.ordinal()][call] =
              byKey.computeIfAbsent(
                  new CallTime.Key(use, activity.function(), activity.site()),
                  key -> new CallTime(key, nanos));
        }
        known[use.ordinal()][call].add(rank, root, timeline.activity(instant, root).site(), phase);
      }
    }
    return byKey.values().stream()
        .sorted(Comparator.comparingDouble(call -> -call.nanos()))
        .toList();
  }
}
