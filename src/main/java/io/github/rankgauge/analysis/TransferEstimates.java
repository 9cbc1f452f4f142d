package io.github.rankgauge.analysis;

import io.github.rankgauge.metrics.Estimate;
import io.github.rankgauge.run.RegionResult;
import io.github.rankgauge.run.Run;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * A rank's mean transfer time in each region: the samples' share of transfer, applied to the exact
 * time in MPI.
 */
final class TransferEstimates {
  private static final int FEWEST_INSTANTS = 20;

  /** Beyond this share of the elapsed time, an error leaves the estimate worthless. */
  private static final double LARGEST_ERROR = 0.1;

  private final Map<String, Sums> regions = new HashMap<>();
  private final Map<String, Estimate> estimates = new HashMap<>();

  /** A region's samples. The instants are independent, and the ranks at one instant are not. */
  private static final class Sums {
    int instants;
    int instantsInMpi;
    double mpi;
    double transfer;
    double mpiSquares;
    double transferSquares;
    double products;
    double withinClockError;
    double transferAfterEnd;
    private double mpiNow;
    private double transferNow;

    void endInstant() {
      instants++;
      instantsInMpi += mpiNow > 0 ? 1 : 0;
      mpi += mpiNow;
      transfer += transferNow;
      mpiSquares += mpiNow * mpiNow;
      transferSquares += transferNow * transferNow;
      products += mpiNow * transferNow;
      mpiNow = 0;
      transferNow = 0;
    }

    /** Two standard errors of the ratio, with room for a use that no sample has met. */
    double errorOfShare() {
      double share = transfer / mpi;
      double residuals = transferSquares - 2 * share * products + share * share * mpiSquares;
      return (2 * Math.sqrt(Math.max(residuals, 0)) + withinClockError / 2) / mpi
          + 1.0 / instantsInMpi;
    }
  }

  TransferEstimates(Run run, Timeline timeline) {
    count(timeline);
    regions.forEach(
        (name, sums) -> {
          if (run.regions().containsKey(name) && sums.instants >= FEWEST_INSTANTS) {
            estimate(sums, run.region(name), timeline).ifPresent(time -> estimates.put(name, time));
          }
        });
  }

  /** In nanoseconds; empty where the samples are too few. */
  Optional<Estimate> of(String region) {
    return Optional.ofNullable(estimates.get(region));
  }

  private static Optional<Estimate> estimate(Sums sums, RegionResult region, Timeline timeline) {
    double inMpi = timeline.timeInMpi(sums.mpi, region);
    double afterEnd = sums.transferAfterEnd * (double) timeline.step() / timeline.ranks();
    double value = afterEnd + (sums.mpi > 0 ? inMpi * sums.transfer / sums.mpi : inMpi);
    double error = sums.mpi > 0 ? inMpi * Math.min(sums.errorOfShare(), 1) : inMpi;
    // No rank can save more than the busiest one spends in MPI.
    error = Math.min(error, region.totals().minMpiNormdProc());
    return error <= LARGEST_ERROR * (double) region.totals().elapsedTime()
        ? Optional.of(new Estimate(value, error))
        : Optional.empty();
  }

  private void count(Timeline timeline) {
    List<List<Sums>> ofActivity =
        timeline.activities().stream()
            .map(
                activity ->
                    activity.regions().stream()
                        .map(name -> regions.computeIfAbsent(name, any -> new Sums()))
                        .toList())
            .toList();
    // By activity, at one instant: its samples, those in transfer, and those that end too soon.
    int[][] counts = new int[ofActivity.size()][3];
    for (int instant = 0; instant < timeline.instants(); instant++) {
      List<Integer> present = new ArrayList<>();
      for (int rank = 0; rank < timeline.ranks(); rank++) {
        int activity = timeline.activityIndex(instant, rank);
        if (counts[activity][0]++ == 0) {
          present.add(activity);
        }
        counts[activity][1] += timeline.use(instant, rank).isTransfer() ? 1 : 0;
        counts[activity][2] += timeline.endsWithinClockError(instant, rank) ? 1 : 0;
      }
      Set<Sums> met = new HashSet<>();
      for (int activity : present) {
        met.addAll(ofActivity.get(activity));
        for (Sums sums : ofActivity.get(activity)) {
          if (timeline.isAfterEnd(activity)) {
            sums.transferAfterEnd += counts[activity][1];
          } else if (timeline.activities().get(activity).state().isInMpi()) {
            sums.mpiNow += counts[activity][0];
            sums.transferNow += counts[activity][1];
            sums.withinClockError += counts[activity][2];
          }
        }
        Arrays.fill(counts[activity], 0);
      }
      met.forEach(Sums::endInstant);
    }
  }
}
