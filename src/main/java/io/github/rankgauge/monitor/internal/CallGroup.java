package io.github.rankgauge.monitor.internal;

import java.util.Collection;

/**
 * The calls of one MPI function that agree in the first three of these, summed over ranks.
 *
 * @param region the innermost open region
 * @param maxBytes a power of two or 0: each call moved more than half of it, and at most it
 * @param commSize the size of a collective's communicator, or 0
 */
public record CallGroup(String region, long maxBytes, long commSize, Sums sums) {
  /** The same kind of calls, with other sums. */
  CallGroup with(Sums other) {
    return new CallGroup(region, maxBytes, commSize, other);
  }

  /** A number of calls, their nanoseconds and their bytes. */
  public record Sums(long count, double time, double bytes) {
    /** No calls. */
    public static final Sums NONE = new Sums(0, 0, 0);

    /** These calls and some more. */
    public Sums plus(Sums more) {
      return new Sums(count + more.count, time + more.time, bytes + more.bytes);
    }

    /** All calls of some groups. */
    public static Sums of(Collection<CallGroup> groups) {
      return groups.stream().map(CallGroup::sums).reduce(NONE, Sums::plus);
    }
  }
}
