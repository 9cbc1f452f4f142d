package io.github.rankgauge.run.io;

import io.github.rankgauge.run.Verdict;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * Why a job did not end normally.
 *
 * @param reason one sentence
 * @param hang what it was in until then
 */
record JobEnd(String reason, Optional<Verdict> hang) {
  /** A batch system signals a node's processes one after the other, within this time. */
  private static final long SIGNALLING_NANOS = 20_000_000;

  /** The exit code of coreutils' timeout, when it has ended its command. */
  private static final int TIMED_OUT = 124;

  /**
   * What a job's snapshots tell.
   *
   * @param exits of the ranks that have one, which may not be all
   * @param signal the first that a watcher has got, at {@code signalledAt}; or 0
   * @param written when the last one was
   */
  record Facts(
      List<RankExit> exits, int worldSize, long signal, long signalledAt, String written) {}

  static JobEnd of(Facts facts, Optional<WatchedJob> watched, LaunchEnd launch) {
    Optional<Verdict> hang =
        watched.filter(job -> !job.isUsual()).map(WatchedJob::verdict).filter(Verdict::hangs);
    Optional<RankExit> first = RankExit.firstEnded(facts.exits);
    long firstEnd = first.map(RankExit::endedAt).orElse(RankExit.NEVER);
    if (launch.stoppedOnDeadlock()) {
      return new JobEnd("It was ended by --stop-on-deadlock.", hang);
    } else if (launch.signal() > 0) {
      return new JobEnd(RankExit.endedBy(launch.signal()), hang);
    } else if (facts.signal > 0 && facts.signalledAt - SIGNALLING_NANOS < firstEnd) {
      return new JobEnd(RankExit.endedBy(facts.signal), hang);
    }
    // A launcher may kill the others before the rank that aborts has ended.
    RankExit cause =
        facts.exits.stream()
            .filter(RankExit::aborts)
            .min(Comparator.comparingLong(RankExit::endedAt))
            .or(() -> first)
            .orElse(null);
    if (cause == null) {
      return new JobEnd(
          "It was killed, or is still running: the last snapshot is from " + facts.written + ".",
          hang);
    } else if (cause.hasFailed()) {
      // Those who waited for a rank that then crashed did not hang.
      return new JobEnd(cause.explain(), hang.filter(Verdict::provesDeadlock));
    } else if (launch.exitCode() == TIMED_OUT) {
      return new JobEnd("It was ended by a time limit: timeout has given the code 124.", hang);
    }
    // A launcher also ends the others for a rank that had no probe.
    boolean isFromOutside =
        (cause.wasAskedToEnd() && facts.exits.size() == facts.worldSize)
            || (hang.isPresent() && (cause.signal() > 0 || cause.last().inside()));
    return new JobEnd(
        isFromOutside
            ? "It was ended from outside, as by a time limit or Ctrl-C."
            : cause.explain(),
        hang);
  }
}
