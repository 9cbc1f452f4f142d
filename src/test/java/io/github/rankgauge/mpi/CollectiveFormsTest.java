package io.github.rankgauge.mpi;

import static io.github.rankgauge.mpi.EveryCollectiveTest.buffer;
import static io.github.rankgauge.mpi.EveryCollectiveTest.check;
import static io.github.rankgauge.mpi.EveryCollectiveTest.prepared;
import static io.github.rankgauge.mpi.EveryCollectiveTest.refused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.github.rankgauge.collectives.Collectives;
import io.github.rankgauge.memory.Buffer;
import io.github.rankgauge.memory.Datatype;
import io.github.rankgauge.testing.Scenarios;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

class CollectiveFormsTest {
  @TestFactory
  Stream<DynamicTest> onThreeRanks(@TempDir Path folder) {
    return Scenarios.run(getClass(), 3, folder);
  }

  public static void otherPersistentForms(Comm world) {
    int[] one = {world.rank()};
    Op dividing = Op.ofInts((first, second) -> first / second);
    int[] divisor = {0};
    prepared(
        () -> world.prepareAllReduce(Buffer.of(divisor), dividing),
        request -> {
          Throwable thrown = catchThrowable(() -> request.start().await());
          assertThat(world.allReduce(thrown == null ? 0 : 1, Op.MAX)).isEqualTo(1);
          divisor[0] = 1;
          request.start().await();
        });
    prepared(world::prepareBarrier, request -> request.start().await());
    prepared(
        () -> world.prepareAllReduce(Buffer.of(one), Op.ofInts(Integer::sum)),
        request -> {
          request.start().await();
          request.start().await();
          assertThat(one).containsExactly(9);
        });
    prepared(
        () -> world.prepareBroadcast(Buffer.of(one), 1),
        request -> {
          one[0] = 20 + world.rank();
          request.start().await();
          assertThat(one).containsExactly(21);
        });
  }

  public static void eachPeerHasABufferOfItsOwnType(Comm world) {
    int rank = world.rank();
    int[] matrix = new int[9];
    List<Buffer> rows =
        IntStream.range(0, 3)
            .<Buffer>mapToObj(to -> buffer(new int[] {rank, to, 7}, to == 1))
            .toList();
    List<Buffer> columns =
        IntStream.range(0, 3)
            .<Buffer>mapToObj(
                from -> Buffer.of(matrix).slice(from, 7).as(Datatype.INT.vector(3, 1, 3)))
            .toList();
    Consumer<Runnable> checkMatrix =
        call -> {
          Arrays.fill(matrix, -1);
          call.run();
          assertThat(matrix).containsExactly(0, 1, 2, rank, rank, rank, 7, 7, 7);
        };
    checkMatrix.accept(() -> world.allToAllW(rows, columns));
    checkMatrix.accept(() -> world.startAllToAllW(rows, columns).await());
    prepared(
        () -> world.prepareAllToAllW(rows, columns),
        request -> checkMatrix.accept(() -> request.start().await()));
    refused(() -> world.allToAllW(rows.subList(0, 2), columns), "as many buffers");

    double[] half = new double[1];
    long[] large = new long[1];
    try (CartesianComm ring = world.cartesian(new int[] {3}, new boolean[] {true})) {
      List<Buffer> going =
          List.of(Buffer.of(new double[] {rank + 0.5}), Buffer.of(new long[] {(1L << 40) + rank}));
      List<Buffer> coming = List.of(Buffer.of(large), Buffer.of(half));
      Consumer<Runnable> checkRing =
          call -> {
            half[0] = large[0] = -1;
            call.run();
            assertThat(half).containsExactly((rank + 1) % 3 + 0.5);
            assertThat(large).containsExactly((1L << 40) + (rank + 2) % 3);
          };
      checkRing.accept(() -> ring.neighborAllToAllW(going, coming));
      checkRing.accept(() -> ring.startNeighborAllToAllW(going, coming).await());
      prepared(
          () -> ring.prepareNeighborAllToAllW(going, coming),
          request -> checkRing.accept(() -> request.start().await()));
    }
  }

  public static void neighbors(Comm world) {
    int rank = world.rank();
    int below = (rank + 2) % 3;
    int above = (rank + 1) % 3;
    Blocks two = Blocks.of(1, 1);
    try (CartesianComm ring = world.cartesian(new int[] {3}, new boolean[] {true})) {
      try (Comm copy = ring.duplicate()) {
        assertThat(((CartesianComm) copy).neighbor(0, 1)).isEqualTo(above);
      }
      int[] ranks = {below, above};
      int[] faces = {10 + below, above};
      check(
          new int[] {rank},
          ranks,
          ring::neighborAllGather,
          ring::startNeighborAllGather,
          ring::prepareNeighborAllGather);
      check(
          new int[] {rank},
          ranks,
          (in, out) -> ring.neighborAllGatherV(in, out, two),
          (in, out) -> ring.startNeighborAllGatherV(in, out, two),
          (in, out) -> ring.prepareNeighborAllGatherV(in, out, two));
      check(
          new int[] {rank, 10 + rank},
          faces,
          ring::neighborAllToAll,
          ring::startNeighborAllToAll,
          ring::prepareNeighborAllToAll);
      check(
          new int[] {rank, 10 + rank},
          faces,
          (in, out) -> ring.neighborAllToAllV(in, two, out, two),
          (in, out) -> ring.startNeighborAllToAllV(in, two, out, two),
          (in, out) -> ring.prepareNeighborAllToAllV(in, two, out, two));
    }
  }

  public static void commAndCollectivesShareAnInterface(Comm world) {
    try (Collectives faster = Collectives.on(world)) {
      for (CollectiveOperations all : List.<CollectiveOperations>of(world, faster)) {
        assertThat(all.broadcast(all.rank() + 5, 1)).isEqualTo(6);
        assertThat(all.broadcast((1L << 40) + all.rank(), 2)).isEqualTo((1L << 40) + 2);
        assertThat(all.broadcast(all.rank() + 0.5, 0)).isEqualTo(0.5);
        assertThat(all.broadcast(all.rank() == 2, 2)).isTrue();
        assertThat(all.allReduce(1, Op.SUM)).isEqualTo(all.size());
      }
    }
  }
}
