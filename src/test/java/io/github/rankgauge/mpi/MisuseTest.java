package io.github.rankgauge.mpi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.rankgauge.memory.Buffer;
import io.github.rankgauge.memory.Bytes;
import io.github.rankgauge.memory.Ints;
import io.github.rankgauge.memory.Memory;
import io.github.rankgauge.testing.Scenarios;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

class MisuseTest {
  private static final Memory HOST = Memory.host();

  @TestFactory
  Stream<DynamicTest> onTwoRanks(@TempDir Path folder) throws Exception {
    return Scenarios.run(getClass(), 2, folder);
  }

  public static void wrongArgumentsNameTheRankTheCallAndTheCause(Comm world) {
    Ints one = HOST.ints(1);
    String rank = "rank " + world.rank() + ": Comm.";
    refused(() -> world.send(one, 2, 0), rank + "send: there is no rank 2 among 2");
    refused(() -> world.send(one, Comm.ANY_SOURCE, 0), "no rank -1");
    refused(() -> world.send(one, 0, -1), rank + "send: the tag -1");
    refused(() -> world.receive(one, -5, 0), rank + "receive: there is no rank -5");
    refused(() -> world.receive(one, 0, -2), "the tag -2");
    refused(() -> world.startSend(one, 9, 0), rank + "startSend: there is no rank 9");
    refused(() -> world.startReceive(one, 0, -7), rank + "startReceive: the tag -7");
    refused(() -> world.broadcast(one, 2), rank + "broadcast: there is no rank 2");
    refused(() -> world.split(-1, 0), "color -1");
    refused(() -> world.allReduce(1.0, Op.BITWISE_OR), "Op.BITWISE_OR does not apply to double");
    refused(() -> world.allReduce(HOST.booleans(1), Op.SUM), "does not apply to boolean");
    refused(() -> world.allReduce(one, HOST.floats(1), Op.SUM), "differ in type");
    refused(() -> world.allReduce(one, HOST.ints(0), Op.SUM), "too small");
    refused(() -> world.allGatherV(one, HOST.ints(1), Blocks.of(1, 1)), "too small");
    refused(() -> world.allGatherV(one, HOST.ints(4), Blocks.of(2, 2)), "its block has 2");
    refused(() -> world.allGatherV(one, HOST.ints(4), Blocks.of(1)), "2 ranks need");
    assertThatNullPointerException().isThrownBy(() -> world.send(null, 0, 0));
    // The failed requests have let go of it.
    one.close();
  }

  public static void closedThingsThrow(Comm world) {
    Ints data = HOST.ints(1);
    Comm copy = world.duplicate();
    copy.close();
    copy.close();
    assertThatIllegalStateException()
        .isThrownBy(copy::barrier)
        .withMessageContaining("Comm.barrier: the communicator is closed");
    data.close();
    assertThatIllegalStateException()
        .isThrownBy(() -> world.allReduce(data, Op.SUM))
        .withMessageContaining("int[1] is closed");
    assertThatIllegalStateException().isThrownBy(() -> world.startReceive(data, 0, 0));
  }

  public static void aPendingRequestHoldsItsBufferOpen(Comm world) {
    Ints data = HOST.ints(2);
    Ints slice = data.slice(1, 1);
    Request request = world.startReceive(slice, world.rank(), 0);
    assertThatIllegalStateException().isThrownBy(slice::close);
    assertThatIllegalStateException().isThrownBy(data::close).withMessageContaining("pending");
    world.send(Buffer.of(new int[] {4}), world.rank(), 0);
    request.await();
    assertThat(data.get(1)).isEqualTo(4);
    data.close();
  }

  public static void aMessageThatIsTooLongWritesNothingBeyondTheBuffer(Comm world) {
    for (int size : new int[] {16, 3000, 20_000, 1 << 20}) {
      // Intel MPI drops a short message in silence if there is no room at all.
      for (int room : new int[] {isLibrary("Intel") ? 1 : 0, 8, size / 2}) {
        for (boolean blocking : new boolean[] {true, false}) {
          receiveTooMuch(world, size, room, blocking);
        }
      }
    }
  }

  public static void aMessageOfAnotherTypeIsNoticed(Comm world) {
    // An assertion within MVAPICH ends the job first.
    if (isLibrary("MVAPICH")) {
      return;
    }
    Request send = world.startSend(HOST.bytes(3), world.rank(), 0);
    refused(() -> world.receive(HOST.ints(1), world.rank(), 0), "3 bytes");
    send.await();
  }

  public static void onlyTheMainThreadMayCall(Comm world) {
    assertThatThrownBy(
            () ->
                CompletableFuture.runAsync(world::barrier, task -> new Thread(task).start()).join())
        .hasCauseInstanceOf(IllegalStateException.class)
        .hasMessageContaining("FUNNELED");
  }

  public static void aSecondInitJoinsAndLeavesMpiRunning(Comm world) {
    Mpi.init().close();
    Mpi.run(again -> assertThat(again.self().allReduce(again.world().size(), Op.SUM)).isEqualTo(2));
    world.barrier();
  }

  private static boolean isLibrary(String name) {
    try (Mpi joined = Mpi.init()) {
      return joined.libraryVersion().startsWith(name);
    }
  }

  private static void receiveTooMuch(Comm world, int size, int room, boolean blocking) {
    if (world.rank() == 0) {
      byte[] ones = new byte[size];
      Arrays.fill(ones, (byte) 1);
      world.send(Buffer.of(ones), 1, 0);
      return;
    }
    Bytes all = HOST.bytes(size);
    Bytes start = all.slice(0, room);
    ThrowingCallable receive =
        blocking ? () -> world.receive(start, 0, 0) : () -> world.startReceive(start, 0, 0).await();
    assertThatThrownBy(receive)
        .as("%d bytes into %d", size, room)
        .isInstanceOf(MpiException.class)
        .hasMessageContainingAll("rank 1", "truncated");
    assertThat(LongStream.range(room, size).filter(i -> all.get(i) != 0).count())
        .as("overrun, %d bytes into %d", size, room)
        .isZero();
  }

  private static void refused(ThrowingCallable call, String message) {
    assertThatIllegalArgumentException().isThrownBy(call).withMessageContaining(message);
  }
}
