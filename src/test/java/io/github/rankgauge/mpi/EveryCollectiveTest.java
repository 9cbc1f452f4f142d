package io.github.rankgauge.mpi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.github.rankgauge.memory.Buffer;
import io.github.rankgauge.memory.Ints;
import io.github.rankgauge.memory.Memory;
import io.github.rankgauge.testing.Scenarios;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

class EveryCollectiveTest {
  @TestFactory
  Stream<DynamicTest> onThreeRanks(@TempDir Path folder) {
    return Scenarios.run(getClass(), 3, folder);
  }

  public static void reductions(Comm world) {
    int rank = world.rank();
    int[] own = {rank + 1, 10 * (rank + 1), 100 * (rank + 1)};
    int[] sums = {6, 60, 600};
    int[] scanned =
        Arrays.stream(new int[] {1, 10, 100})
            .map(unit -> unit * (rank + 1) * (rank + 2) / 2)
            .toArray();
    int[] below = IntStream.range(0, 3).map(i -> scanned[i] - own[i]).toArray();
    Blocks blocks = Blocks.of(2, 0, 1);
    int[] block = new int[][] {{6, 60}, {}, {600}}[rank];

    check(
        own,
        sums,
        (in, out) -> world.allReduce(in, out, Op.SUM),
        (in, out) -> world.startAllReduce(in, out, Op.SUM),
        (in, out) -> world.prepareAllReduce(in, out, Op.SUM));
    check(
        own,
        rank == 1 ? sums : none(3),
        (in, out) -> world.reduce(in, rank == 1 ? out : null, Op.SUM, 1),
        (in, out) -> world.startReduce(in, out, Op.SUM, 1),
        (in, out) -> world.prepareReduce(in, out, Op.SUM, 1));
    check(
        own,
        scanned,
        (in, out) -> world.scan(in, out, Op.SUM),
        (in, out) -> world.startScan(in, out, Op.SUM),
        (in, out) -> world.prepareScan(in, out, Op.SUM));
    check(
        own,
        rank == 0 ? none(3) : below,
        (in, out) -> world.exclusiveScan(in, out, Op.SUM),
        (in, out) -> world.startExclusiveScan(in, out, Op.SUM),
        (in, out) -> world.prepareExclusiveScan(in, out, Op.SUM));
    check(
        own,
        new int[] {sums[rank]},
        (in, out) -> world.reduceScatter(in, out, Op.SUM),
        (in, out) -> world.startReduceScatter(in, out, Op.SUM),
        (in, out) -> world.prepareReduceScatter(in, out, Op.SUM));
    check(
        own,
        block,
        (in, out) -> world.reduceScatterV(in, out, blocks, Op.SUM),
        (in, out) -> world.startReduceScatterV(in, out, blocks, Op.SUM),
        (in, out) -> world.prepareReduceScatterV(in, out, blocks, Op.SUM));

    reductionsInPlace(world, own, scanned, below);
  }

  private static void reductionsInPlace(Comm world, int[] own, int[] scanned, int[] below) {
    int rank = world.rank();
    int[] sums = {6, 60, 600};
    Blocks blocks = Blocks.of(2, 0, 1);
    int[] block = new int[][] {{6, 60}, {}, {600}}[rank];
    inPlace(own, sums, data -> world.startAllReduce(data, Op.SUM).await());
    inPlace(own, rank == 2 ? sums : own, data -> world.reduce(data, Op.SUM, 2));
    inPlace(own, rank == 2 ? sums : own, data -> world.startReduce(data, Op.SUM, 2).await());
    inPlace(own, scanned, data -> world.scan(data, Op.SUM));
    inPlace(own, scanned, data -> world.startScan(data, Op.SUM).await());
    inPlace(own, rank == 0 ? own : below, data -> world.exclusiveScan(data, Op.SUM));
    inPlace(own, rank == 0 ? own : below, data -> world.startExclusiveScan(data, Op.SUM).await());
    inPlace(own, new int[] {sums[rank]}, data -> world.reduceScatter(data, Op.SUM));
    inPlace(own, new int[] {sums[rank]}, data -> world.startReduceScatter(data, Op.SUM).await());
    inPlace(own, block, data -> world.reduceScatterV(data, blocks, Op.SUM));
    inPlace(own, block, data -> world.startReduceScatterV(data, blocks, Op.SUM).await());
  }

  public static void gathersAndScatters(Comm world) {
    int rank = world.rank();
    boolean root = rank == 1;
    int[] own = {rank, 10 + rank};
    int[] all = {0, 10, 1, 11, 2, 12};
    Blocks blocks = Blocks.of(new int[] {2, 1, 0}, new int[] {2, 0, 9});
    int[] part = new int[][] {{5, 6}, {7}, {}}[rank];
    int[] spread = {7, -1, 5, 6};

    check(
        own,
        root ? all : none(0),
        (in, out) -> world.gather(in, root ? out : null, 1),
        (in, out) -> world.startGather(in, out, 1),
        (in, out) -> world.prepareGather(in, out, 1));
    check(own, all, world::allGather, world::startAllGather, world::prepareAllGather);
    check(
        all,
        own,
        (in, out) -> world.scatter(root ? in : null, out, 1),
        (in, out) -> world.startScatter(in, out, 1),
        (in, out) -> world.prepareScatter(in, out, 1));
    check(
        part,
        root ? spread : none(1),
        (in, out) -> world.gatherV(in, out, root ? blocks : null, 1),
        (in, out) -> world.startGatherV(in, out, blocks, 1),
        (in, out) -> world.prepareGatherV(in, out, blocks, 1));
    check(
        part,
        spread,
        (in, out) -> world.allGatherV(in, out, blocks),
        (in, out) -> world.startAllGatherV(in, out, blocks),
        (in, out) -> world.prepareAllGatherV(in, out, blocks));
    check(
        spread,
        part,
        (in, out) -> world.scatterV(in, out, root ? blocks : null, 1),
        (in, out) -> world.startScatterV(in, out, blocks, 1),
        (in, out) -> world.prepareScatterV(in, out, blocks, 1));

    gathersInPlace(world, own, all, blocks, part, spread);
  }

  private static void gathersInPlace(
      Comm world, int[] own, int[] all, Blocks blocks, int[] part, int[] spread) {
    int rank = world.rank();
    boolean root = rank == 1;
    int[] withOwn = IntStream.range(0, 6).map(i -> i / 2 == rank ? all[i] : -1).toArray();
    int[] withPart = new int[][] {{-1, -1, 5, 6}, {7, -1, -1, -1}, none(4)}[rank];
    inPlace(root ? withOwn : own, root ? all : own, data -> world.gather(data, 1));
    inPlace(root ? withOwn : own, root ? all : own, data -> world.startGather(data, 1).await());
    inPlace(withOwn, all, world::allGather);
    inPlace(withOwn, all, data -> world.startAllGather(data).await());
    inPlace(root ? all : none(2), root ? all : own, data -> world.scatter(data, 1));
    inPlace(root ? all : none(2), root ? all : own, data -> world.startScatter(data, 1).await());
    inPlace(root ? withPart : part, root ? spread : part, data -> world.gatherV(data, blocks, 1));
    inPlace(
        root ? withPart : part,
        root ? spread : part,
        data -> world.startGatherV(data, blocks, 1).await());
    inPlace(withPart, spread, data -> world.allGatherV(data, blocks));
    inPlace(withPart, spread, data -> world.startAllGatherV(data, blocks).await());
    inPlace(
        root ? spread : none(part.length),
        root ? spread : part,
        data -> world.scatterV(data, blocks, 1));
    inPlace(
        root ? spread : none(part.length),
        root ? spread : part,
        data -> world.startScatterV(data, blocks, 1).await());
    inPlace(own, new int[] {2, 12}, data -> world.startBroadcast(data, 2).await());
    world.startBarrier().await();
  }

  public static void allToAlls(Comm world) {
    int rank = world.rank();
    int[] going = IntStream.range(0, 3).map(to -> 10 * rank + to).toArray();
    int[] coming = IntStream.range(0, 3).map(from -> 10 * from + rank).toArray();
    Blocks straight = Blocks.of(1, 1, 1);
    Blocks backwards = Blocks.of(new int[] {1, 1, 1}, new int[] {3, 2, 0});
    int[] reversed = {coming[2], -1, coming[1], coming[0]};
    check(going, coming, world::allToAll, world::startAllToAll, world::prepareAllToAll);
    check(
        going,
        reversed,
        (in, out) -> world.allToAllV(in, straight, out, backwards),
        (in, out) -> world.startAllToAllV(in, straight, out, backwards),
        (in, out) -> world.prepareAllToAllV(in, straight, out, backwards));
    inPlace(going, coming, world::allToAll);
    inPlace(going, coming, data -> world.startAllToAll(data).await());
    inPlace(going, coming, data -> world.allToAllV(data, straight));
    inPlace(going, coming, data -> world.startAllToAllV(data, straight).await());
  }

  public static void blocksThatDoNotFitAreRefusedOnEveryRank(Comm world) {
    Ints four = Memory.host().ints(4);
    Ints two = Memory.host().ints(2);
    refused(() -> world.allToAll(four), "3 equal blocks");
    refused(() -> world.allGather(two, four), "too small");
    refused(() -> world.allGather(two, Memory.host().floats(6)), "differ in type");
    refused(
        () -> world.startAllToAllV(four, Blocks.of(2, 2, 2), four, Blocks.of(1, 1, 1)),
        "too small");
    refused(
        () ->
            world.reduceScatterV(four, Blocks.of(new int[] {1, 1, 1}, new int[] {0, 1, 3}), Op.SUM),
        "no gaps");
    refused(() -> world.gather(two, four, 3), "no rank 3");
    four.close();
  }

  static void check(
      int[] input,
      int[] expected,
      BiConsumer<Ints, Ints> blocking,
      BiFunction<Ints, Ints, Request> starting,
      BiFunction<Ints, Ints, PersistentRequest> preparing) {
    for (BiConsumer<Ints, Ints> form :
        List.of(blocking, (in, out) -> starting.apply(in, out).await())) {
      for (boolean onHeap : new boolean[] {true, false}) {
        try (Ints in = buffer(input, onHeap);
            Ints out = buffer(none(expected.length), onHeap)) {
          form.accept(in, out);
          assertThat(valuesOf(out)).isEqualTo(expected);
          assertThat(valuesOf(in)).isEqualTo(input);
        }
      }
    }
    for (boolean onHeap : new boolean[] {true, false}) {
      Ints in = buffer(new int[input.length], onHeap);
      Ints out = buffer(none(expected.length), onHeap);
      prepared(
          () -> preparing.apply(in, out),
          request -> {
            request.start().await();
            Buffer.of(input).copyTo(in);
            request.start().await();
            assertThat(valuesOf(out)).isEqualTo(expected);
          });
    }
  }

  /** Where the library has no persistent collectives, it checks the error instead. */
  static void prepared(Supplier<PersistentRequest> prepare, Consumer<PersistentRequest> use) {
    if (Mpi.current().libraryVersion().startsWith("Open MPI v4")) {
      fails(prepare::get, ErrorClass.UNSUPPORTED_OPERATION, "needs MPI 4");
    } else {
      try (PersistentRequest request = prepare.get()) {
        use.accept(request);
      }
    }
  }

  static void misused(Runnable call, String message) {
    assertThatIllegalStateException().isThrownBy(call::run).withMessageContaining(message);
  }

  static void fails(Runnable call, ErrorClass kind, String message) {
    assertThatExceptionOfType(MpiException.class)
        .isThrownBy(call::run)
        .withMessageContaining(message)
        .extracting(MpiException::errorClass)
        .isEqualTo(kind);
  }

  private static void inPlace(int[] before, int[] startAfter, Consumer<Ints> call) {
    for (boolean onHeap : new boolean[] {true, false}) {
      Ints data = buffer(before, onHeap);
      call.accept(data);
      assertThat(valuesOf(data.slice(0, startAfter.length))).isEqualTo(startAfter);
    }
  }

  static int[] valuesOf(Ints buffer) {
    return IntStream.range(0, buffer.length()).map(buffer::get).toArray();
  }

  static Ints buffer(int[] values, boolean onHeap) {
    Ints buffer = onHeap ? Buffer.of(new int[values.length]) : Memory.host().ints(values.length);
    Buffer.of(values).copyTo(buffer);
    return buffer;
  }

  static int[] none(int length) {
    return IntStream.range(0, length).map(i -> -1).toArray();
  }

  static void refused(Runnable call, String message) {
    assertThatIllegalArgumentException().isThrownBy(call::run).withMessageContaining(message);
  }
}
