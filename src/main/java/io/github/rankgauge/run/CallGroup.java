package io.github.rankgauge.run;

import java.util.Collection;

/**
 * One MPI function's calls with the same region, size bucket and communicator size, over all ranks.
 *
 * @param region the innermost open region
 * @param maxBytes a power of two or 0: each call moved more than half of it, and at most it
 * @param commSize the size of a collective's communicator, or 0
 */
public record CallGroup(String region, long maxBytes, long commSize, Sums sums) {
  /**
   * A number of calls, their nanoseconds and their bytes.
   *
   * @param procNullCount how many of them had {@code MPI_PROC_NULL} as their peer
   */
  public record Sums(long count, double time, double bytes, long procNullCount) {
    /** No calls. */
    public static final Sums NONE = new Sums(0, 0, 0, 0);

    /** These calls and some more. */
    public Sums plus(Sums more) {
      return new Sums(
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
    public static Sums of(Collection<CallGroup> groups) {
      return groups.stream().map(CallGroup::sums).reduce(NONE, Sums::plus);
    }
  }
}
