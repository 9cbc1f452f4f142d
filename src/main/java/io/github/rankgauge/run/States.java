package io.github.rankgauge.run;

import java.util.List;
import java.util.Locale;

/**
 * What each rank was doing at the instants that all ranks share; see docs/waiting.md. Instant n
 * lies within the n-th step of the common clock. No array is ever changed.
 *
 * @param level a step is 2^(18 + level) nanoseconds
 * @param groups the keys of the groups of ranks; that of all ranks is empty
 * @param ranks in rising order; empty for a run without samples
 */
@SuppressWarnings("ArrayRecordComponent")
public record States(int level, List<Activity> activities, List<long[]> groups, List<Rank> ranks) {
  /** Of a run that has no samples. */
  public static final States NONE = new States(0, List.of(), List.of(), List.of());

  /** The {@code left} of an interval that had not ended. */
  public static final long UNFINISHED = 1L << 53;

  /** The nanoseconds between two instants, in the mean. */
  public long step() {
    return 1L << (18 + level);
  }

  /** A rank's state. From {@code OTHER} on it is in MPI. */
  public enum State {
    /** In Rankgauge's own work. */
    PAUSED,
    COMPUTING,
    /** In a call that moves no message. */
    OTHER,
    /** In a call with messages of up to 8 KiB. */
    SMALL,
    LARGE,
    /** In a call, and without a CPU. */
    DESCHEDULED;

    public boolean isInMpi() {
      return compareTo(OTHER) >= 0;
    }

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /**
   * A state at a place in the program.
   *
   * @param function with {@code site}, the call that the rank is in, or that ends its computing;
   *     each is empty if it is not known
   * @param regions those that are open
   * @param accessesFile whether it reads or writes a file, outside MPI
   */
  public record Activity(
      State state, String function, String site, List<String> regions, boolean accessesFile) {}

  /**
   * One rank's samples. The last three have an entry for each instant.
   *
   * @param first the number of its first instant
   * @param clockError in nanoseconds, or -1 if its clock was not aligned with other nodes'
   * @param groups those that it is a member of
   * @param peerLists in which 2n is rank n, and 2n + 1 is group n
   * @param activity an index into the activities
   * @param peers an index into {@code peerLists}: whom the call can wait for
   * @param left the nanoseconds until the call or the computing ends
   */
  public record Rank(
      int rank,
      long first,
      long clockError,
      long[] groups,
      List<long[]> peerLists,
      long[] activity,
      long[] peers,
      long[] left) {
    /** The instant after its last. */
    public long end() {
      return first + activity.length;
    }
  }
}
