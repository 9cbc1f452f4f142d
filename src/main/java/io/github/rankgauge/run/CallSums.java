package io.github.rankgauge.run;

import java.util.Collection;

/**
 * A number of calls, their nanoseconds and their bytes.
 *
 * @param procNullCount how many of them had {@code MPI_PROC_NULL} as their peer
 */
public record CallSums(long count, double time, double bytes, long procNullCount) {
  /** No calls. */
  public static final CallSums NONE = new CallSums(0, 0, 0, 0);

  /** These calls and some more. */
  public CallSums plus(CallSums more) {
    return new CallSums(
        count + more.count,
        time + more.time,
        bytes + more.bytes,
        procNullCount + more.procNullCount);
  }

  /** The calls that had a peer. */
  public long messages() {
    return count - procNullCount;
  }

  /** The mean bytes of those; 0 if there are none. */
  public double meanBytes() {
    return messages() == 0 ? 0 : bytes / (double) messages();
  }

  /** All calls of some groups. */
  public static CallSums of(Collection<CallGroup> groups) {
    return groups.stream().map(CallGroup::sums).reduce(NONE, CallSums::plus);
  }
}
