package io.github.rankgauge.analysis;

import io.github.rankgauge.metrics.Totals;
import io.github.rankgauge.run.CallSums;
import io.github.rankgauge.run.Run;
import java.util.OptionalDouble;
import java.util.regex.Pattern;

/** What measuring has cost a run. */
final class Overhead {
  private static final Pattern POLL =
      Pattern.compile("MPI_(Test(any|all|some)?|Im?probe|Request_get_status|Win_test|Parrived)");

  private Overhead() {}

  /** As a share of the threads' time; empty if the ranks have not estimated it. */
  static OptionalDouble of(SampledRun sampled) {
    Run run = sampled.run();
    Totals all = run.region(Run.GLOBAL).totals();
    if (all.probeTime() <= 0) {
      return OptionalDouble.empty();
    }
    double polls =
        run.calls().entrySet().stream()
            .filter(function -> POLL.matcher(function.getKey()).matches())
            .mapToDouble(function -> (double) CallSums.of(function.getValue()).count())
            .sum();
    // A rank that polls while its peer computes would wait just as long without the probe.
    double free =
        polls == 0
            ? 0
            : Math.min(1, polls / (double) Math.max(1, all.numMpiCalls()))
                * sampled.timeline().map(Overhead::waitingShareOfPolls).orElse(0.0);
    double time = Math.max(all.probeTime(), all.usefulTime() + all.mpiTime());
    return OptionalDouble.of((1 - free) * all.probeTime() / time);
  }

  private static double waitingShareOfPolls(Timeline timeline) {
    boolean[] isPoll = new boolean[timeline.activities().size()];
    for (int i = 0; i < isPoll.length; i++) {
      isPoll[i] =
          timeline.activities().get(i).state().isInMpi()
              && POLL.matcher(timeline.activities().get(i).function()).matches();
    }
    long polling = 0;
    long waiting = 0;
    for (int instant = 0; instant < timeline.instants(); instant++) {
      for (int rank = 0; rank < timeline.ranks(); rank++) {
        if (isPoll[timeline.activityIndex(instant, rank)]) {
          polling++;
          waiting += timeline.use(instant, rank).isTransfer() ? 0 : 1;
        }
      }
    }
    return (double) waiting / (double) Math.max(1, polling);
  }
}
