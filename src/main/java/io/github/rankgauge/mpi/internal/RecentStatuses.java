package io.github.rankgauge.mpi.internal;

import io.github.rankgauge.mpi.Status;

/** One thread's cache, so that repeated receives allocate nothing. */
final class RecentStatuses {
  private static final int STATUSES = 64;

  private final Status[] recentStatuses = new Status[STATUSES];

  Status of(int source, int tag, long count) {
    int slot = (source * 7 + tag * 13 + (int) count) & (STATUSES - 1);
    Status recent = recentStatuses[slot];
    if (recent == null
        || recent.source() != source
        || recent.tag() != tag
        || recent.count() != count) {
      recent = new Status(source, tag, count);
      recentStatuses[slot] = recent;
    }
    return recent;
  }
}
