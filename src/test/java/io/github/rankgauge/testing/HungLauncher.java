package io.github.rankgauge.testing;

import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * Open MPI 4.1's mpirun, with or without the probe, at times deadlocks in PMIx_server_finalize
 * after it has killed a rank in MPI_Finalize. Its dead ranks then stay uncollected.
 */
final class HungLauncher {
  private static final int SECONDS_BETWEEN_LOOKS = 5;

  private HungLauncher() {}

  /** Waits for a job, and kills a launcher that is in that state on two looks in a row. */
  static boolean waitFor(Process job, long limitSeconds) throws InterruptedException {
    List<ProcessHandle> before = List.of();
    for (long left = limitSeconds; left > 0; left -= SECONDS_BETWEEN_LOOKS) {
      if (job.waitFor(Math.min(left, SECONDS_BETWEEN_LOOKS), TimeUnit.SECONDS)) {
        return true;
      }
      List<ProcessHandle> now =
          Stream.concat(Stream.of(job.toHandle()), job.descendants())
              .filter(HungLauncher::hasOnlyDeadRanks)
              .toList();
      now.stream().filter(before::contains).forEach(ProcessHandle::destroyForcibly);
      before = now;
    }
    return false;
  }

  private static boolean hasOnlyDeadRanks(ProcessHandle process) {
    if (!process.info().command().orElse("").endsWith("/orterun")) {
      return false;
    }
    List<ProcessHandle> ranks = process.children().toList();
    return !ranks.isEmpty() && ranks.stream().allMatch(rank -> rank.info().command().isEmpty());
  }
}
