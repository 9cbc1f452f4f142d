package io.github.rankgauge.analysis;

import io.github.rankgauge.profile.CallTree;
import io.github.rankgauge.profile.Profile;
import java.util.List;
import java.util.function.IntPredicate;

/**
 * A call path's part in a finding. Only the command uses it.
 *
 * @param nanos what balancing it would save
 * @param finding that finding's id
 * @hidden
 */
public record Saving(Profile.Imbalance imbalance, double nanos, String finding) {
  /**
   * The uneven call paths whose busiest rank is one of some, the largest first. Samples scatter,
   * and one path's excess can make up for another's, so together they are cut to the measured loss.
   */
  static List<Saving> within(AnalysisScope scope, String finding, double loss, IntPredicate ranks) {
    Profile profile = scope.profile().filter(any -> scope.isWholeRun()).orElse(null);
    if (profile == null) {
      return List.of();
    }
    List<Profile.Imbalance> paths =
        profile.imbalances().stream()
            .filter(path -> ranks.test(path.work().maxRank()))
            .filter(path -> !profile.frame(path.node()).startsWith("[not sampled"))
            .toList();
    double nanosOfUnit =
        profile.isTime()
            ? 1
            : (double) scope.result().totals().elapsedTime()
                / (double) Math.max(1, profile.inclusive(CallTree.ROOT).max());
    double scale =
        Math.min(nanosOfUnit, loss / paths.stream().mapToDouble(Profile.Imbalance::saving).sum());
    return paths.stream().map(path -> new Saving(path, path.saving() * scale, finding)).toList();
  }
}
