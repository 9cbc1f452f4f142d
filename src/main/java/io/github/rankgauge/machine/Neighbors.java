package io.github.rankgauge.machine;

import io.github.rankgauge.internal.Units;
import io.github.rankgauge.memory.Buffer;
import io.github.rankgauge.mpi.CartesianComm;
import io.github.rankgauge.mpi.Comm;
import java.util.Arrays;
import java.util.stream.IntStream;

/** One rank's part of a halo pattern. A rank may be listed several times, and itself. */
final class Neighbors {
  final int[] sources;
  final int[] destinations;

  Neighbors(int[] sources, int[] destinations) {
    this.sources = Arrays.stream(sources).filter(rank -> rank != Comm.NO_RANK).toArray();
    this.destinations = Arrays.stream(destinations).filter(rank -> rank != Comm.NO_RANK).toArray();
  }

  /** Collective. Those in a grid of three dimensions, with edges. */
  static Neighbors inGrid(Comm comm) {
    try (CartesianComm grid = comm.cartesian(0, 0, 0)) {
      return new Neighbors(grid.sources(), grid.destinations());
    }
  }

  /** The sources, and then the destinations. */
  int[] all() {
    return IntStream.concat(Arrays.stream(sources), Arrays.stream(destinations)).toArray();
  }

  /** Collective. Refuses a pattern in which a message would have only one end. */
  void check(BenchmarkRanks ranks) {
    int rank = ranks.rank();
    ranks.refuse(
        Arrays.stream(all())
            .filter(peer -> peer < 0 || peer >= ranks.size())
            .mapToObj(
                peer ->
                    "Rank %s lists the neighbour %s, but there are %s"
                        .formatted(rank, peer, Units.count(ranks.size(), "rank")))
            .findFirst());
    int[] expected = countByRank(sources, ranks.size());
    int[] coming = new int[ranks.size()];
    ranks.comm().allToAll(Buffer.of(countByRank(destinations, ranks.size())), Buffer.of(coming));
    ranks.refuse(
        IntStream.range(0, ranks.size())
            .filter(peer -> coming[peer] != expected[peer])
            .mapToObj(
                peer ->
                    "The halo pattern does not match: rank %s sends %s to rank %s, which receives %s from it"
                        .formatted(
                            peer, Units.count(coming[peer], "message"), rank, expected[peer]))
            .findFirst());
  }

  private static int[] countByRank(int[] peers, int size) {
    int[] counts = new int[size];
    Arrays.stream(peers).forEach(peer -> counts[peer]++);
    return counts;
  }
}
