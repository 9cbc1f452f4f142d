package io.github.rankgauge.profile;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Finds where uneven work arises. A caller is as uneven as what it calls, so from the leaves up, a
 * node claims only the excess that nothing below it has claimed.
 */
final class Imbalances {
  private static final double LEAST_SHARE_OF_RUN = 0.01;

  /** Less than this of a node's excess is the sampling noise of its small callees. */
  private static final double LEAST_SHARE_OF_NODE = 0.25;

  /** These leave their excess to their callers, which are what a user can change. */
  private static final Pattern RUNTIME =
      Pattern.compile("(java|jdk|sun)[./]|io\\.github\\.rankgauge\\.(memory|monitor|natives)\\.");

  private Imbalances() {}

  static List<Profile.Imbalance> of(Profile profile) {
    // Other ranks wait for as long as the main thread works, however many help it.
    String metric =
        profile.metrics().contains(Profile.MAIN_THREAD_WORK)
            ? Profile.MAIN_THREAD_WORK
            : Profile.WORK;
    double least =
        LEAST_SHARE_OF_RUN
            * (profile.inclusive(CallTree.ROOT, metric).mean()
                + (double) profile.inMpi() / profile.ranks());
    boolean[] belowOwnCode = belowOwnCode(profile);
    // Ranks that do different things at the same time are uneven everywhere, and none waits.
    double waiting =
        profile.inMpi() > 0 ? (double) profile.inMpi() / profile.ranks() : Double.POSITIVE_INFINITY;
    double[] claimedBelow = new double[profile.size()];
    double[] kept = new double[profile.size()];
    List<Profile.Imbalance> found = new ArrayList<>();
    for (int node = profile.size() - 1; node > CallTree.ROOT; node--) {
      Statistic work = profile.inclusive(node, metric);
      // With no MPI call between them, one rank's excess here makes up for another's there.
      boolean evensOut =
          profile.inMpi() > 0
              && profile.inclusive(node, Profile.WORK).sum() == profile.inclusive(node).sum();
      kept[node] =
          evensOut && claimedBelow[node] > work.excess() ? work.excess() / claimedBelow[node] : 1;
      claimedBelow[node] *= kept[node];
      double rest = work.excess() - claimedBelow[node];
      boolean claims =
          rest > least
              && rest >= LEAST_SHARE_OF_NODE * work.excess()
              && !(belowOwnCode[node] && !profile.isOwnCode(node))
              && !RUNTIME.matcher(profile.frame(node)).lookingAt();
      if (claims) {
        found.add(new Profile.Imbalance(node, rest, work));
      }
      claimedBelow[profile.parent(node)] += claims ? work.excess() : claimedBelow[node];
    }
    kept[CallTree.ROOT] = 1;
    for (int node = 1; node < kept.length; node++) {
      kept[node] *= kept[profile.parent(node)];
    }
    found.replaceAll(one -> withSaving(one, one.saving() * kept[profile.parent(one.node())]));
    found.removeIf(one -> one.saving() <= least);
    double scale =
        Math.min(1, waiting / found.stream().mapToDouble(Profile.Imbalance::saving).sum());
    return found.stream()
        .sorted(
            Comparator.comparingDouble(Profile.Imbalance::saving)
                .reversed()
                .thenComparingInt(Profile.Imbalance::node))
        .map(one -> withSaving(one, one.saving() * scale))
        .filter(one -> one.saving() > least)
        .toList();
  }

  /** A program that only starts a library has nothing of its own to change. */
  private static boolean[] belowOwnCode(Profile profile) {
    boolean[] below = new boolean[profile.size()];
    for (int node = 1; node < below.length; node++) {
      int parent = profile.parent(node);
      below[node] =
          below[parent] || (profile.isOwnCode(parent) && !profile.frame(parent).equals("main"));
    }
    return below;
  }

  private static Profile.Imbalance withSaving(Profile.Imbalance imbalance, double saving) {
    return new Profile.Imbalance(imbalance.node(), saving, imbalance.work());
  }
}
