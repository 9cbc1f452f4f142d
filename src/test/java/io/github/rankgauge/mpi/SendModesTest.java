package io.github.rankgauge.mpi;

import static io.github.rankgauge.mpi.EveryCollectiveTest.fails;
import static io.github.rankgauge.mpi.EveryCollectiveTest.misused;
import static io.github.rankgauge.mpi.EveryCollectiveTest.refused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.rankgauge.memory.Buffer;
import io.github.rankgauge.memory.Bytes;
import io.github.rankgauge.memory.Datatype;
import io.github.rankgauge.memory.Doubles;
import io.github.rankgauge.memory.Ints;
import io.github.rankgauge.memory.Memory;
import io.github.rankgauge.testing.Scenarios;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

class SendModesTest {
  @TestFactory
  Stream<DynamicTest> onTwoRanks(@TempDir Path folder) {
    return Scenarios.run(getClass(), 2, folder);
  }

  public static void bufferedSendsNeedNoReceive(Comm world) {
    int other = 1 - world.rank();
    Mpi mpi = Mpi.current();
    int[] data = new int[100_000];
    misused(() -> world.sendBuffered(Buffer.of(data), other, 0), "attachBuffer");
    refused(() -> mpi.attachBuffer(-1), "-1");
    // The three overflow it, which Open MPI must not get to see.
    mpi.attachBuffer(4 * data.length);
    misused(() -> mpi.attachBuffer(1), "already");
    try (PersistentRequest again = world.prepareSendBuffered(Buffer.of(data), other, 0)) {
      data[0] = 1;
      world.sendBuffered(Buffer.of(data), other, 0);
      data[0] = 2;
      world.startSendBuffered(Buffer.of(data), other, 0).await();
      data[0] = 3;
      again.start().await();
    }
    for (int expected = 1; expected <= 3; expected++) {
      world.receive(Buffer.of(data), other, 0);
      assertThat(data[0]).isEqualTo(expected);
    }
    try (PersistentRequest late = world.prepareSendBuffered(Buffer.of(data), other, 0)) {
      mpi.detachBuffer();
      misused(late::start, "attachBuffer");
    }
    mpi.detachBuffer();
  }

  public static void readyAndSynchronousSendsMeetTheirReceives(Comm world) {
    int other = 1 - world.rank();
    int[] data = new int[4];
    List<Request> receives =
        IntStream.range(0, 4)
            .mapToObj(tag -> world.startReceive(Buffer.of(data).slice(tag, 1), other, tag))
            .toList();
    world.barrier();
    world.sendReady(Buffer.of(new int[] {1}), other, 0);
    world.startSendReady(Buffer.of(new int[] {2}), other, 1).await();
    try (PersistentRequest ready = world.prepareSendReady(Buffer.of(new int[] {3}), other, 2);
        PersistentRequest synchronous =
            world.prepareSendSynchronous(Buffer.of(new int[] {4}), other, 3)) {
      Request.awaitAll(ready.start(), synchronous.start());
    }
    Request.awaitAll(receives);
    assertThat(data).containsExactly(1, 2, 3, 4);
  }

  public static void partitionsGoWhenReady(Comm world) {
    Ints data = Memory.host().ints(6);
    refused(() -> world.preparePartitionedSend(Buffer.of(new int[6]), 3, 1, 0), "off the heap");
    refused(() -> world.preparePartitionedSend(data, 4, 1, 0), "4 equal");
    Supplier<PartitionedRequest> prepare =
        () ->
            world.rank() == 0
                ? world.preparePartitionedSend(data, 3, 1, 0)
                : world.preparePartitionedReceive(data, 3, 0, 0);
    if (Mpi.current().libraryVersion().startsWith("Open MPI v4")) {
      fails(prepare::get, ErrorClass.UNSUPPORTED_OPERATION, "needs MPI 4");
      return;
    }
    try (PartitionedRequest request = prepare.get()) {
      for (int round = 1; round <= 2; round++) {
        request.start();
        if (world.rank() == 0) {
          data.set(5, round);
          request.markReady(2);
          misused(() -> request.markReady(1, 2), "ready already");
          refused(() -> request.markReady(3), "not among 3");
          request.markReady(0, 2);
        }
        while (world.rank() == 1 && !request.hasArrived(2)) {
          Thread.yield();
        }
        assertThat(request.await().count()).isEqualTo(6);
        assertThat(data.get(5)).isEqualTo(round);
      }
      misused(
          () -> request.markReady(0), world.rank() == 0 ? "not been started" : "only for a send");
    }
  }

  public static void packedBuffersTravelAsOne(Comm world) {
    Buffer column = Buffer.of(new double[] {1, 2, 3}).as(Datatype.DOUBLE.vector(2, 1, 2));
    Buffer count = Buffer.of(new int[] {7});
    int size = world.packedSize(count) + world.packedSize(column);
    for (Bytes packed : List.of(Buffer.of(new byte[size]), Memory.host().bytes(size))) {
      if (world.rank() == 0) {
        assertThat(
                world.pack(
                    column,
                    packed,
                    world.pack(count, packed, world.pack(Buffer.of(new int[0]), packed, 0))))
            .isEqualTo(size);
      }
      world.broadcast(packed, 0);
      int[] number = new int[1];
      Doubles values = Memory.host().doubles(2);
      assertThat(world.unpack(packed, world.unpack(packed, 0, Buffer.of(number)), values))
          .isEqualTo(size);
      assertThat(number).containsExactly(7);
      assertThat(values.toArray()).containsExactly(1, 3);
      refused(() -> world.pack(column, packed, 5), "not among");
      refused(() -> world.unpack(packed, -1, values), "not among");
    }
  }

  public static void aWaitCanBeLimitedOrInterrupted(Comm world) throws InterruptedException {
    int other = 1 - world.rank();
    Request receive = world.startReceive(Buffer.of(new int[1]), other, 0);
    assertThat(receive.await(Duration.ofMillis(80))).isEmpty();
    Thread.currentThread().interrupt();
    assertThat(receive.await(Duration.ofSeconds(Long.MAX_VALUE))).isEmpty();
    assertThatThrownBy(receive::awaitInterruptibly).isInstanceOf(InterruptedException.class);
    assertThat(Thread.interrupted()).isFalse();
    world.barrier();
    world.send(Buffer.of(new int[1]), other, 0);
    assertThat(receive.await(Duration.ofSeconds(30))).contains(new Status(other, 0, 1));
    assertThat(receive.awaitInterruptibly().source()).isEqualTo(other);
  }

  public static void errorsNameTheirClassOrWhatIsNull(Comm world) {
    world.send(Buffer.of(new int[2]), 1 - world.rank(), 0);
    fails(
        () -> world.receive(Buffer.of(new int[1]), 1 - world.rank(), 0),
        ErrorClass.TRUNCATE,
        "receive");
    assertThatNullPointerException()
        .isThrownBy(() -> Request.awaitAll(new Request[2]))
        .withMessageContaining("Request 0 of 2 is null");
    assertThatNullPointerException()
        .isThrownBy(() -> Buffer.of((double[]) null))
        .withMessageContaining("array is null");
  }

  public static void whatMpiKnowsAlone(Comm world) {
    Mpi mpi = Mpi.current();
    assertThat(mpi.world()).isSameAs(world);
    mpi.close();
    assertThat(Mpi.isInitialized()).isTrue();
    int[] later = {1, 2};
    mpi.reduceLocally(
        Buffer.of(new int[] {10, 20}),
        Buffer.of(later),
        Op.ofInts((first, second) -> first - second));
    assertThat(later).containsExactly(9, 18);
    refused(() -> mpi.reduceLocally(Buffer.of(new int[3]), Buffer.of(later), Op.SUM), "too small");
    assertThat(mpi.largestTag()).isGreaterThanOrEqualTo(32767);
    assertThat(mpi.applicationNumber()).hasValue(0);
    assertThat(mpi.universeSize().orElse(1)).isPositive();
  }
}
