package io.github.rankgauge.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.rankgauge.run.States.State;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class WaitChainsTest {
  private static final int GROUPS = 3;

  @Example
  void aChainLeadsToTheLastRankThatIsOutlasted() {
    WaitChains chains = new WaitChains(new int[6][0], 0, 0);
    set(chains, 0, State.COMPUTING, 100);
    set(chains, 1, State.COMPUTING, 500);
    set(chains, 2, State.SMALL, 110, 0, 2);
    set(chains, 3, State.SMALL, 120, 4);
    set(chains, 4, State.LARGE, 90, 0);
    set(chains, 5, State.SMALL, 510, 0, 2);
    chains.findRoots();
    assertThat(chains.roots).containsExactly(0, 1, 0, 0, 4, 1);
  }

  @Property(tries = 500)
  void itAgreesWithTheRuleAppliedOneRankAtATime(@ForAll long seed) {
    Random random = new Random(seed);
    int ranks = 1 + random.nextInt(12);
    int[][] groups = new int[ranks][];
    Arrays.setAll(
        groups, rank -> IntStream.range(0, GROUPS).filter(any -> random.nextBoolean()).toArray());
    WaitChains chains = new WaitChains(groups, GROUPS, 0);
    // Twice, since the object is used for one instant after another.
    for (int instant = 0; instant < 2; instant++) {
      for (int rank = 0; rank < ranks; rank++) {
        boolean computes = random.nextInt(4) == 0;
        long[] peers =
            LongStream.generate(
                    () ->
                        random.nextInt(4) == 0
                            ? 2 * random.nextInt(GROUPS) + 1
                            : 2 * random.nextInt(ranks))
                .limit(computes ? 0 : random.nextInt(3))
                .toArray();
        set(
            chains,
            rank,
            computes ? State.COMPUTING : State.SMALL,
            16L * random.nextInt(1000) + rank,
            peers);
      }
      chains.findRoots();
      assertThat(chains.roots).isEqualTo(slowRoots(chains, groups));
    }
  }

  private static int[] slowRoots(WaitChains chains, int[][] groups) {
    int ranks = groups.length;
    int[] roots = IntStream.range(0, ranks).toArray();
    List<Integer> latestFirst =
        IntStream.range(0, ranks)
            .filter(rank -> chains.states[rank] == State.COMPUTING)
            .boxed()
            .sorted(Comparator.comparingLong(rank -> -chains.left[rank]))
            .toList();
    for (int root : latestFirst) {
      for (int step = 0; step < ranks * ranks * ranks; step++) {
        int waiter = step % ranks;
        int other = step / ranks % ranks;
        boolean depends =
            Arrays.stream(chains.peers[waiter])
                .anyMatch(
                    peer ->
                        peer == 2L * other
                            || Arrays.stream(groups[other])
                                .anyMatch(group -> peer == 2L * group + 1));
        if (depends
            && roots[waiter] == waiter
            && roots[other] == root
            && chains.left[waiter] >= chains.left[root]) {
          roots[waiter] = root;
        }
      }
    }
    return roots;
  }

  private static void set(WaitChains chains, int rank, State state, long left, long... peers) {
    chains.states[rank] = state;
    chains.left[rank] = left;
    chains.peers[rank] = peers;
  }
}
