package io.github.rankgauge.analysis;

import io.github.rankgauge.run.RegionResult;
import io.github.rankgauge.run.Run;
import io.github.rankgauge.run.States;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What every rank was doing at each instant of a run, and why. Instants count from 0. Only the
 * command uses it.
 *
 * @hidden
 */
@SuppressWarnings("exports")
public final class Timeline {
  /** Within a node, two ranks' readings of one moment differ by less than this. */
  private static final long NODE_TOLERANCE_NANOS = 300;

  /** A small message never takes this long, so the rank waits for something that was not seen. */
  private static final long SLOWEST_SMALL_NANOS = 1_000_000;

  /** In instants, for a job that is as short as its ranks' start is uneven. */
  private static final int MOST_START_SPREAD = 1000;

  /** Added to the number of a use. */
  private static final int WITHIN_CLOCK_ERROR = 8;

  private static final int FEWEST_STEPS = 10;

  private static final int BLOCK = 16;

  /** More would take more memory, and reading the file takes longer anyway. */
  private static final int THREADS = 4;

  private final States states;
  private final List<States.Activity> activities;
  private final States.State[] stateOfActivity;
  private final int afterEnd;
  private final long first;
  private final boolean coversAllMpiTime;
  private final long clockError;
  private final boolean isTooCoarse;

  // By instant, and then by rank.
  private final int[][] activityIndices;
  private final int[][] roots;
  private final byte[][] uses;

  /**
   * What a rank's time at an instant is spent on.
   *
   * @hidden
   */
  public enum Use {
    OUTSIDE_MPI,
    /** Its root computes. */
    WAITING,
    /** Its root is in MPI and has no CPU. */
    DESCHEDULED,
    SMALL_TRANSFER,
    LARGE_TRANSFER,
    /** Its root is in one of MPI's functions for files. */
    FILE_ACCESS,
    /** The rest of MPI's time, which counts as transfer too. */
    UNEXPLAINED;

    private static final Use[] ALL = values();

    /** Whether an ideal network would save it. */
    public boolean isTransfer() {
      return compareTo(SMALL_TRANSFER) >= 0;
    }
  }

  private Timeline(Run run, long first, int instants, long clockError) {
    states = run.states();
    this.first = first;
    coversAllMpiTime = run.complete();
    this.clockError = clockError;
    isTooCoarse = run.region(Run.GLOBAL).totals().elapsedTime() < FEWEST_STEPS * states.step();
    activities = new ArrayList<>(states.activities());
    afterEnd = activities.size();
    // The probe stops where MPI_Finalize begins, which then waits for the other ranks.
    activities.add(
        run.complete() && !run.origin().job().isEmpty()
            ? new States.Activity(
                States.State.OTHER, "MPI_Finalize", "", List.of(Run.GLOBAL), false)
            : new States.Activity(States.State.PAUSED, "", "", List.of(), false));
    stateOfActivity = activities.stream().map(States.Activity::state).toArray(States.State[]::new);
    activityIndices = new int[instants][];
    roots = new int[instants][];
    uses = new byte[instants][];
    followChains();
  }

  /** Empty unless every rank has samples, on one clock. */
  static Optional<Timeline> of(Run run) {
    List<States.Rank> ranks = run.states().ranks();
    if (ranks.isEmpty() || ranks.size() < run.nodeOfRank().size() || hasUnalignedClocks(run)) {
      return Optional.empty();
    }
    long first = ranks.stream().mapToLong(States.Rank::first).max().orElseThrow();
    LongSummaryStatistics ends = ranks.stream().mapToLong(States.Rank::end).summaryStatistics();
    // What the others do after a rank has died says nothing of the program.
    long instants = (run.complete() ? ends.getMax() : ends.getMin()) - first;
    long samples = ranks.stream().mapToLong(rank -> rank.activity().length).sum();
    long error = ranks.stream().mapToLong(States.Rank::clockError).max().orElseThrow();
    return instants <= 0 || instants * ranks.size() > samples + (1 << 25)
        ? Optional.empty()
        : Optional.of(new Timeline(run, first, (int) instants, Math.max(error, 0)));
  }

  /** Ranks begin together, so samples that begin far apart are on different clocks too. */
  static boolean hasUnalignedClocks(Run run) {
    List<States.Rank> ranks = run.states().ranks();
    LongSummaryStatistics firsts = ranks.stream().mapToLong(States.Rank::first).summaryStatistics();
    long longest = ranks.stream().mapToLong(rank -> rank.left().length).max().orElse(0);
    return !ranks.isEmpty()
        && (firsts.getMax() - firsts.getMin() > longest + MOST_START_SPREAD
            || (run.hosts().size() > 1 && ranks.stream().anyMatch(rank -> rank.clockError() < 0)));
  }

  /** How many there are. */
  public int instants() {
    return roots.length;
  }

  /** Whether the run is so short that one sample would stand for much of it. */
  public boolean isTooCoarse() {
    return isTooCoarse;
  }

  /** All of the job's. */
  public int ranks() {
    return states.ranks().size();
  }

  /** The nanoseconds that an instant stands for. */
  public long step() {
    return states.step();
  }

  /** By how many nanoseconds a node's clock may be off from rank 0's; 0 on one node. */
  public long clockError() {
    return clockError;
  }

  /** What a rank does. */
  public States.Activity activity(int instant, int rank) {
    return activities.get(activityIndex(instant, rank));
  }

  /** The rank at the root of its chain, which may be itself. */
  public int root(int instant, int rank) {
    return roots[instant][rank];
  }

  /** What its time is spent on. */
  public Use use(int instant, int rank) {
    return Use.ALL[uses[instant][rank] % WITHIN_CLOCK_ERROR];
  }

  /**
   * The mean rank's time that so many samples in MPI stand for: all that the counters have, unless
   * that includes the wait for a dead rank.
   */
  double timeInMpi(double samples, RegionResult region) {
    if (!coversAllMpiTime) {
      return samples * (double) step() / ranks();
    }
    double[] mpi = region.ranks().perCpu("mpiTime");
    double[] idleWorkers = region.ranks().perCpu("mpiWorkerIdleTime");
    return (Arrays.stream(mpi).sum() + Arrays.stream(idleWorkers).sum()) / Math.max(1, mpi.length);
  }

  List<States.Activity> activities() {
    return activities;
  }

  int activityIndex(int instant, int rank) {
    return activityIndices[instant][rank];
  }

  /** Whether that is the activity of a rank whose measurement has ended. */
  boolean isAfterEnd(int activityIndex) {
    return activityIndex == afterEnd;
  }

  /** Whether a rank's call or computing ends too soon for the nodes' clocks to order it. */
  boolean endsWithinClockError(int instant, int rank) {
    return uses[instant][rank] >= WITHIN_CLOCK_ERROR;
  }

  private void followChains() {
    int groups = states.groups().size();
    List<Integer> ofAll =
        IntStream.rangeClosed(0, groups)
            .filter(group -> group == groups || states.groups().get(group).length == 0)
            .boxed()
            .toList();
    // Equal lists share an array, which then stays in the cache.
    Map<List<Long>, int[]> distinct = new HashMap<>();
    int[][] groupsOfRank =
        states.ranks().stream()
            .map(rank -> Arrays.stream(rank.groups()).boxed().toList())
            .map(
                own ->
                    distinct.computeIfAbsent(
                        own,
                        any ->
                            Stream.concat(own.stream(), ofAll.stream())
                                .mapToInt(Number::intValue)
                                .toArray()))
            .toArray(int[][]::new);
    IntStream.range(0, THREADS)
        .parallel()
        .forEach(
            thread -> {
              WaitChains chains =
                  new WaitChains(groupsOfRank, groups + 1, NODE_TOLERANCE_NANOS + clockError);
              for (int start = thread * BLOCK; start < instants(); start += THREADS * BLOCK) {
                followBlock(start, chains);
              }
            });
  }

  /**
   * The samples lie by rank and are needed by instant, so a cache line of them is turned at once.
   */
  private void followBlock(int start, WaitChains chains) {
    int count = Math.min(BLOCK, instants() - start);
    long[][] left = new long[count][ranks()];
    long[][][] peers = new long[count][ranks()][];
    long[] allRanks = {2L * states.groups().size() + 1};
    for (int i = 0; i < count; i++) {
      activityIndices[start + i] = new int[ranks()];
    }
    for (int rank = 0; rank < ranks(); rank++) {
      States.Rank own = states.ranks().get(rank);
      for (int i = 0; i < count; i++) {
        long at = first + start + i - own.first();
        boolean hasEnded = at >= own.left().length;
        int activity = hasEnded ? afterEnd : (int) own.activity()[(int) at];
        activityIndices[start + i][rank] = activity;
        left[i][rank] = hasEnded ? States.UNFINISHED : own.left()[(int) at];
        peers[i][rank] = hasEnded ? allRanks : own.peerLists().get((int) own.peers()[(int) at]);
      }
    }
    for (int i = 0; i < count; i++) {
      System.arraycopy(left[i], 0, chains.left, 0, ranks());
      System.arraycopy(peers[i], 0, chains.peers, 0, ranks());
      followInstant(start + i, chains);
    }
  }

  private void followInstant(int instant, WaitChains chains) {
    Arrays.setAll(chains.states, rank -> stateOfActivity[activityIndex(instant, rank)]);
    chains.findRoots();
    roots[instant] = chains.roots.clone();
    uses[instant] = new byte[ranks()];
    for (int rank = 0; rank < ranks(); rank++) {
      int mark = chains.left[rank] < clockError ? WITHIN_CLOCK_ERROR : 0;
      uses[instant][rank] = (byte) (useOf(chains, instant, rank).ordinal() + mark);
    }
  }

  private Use useOf(WaitChains chains, int instant, int rank) {
    if (!chains.states[rank].isInMpi()) {
      return Use.OUTSIDE_MPI;
    }
    int root = chains.roots[rank];
    if (chains.states[root] == States.State.OTHER
        && CallKind.accessesFile(activity(instant, root).function())) {
      return Use.FILE_ACCESS;
    }
    return switch (chains.states[root]) {
      case PAUSED, COMPUTING -> Use.WAITING;
      case OTHER -> root == rank ? Use.UNEXPLAINED : Use.WAITING;
      case SMALL -> chains.left[rank] > SLOWEST_SMALL_NANOS ? Use.UNEXPLAINED : Use.SMALL_TRANSFER;
      case LARGE -> Use.LARGE_TRANSFER;
      case DESCHEDULED -> Use.DESCHEDULED;
    };
  }
}
