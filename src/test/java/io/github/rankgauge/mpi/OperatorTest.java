package io.github.rankgauge.mpi;

import static io.github.rankgauge.mpi.EveryCollectiveTest.refused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.rankgauge.collectives.Collectives;
import io.github.rankgauge.memory.Buffer;
import io.github.rankgauge.memory.Floats;
import io.github.rankgauge.memory.Ints;
import io.github.rankgauge.memory.Longs;
import io.github.rankgauge.memory.Memory;
import io.github.rankgauge.memory.Records;
import io.github.rankgauge.testing.Scenarios;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

class OperatorTest {
  @TestFactory
  Stream<DynamicTest> onThreeRanks(@TempDir Path folder) {
    return Scenarios.run(getClass(), 3, folder);
  }

  record Range(double low, double high, byte ranks) {}

  record Best(long score, int owner) {}

  private static final Op APPEND = Op.ofLongs((left, right) -> Long.parseLong(left + "" + right));

  public static void locationsComeWithTheirValues(Comm world) {
    ValueAt own = new ValueAt(new double[] {5, 2, 5}[world.rank()], world.rank());
    assertThat(world.allReduce(own, Op.MIN_LOCATION)).isEqualTo(new ValueAt(2, 1));
    assertThat(world.allReduce(own, Op.MAX_LOCATION)).isEqualTo(new ValueAt(5, 0));
    Records<Best> best = Memory.host().records(Best.class, 2);
    best.set(1, new Best(world.rank(), 10 * world.rank()));
    world.allReduce(best, Op.MAX_LOCATION);
    assertThat(best.get(1)).isEqualTo(new Best(2, 20));
    refused(() -> world.allReduce(1.0, Op.MAX_LOCATION), "does not apply");
    refused(() -> world.allReduce(1, Op.REPLACE), "does not apply");
  }

  public static void anOperatorKeepsTheOrderOfTheRanks(Comm world) {
    assertThat(world.allReduce(world.rank() + 1L, APPEND)).isEqualTo(123);
    long[] values = new long[5000];
    Arrays.fill(values, world.rank() + 1);
    world.scan(Buffer.of(values), APPEND);
    assertThat(values).containsOnly(new long[] {1, 12, 123}[world.rank()]);
    Longs first = Buffer.of(new long[] {world.rank() + 1});
    Longs second = Buffer.of(new long[] {world.rank() + 4});
    Request.awaitAll(world.startAllReduce(first, APPEND), world.startAllReduce(second, APPEND));
    assertThat(List.of(first.get(0), second.get(0))).containsExactly(123L, 456L);
    refused(() -> world.allReduce(1, APPEND), "does not apply to int");
  }

  public static void operatorsTakeRecordsAndWholeBuffers(Comm world) {
    Op cover =
        Op.ofRecords(
                Range.class,
                (a, b) ->
                    new Range(
                        Math.min(a.low, b.low),
                        Math.max(a.high, b.high),
                        (byte) (a.ranks + b.ranks)))
            .commutative();
    Records<Range> ranges = Memory.host().records(Range.class, 2);
    ranges.set(1, new Range(world.rank(), world.rank() + 1, (byte) 1));
    world.allReduce(ranges, cover);
    assertThat(ranges.get(1)).isEqualTo(new Range(0, 3, (byte) 3));

    List<Floats> escaped = new ArrayList<>();
    float[] value = {world.rank()};
    world.allReduce(
        Buffer.of(value),
        Op.of(
            Floats.class,
            (left, right) -> right.set(0, escaped.add(left) ? left.get(0) + right.get(0) : 0)));
    assertThat(value).containsExactly(3);
    escaped.forEach(gone -> assertThatIllegalStateException().isThrownBy(() -> gone.get(0)));
    assertThat(world.allReduce(1.5, Op.ofDoubles(Double::sum).commutative())).isEqualTo(4.5);
  }

  /** Long enough for every MPI to cut it into pieces if it may. */
  public static void anOperatorOnWholeBuffersGetsThemWhole(Comm world) {
    Op merge = Op.of(Ints.class, OperatorTest::keepGreatest);
    for (int size : new int[] {0, 3, 4098, 300_000}) {
      for (Op op : List.of(merge, merge.commutative())) {
        checkMerges(world, op, size);
      }
    }
  }

  public static void anElementwiseOperatorWorksOnAnyPieces(Comm world) {
    int[] values = IntStream.range(0, 300_000).toArray();
    Op add =
        Op.elementwise(
            Ints.class,
            (left, right) ->
                IntStream.range(0, right.length())
                    .forEach(i -> right.set(i, left.get(i) + right.get(i))));
    world.allReduce(Buffer.of(values), add.commutative());
    assertThat(values).isEqualTo(IntStream.range(0, 300_000).map(i -> 3 * i).toArray());
  }

  private static void checkMerges(Comm world, Op op, int size) {
    int rank = world.rank();
    int[] own = IntStream.range(0, size).map(i -> 3 * i + rank).toArray();
    int[] all = greatest(size, 3);
    Ints send = Buffer.of(own);
    check(own, all, data -> world.allReduce(data, op));
    check(own, all, data -> world.startAllReduce(send, data, op).await());
    check(own, rank == 1 ? all : own, data -> world.reduce(data, op, 1));
    check(own, greatest(size, rank + 1), data -> world.scan(data, op));
    check(own, rank == 0 ? own : greatest(size, rank), data -> world.exclusiveScan(data, op));
    int third = size / 3;
    check(
        new int[third],
        Arrays.copyOfRange(all, rank * third, (rank + 1) * third),
        data -> world.reduceScatter(send, data, op));
    Blocks blocks = Blocks.of(third, 0, 2L * third);
    int[] block =
        Arrays.copyOfRange(
            all, (int) blocks.offset(rank), (int) (blocks.offset(rank) + blocks.count(rank)));
    check(
        new int[block.length],
        block,
        data -> world.startReduceScatterV(send, data, blocks, op).await());
    try (Pipeline pipeline = Pipeline.on(world, 1024);
        Collectives fast = Collectives.on(world)) {
      check(own, all, data -> pipeline.allReduce(data, op));
      check(own, all, data -> fast.allReduce(data, op));
    }
  }

  private static void check(int[] before, int[] expected, Consumer<Ints> reduction) {
    int[] values = before.clone();
    reduction.accept(Buffer.of(values));
    assertThat(Arrays.mismatch(values, expected))
        .as("first wrong of %d", values.length)
        .isEqualTo(-1);
  }

  /** Of the lists of so many ranks. */
  private static int[] greatest(int size, int ranks) {
    return IntStream.range(0, 3 * size)
        .filter(i -> i % 3 < ranks)
        .skip((ranks - 1L) * size)
        .toArray();
  }

  /** Merges two ascending lists, and keeps the upper half. */
  private static void keepGreatest(Ints earlier, Ints later) {
    int[] merged = new int[later.length()];
    int left = merged.length - 1;
    int right = left;
    for (int i = merged.length - 1; i >= 0; i--) {
      merged[i] = earlier.get(left) > later.get(right) ? earlier.get(left--) : later.get(right--);
    }
    Buffer.of(merged).copyTo(later);
  }

  public static void anOperatorsExceptionIsThrownOnEveryRank(Comm world) {
    Op failing = Op.ofInts((left, right) -> Math.floorDiv(left, 0));
    assertThatThrownBy(() -> world.reduce(Buffer.of(new int[1]), failing, 0))
        .isInstanceOf(MpiException.class)
        .hasMessageContainingAll("rank " + world.rank(), "Comm.reduce", "the operator threw");
    Op calling = Op.ofInts((left, right) -> world.allReduce(1, Op.SUM));
    assertThatThrownBy(() -> world.allReduce(1, calling))
        .hasMessageMatching("(?s).*(may not call MPI|on another rank).*");
    assertThat(world.allReduce(2, Op.ofInts(Integer::sum))).isEqualTo(6);
  }
}
