package io.github.rankgauge.mpi;

import static io.github.rankgauge.mpi.EveryCollectiveTest.buffer;
import static io.github.rankgauge.mpi.EveryCollectiveTest.none;
import static io.github.rankgauge.mpi.EveryCollectiveTest.refused;
import static io.github.rankgauge.mpi.EveryCollectiveTest.valuesOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.rankgauge.memory.Ints;
import io.github.rankgauge.testing.Scenarios;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

class TopologyTest {
  @TestFactory
  Stream<DynamicTest> onFourRanks(@TempDir Path folder) {
    return Scenarios.run(getClass(), 4, folder);
  }

  public static void aGridKnowsItsPlaces(Comm world) {
    int rank = world.rank();
    try (CartesianComm grid = world.cartesian(new int[2], new boolean[] {false, true});
        CartesianComm column = grid.along(0)) {
      assertThat(grid.dimensions()).containsExactly(2, 2);
      assertThat(grid.coordinates()).containsExactly(rank / 2, rank % 2);
      assertThat(grid.rankAt(1, -1)).isEqualTo(3);
      assertThat(grid.neighbor(0, 1)).isEqualTo(rank < 2 ? rank + 2 : Comm.NO_RANK);
      assertThat(grid.neighbor(1, Integer.MAX_VALUE)).isEqualTo(rank ^ 1);
      assertThat(column.allReduce(rank, Op.SUM)).isEqualTo(2 + 2 * (rank % 2));
      assertThat(column.coordinates()).containsExactly(rank / 2);
    }
    refused(() -> world.cartesian(3, 0), "4 ranks do not make a grid of [3, 0]");
    refused(() -> world.cartesian(2), "do not make");
  }

  /** With one or two ranks around, both neighbours are the same rank, and must not be mixed up. */
  public static void eachNeighborGetsTheBlockThatFacesIt(Comm world) {
    for (int[] shape : new int[][] {{4, 1}, {2, 2}}) {
      for (boolean wraps : new boolean[] {false, true}) {
        try (CartesianComm grid = world.cartesian(shape, new boolean[] {wraps, wraps})) {
          int[] sources = grid.sources();
          int[] going = IntStream.range(0, 4).map(side -> 10 * grid.rank() + side).toArray();
          int[] facing =
              IntStream.range(0, 4)
                  .map(side -> sources[side] < 0 ? -1 : 10 * sources[side] + (side ^ 1))
                  .toArray();
          Blocks ones = Blocks.of(1, 1, 1, 1);
          gives(going, facing, grid::neighborAllToAll);
          gives(going, facing, (in, out) -> grid.startNeighborAllToAll(in, out).await());
          gives(going, facing, (in, out) -> grid.neighborAllToAllV(in, ones, out, ones));
          gives(
              going, facing, (in, out) -> grid.startNeighborAllToAllV(in, ones, out, ones).await());
          gives(
              new int[] {grid.rank()},
              Arrays.stream(sources).map(source -> Math.max(source, -1)).toArray(),
              grid::neighborAllGather);
        }
      }
    }
  }

  public static void aGraphMayBeDirectedAndUneven(Comm world) {
    int rank = world.rank();
    int[] sources = new int[][] {{3, 1}, {}, {1}, {}}[rank];
    int[] destinations = new int[][] {{}, {2, 0}, {}, {0}}[rank];
    try (GraphComm graph = world.graph(sources, destinations)) {
      Blocks ones = Blocks.of(Arrays.stream(sources).map(source -> 1).toArray());
      int[] addressed = Arrays.stream(sources).map(source -> 10 * source + rank).toArray();
      gives(new int[] {rank}, sources, (in, out) -> graph.startNeighborAllGather(in, out).await());
      gives(new int[] {rank}, sources, (in, out) -> graph.neighborAllGatherV(in, out, ones));
      gives(
          new int[] {rank},
          sources,
          (in, out) -> graph.startNeighborAllGatherV(in, out, ones).await());
      gives(
          Arrays.stream(destinations).map(to -> 10 * rank + to).toArray(),
          addressed,
          graph::neighborAllToAll);
    }
    refused(() -> world.graph(4), "no rank 4");
  }

  public static void groupsTranslateAndMakeCommunicators(Comm world) {
    Group all = world.group();
    Group some = all.include(3, 1);
    assertThat(some.isMember()).isEqualTo(world.rank() % 2 == 1);
    assertThat(some.translate(0, all)).hasValue(3);
    assertThat(all.translate(2, some)).isEmpty();
    assertThat(some.union(all)).hasToString("Group[3, 1, 0, 2]");
    assertThat(all.intersection(some)).isEqualTo(all.exclude(0, 2));
    refused(() -> all.include(1, 1), "twice");
    refused(() -> all.include(4), "no rank 4");
    Optional<Comm> made = world.create(some);
    assertThat(made.map(Comm::group)).isEqualTo(Optional.of(some).filter(Group::isMember));
    assertThat(world.nodes()).isEqualTo(new Nodes(0, 1, List.of(0, 0, 0, 0)));
  }

  private static void gives(int[] input, int[] expected, BiConsumer<Ints, Ints> call) {
    Ints out = buffer(none(expected.length), true);
    call.accept(buffer(input, false), out);
    assertThat(valuesOf(out)).isEqualTo(expected);
  }
}
