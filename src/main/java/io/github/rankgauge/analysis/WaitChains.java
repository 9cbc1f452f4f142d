package io.github.rankgauge.analysis;

import io.github.rankgauge.run.States;
import java.util.Arrays;
import java.util.function.IntPredicate;

/**
 * Follows the waits at one instant to their roots; docs/waiting.md has the rules. It spreads from
 * each root to the ranks that can wait for it, so it visits every rank and every group once.
 *
 * <p>The nodes of its graph are the ranks, and after them the groups.
 */
final class WaitChains {
  private static final int NONE = -1;

  /** A sort key holds a rank in these bits, and a time in the others. */
  private static final int RANK_BITS = 24;

  private static final long[] NO_PEERS = {};

  private final int ranks;
  private final int[][] groupsOfRank;
  private final long tolerance;

  // By rank, to be filled before each call of findRoots.
  final States.State[] states;
  final long[][] peers;
  final long[] left;

  /** By rank: the rank that it waits for, or else itself. */
  final int[] roots;

  // The ranks that can wait for each node, the one whose call ends last first.
  private final int[] firstWaiter;
  private final int[] nextWaiter;
  private int[] waiters = new int[0];

  private final long[] byEnd;
  private final int[] pending;

  /**
   * @param groupsOfRank the groups that each rank is a member of
   * @param tolerance the nanoseconds by which two ranks' times may be in the wrong order
   */
  WaitChains(int[][] groupsOfRank, int groups, long tolerance) {
    this.groupsOfRank = groupsOfRank;
    this.tolerance = tolerance;
    ranks = groupsOfRank.length;
    states = new States.State[ranks];
    peers = new long[ranks][];
    left = new long[ranks];
    roots = new int[ranks];
    firstWaiter = new int[ranks + groups + 1];
    nextWaiter = new int[ranks + groups];
    byEnd = new long[ranks];
    pending = new int[ranks];
  }

  void findRoots() {
    dropSendersThatWork();
    sortByEnd();
    listWaiters();
    Arrays.fill(roots, NONE);
    spreadFrom(this::needsNoOther, true);
    spreadFrom(rank -> states[rank] == States.State.DESCHEDULED, false);
    spreadFrom(rank -> states[rank] == States.State.LARGE, false);
    Arrays.setAll(roots, rank -> roots[rank] == NONE ? rank : roots[rank]);
  }

  /**
   * A rank outside MPI waits for none. Its peers are those to which it is sending large messages.
   */
  private void dropSendersThatWork() {
    for (int rank = 0; rank < ranks; rank++) {
      if (states[rank].isInMpi()) {
        continue;
      }
      long sender = 2L * rank;
      for (long peer : peers[rank]) {
        int receiver = nodeOf(peer);
        if (receiver < ranks && states[receiver] == States.State.LARGE) {
          peers[receiver] = Arrays.stream(peers[receiver]).filter(any -> any != sender).toArray();
        }
      }
      peers[rank] = NO_PEERS;
    }
  }

  private boolean needsNoOther(int rank) {
    return !states[rank].isInMpi()
        || (states[rank] == States.State.OTHER && peers[rank].length == 0);
  }

  /** The time is cut to 39 bits: exact up to 4 minutes, and in units of 33 us beyond. */
  private void sortByEnd() {
    long exact = 1L << 38;
    for (int rank = 0; rank < ranks; rank++) {
      long time = left[rank] < exact ? left[rank] : exact + Math.min(left[rank] >> 15, exact - 1);
      byEnd[rank] = -(time << RANK_BITS | rank);
    }
    Arrays.sort(byEnd);
  }

  private int rankAt(int place) {
    return (int) (-byEnd[place] & ((1 << RANK_BITS) - 1));
  }

  private int nodeOf(long peer) {
    return (int) (peer / 2) + (peer % 2 == 0 ? 0 : ranks);
  }

  private void listWaiters() {
    Arrays.fill(firstWaiter, 0);
    for (long[] own : peers) {
      for (long peer : own) {
        firstWaiter[nodeOf(peer) + 1]++;
      }
    }
    for (int node = 0; node < nextWaiter.length; node++) {
      firstWaiter[node + 1] += firstWaiter[node];
      nextWaiter[node] = firstWaiter[node];
    }
    if (waiters.length < firstWaiter[nextWaiter.length]) {
      waiters = new int[firstWaiter[nextWaiter.length]];
    }
    for (int place = 0; place < ranks; place++) {
      int rank = rankAt(place);
      for (long peer : peers[rank]) {
        waiters[nextWaiter[nodeOf(peer)]++] = rank;
      }
    }
    System.arraycopy(firstWaiter, 0, nextWaiter, 0, nextWaiter.length);
  }

  /** The root that ends last comes first, so a rank is given the last one that it outlasts. */
  private void spreadFrom(IntPredicate isRoot, boolean mustOutlast) {
    for (int rank = 0; rank < ranks; rank++) {
      if (roots[rank] == NONE && isRoot.test(rank)) {
        roots[rank] = rank;
        pending[rank] = NONE;
      }
    }
    for (int place = 0; place < ranks; place++) {
      int root = rankAt(place);
      if (roots[root] == root && isRoot.test(root)) {
        spread(root, mustOutlast ? left[root] - tolerance : 0);
      }
    }
  }

  /** {@code pending} links the ranks whose own waiters are yet to be visited. */
  private void spread(int root, long earliestEnd) {
    for (int rank = root; rank != NONE; ) {
      int rest = claimWaiters(rank, root, earliestEnd, pending[rank]);
      for (int group : groupsOfRank[rank]) {
        rest = claimWaiters(ranks + group, root, earliestEnd, rest);
      }
      rank = rest;
    }
  }

  private int claimWaiters(int node, int root, long earliestEnd, int firstPending) {
    int first = firstPending;
    for (; nextWaiter[node] < firstWaiter[node + 1]; nextWaiter[node]++) {
      int waiter = waiters[nextWaiter[node]];
      if (left[waiter] < earliestEnd) {
        break;
      } else if (roots[waiter] == NONE) {
        roots[waiter] = root;
        pending[waiter] = first;
        first = waiter;
      }
    }
    return first;
  }
}
