package io.github.rankgauge.mpi;

import static io.github.rankgauge.mpi.EveryCollectiveTest.buffer;
import static io.github.rankgauge.mpi.EveryCollectiveTest.none;
import static io.github.rankgauge.mpi.EveryCollectiveTest.refused;
import static io.github.rankgauge.mpi.EveryCollectiveTest.valuesOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import io.github.rankgauge.memory.Buffer;
import io.github.rankgauge.memory.Datatype;
import io.github.rankgauge.memory.Ints;
import io.github.rankgauge.memory.Memory;
import io.github.rankgauge.testing.Scenarios;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

class RequestTest {
  @TestFactory
  Stream<DynamicTest> onTwoRanks(@TempDir Path folder) {
    return Scenarios.run(getClass(), 2, folder);
  }

  public static void anyAndSomeReportEachRequestOnce(Comm world) {
    int self = world.rank();
    Request[] receives =
        IntStream.range(0, 4)
            .mapToObj(tag -> world.startReceive(Buffer.of(new int[1]), self, tag))
            .toArray(Request[]::new);
    assertThat(Request.testAny(receives)).isEmpty();
    assertThat(Request.testSome(receives)).isEmpty();
    assertThat(receives[0].test()).isEmpty();
    world.send(Buffer.of(new int[1]), self, 2);
    assertThat(Request.awaitAny(receives)).hasValue(2);
    world.send(Buffer.of(new int[0]), self, 3);
    assertThat(Request.awaitSome(receives)).containsExactly(3);
    assertThat(Request.testAll(receives)).isFalse();
    world.send(Buffer.of(new int[1]), self, 0);
    while (Request.testAny(receives).isEmpty()) {
      Thread.onSpinWait();
    }
    world.send(Buffer.of(new int[1]), self, 1);
    Request.awaitAll(receives);
    assertThat(Request.testAll(receives)).isTrue();
    assertThat(Request.awaitAny(receives)).isEmpty();
    assertThat(receives[3].test()).hasValue(new Status(self, 3, 0));
  }

  public static void aSynchronousSendWaitsForItsReceive(Comm world) {
    int other = 1 - world.rank();
    Request send = world.startSendSynchronous(Buffer.of(new int[1]), other, 0);
    world.barrier();
    assertThat(send.test()).isEmpty();
    world.barrier();
    world.receive(Buffer.of(new int[1]), other, 0);
    send.await();
    Request receive = world.startReceive(Buffer.of(new int[1]), other, 1);
    world.sendSynchronous(Buffer.of(new int[1]), other, 1);
    assertThat(receive.await().count()).isEqualTo(1);
  }

  public static void persistentRequestsTakeTheBufferAsItIsAtEachStart(Comm world) {
    for (boolean onHeap : new boolean[] {true, false}) {
      Ints out = buffer(none(5000), onHeap);
      Ints in = buffer(none(5000), onHeap);
      PersistentRequest send = world.prepareSend(out, 1 - world.rank(), 0);
      try (PersistentRequest receive = world.prepareReceive(in, 1 - world.rank(), 0)) {
        for (int round = 0; round < 3; round++) {
          out.set(4999, round);
          PersistentRequest.startAll(receive, send);
          assertThatIllegalStateException()
              .isThrownBy(receive::start)
              .withMessageContaining("awaited");
          assertThatIllegalStateException()
              .isThrownBy(receive::close)
              .withMessageContaining("pending");
          assertThatIllegalStateException().isThrownBy(in::close);
          Request.awaitAll(List.of(send, receive));
          assertThat(in.get(4999)).isEqualTo(round);
        }
      }
      out.close();
      assertThatIllegalStateException()
          .isThrownBy(send::start)
          .withMessageContaining("int[5000] is closed");
      send.close();
      assertThatIllegalStateException()
          .isThrownBy(send::start)
          .withMessageContaining("request is closed");
    }
  }

  public static void persistentRequestsAllocateNothing(Comm world) {
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    int other = 1 - world.rank();
    PersistentRequest[] both = {
      world.prepareReceive(Memory.host().ints(1), other, 0),
      world.prepareSend(Memory.host().ints(1), other, 0)
    };
    long least = Long.MAX_VALUE;
    for (int round = 0; round < 5; round++) {
      long before = threads.getCurrentThreadAllocatedBytes();
      for (int i = 0; i < 50; i++) {
        PersistentRequest.startAll(both);
        Request.awaitAll(both);
        both[0].start();
        both[1].start().await();
        both[0].await();
      }
      least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
    }
    assertThat(least).isZero();
    List.of(both).forEach(PersistentRequest::close);
  }

  public static void eachStartOfAReceiveHasItsOwnStatus(Comm world) {
    int self = world.rank();
    Ints sent = Memory.host().ints(3);
    try (PersistentRequest receive = world.prepareReceive(Memory.host().ints(3), self, 7)) {
      for (int count : new int[] {3, 1, 3}) {
        receive.start();
        // Such a send may have ended at once, and is reported once all the same.
        Request send = world.startSend(sent.slice(0, count), self, 7);
        assertThat(Request.awaitAny(send)).hasValue(0);
        assertThat(Request.awaitAny(send)).isEmpty();
        assertThat(send.await()).isEqualTo(new Status(self, 7, count));
        assertThat(receive.await()).isEqualTo(new Status(self, 7, count));
      }
    }
  }

  public static void aCancelledReceiveFreesItsBuffer(Comm world) {
    Ints data = Memory.host().ints(1);
    Request receive = world.startReceive(data, Comm.ANY_SOURCE, 77);
    receive.cancel();
    assertThat(receive.await().count()).isZero();
    assertThat(receive.wasCancelled()).isTrue();
    receive.cancel();
    data.close();
    Request barrier = world.startBarrier();
    assertThatIllegalStateException().isThrownBy(barrier::cancel);
    barrier.await();
  }

  public static void aCommunicatorOutlivesItsPendingCollectives(Comm world) {
    for (int i = 0; i < 20; i++) {
      Ints ones = buffer(IntStream.range(0, 100_000).map(index -> 1).toArray(), false);
      Request sum;
      try (Comm copy = world.duplicate()) {
        sum = copy.startAllReduce(ones, Op.SUM);
      }
      sum.await();
      assertThat(ones.get(99_999)).isEqualTo(2);
    }
  }

  public static void aReceiveThatFailsAfterItsCommunicatorIsClosedThrows(Comm world) {
    for (int form = 0; form < 3; form++) {
      Ints room = buffer(new int[10], form == 0);
      Request receive = null;
      try (Comm copy = world.duplicate()) {
        if (world.rank() == 0) {
          copy.send(Buffer.of(new int[100_000]), 1, 0);
        } else {
          receive =
              form < 2 ? copy.startReceive(room, 0, 0) : copy.prepareReceive(room, 0, 0).start();
        }
      }
      if (receive != null) {
        assertThatThrownBy(receive::await).isInstanceOf(MpiException.class);
      }
    }
  }

  public static void aRequestGivenTwiceIsRefused(Comm world) {
    Request barrier = world.startBarrier();
    assertThatIllegalStateException()
        .isThrownBy(() -> Request.awaitAll(barrier, barrier))
        .withMessageContaining("twice");
    barrier.await();
  }

  public static void oneFailureAmongManyThrowsAndLosesNoOther(Comm world) {
    if (world.rank() == 0) {
      IntStream.range(0, 3).forEach(tag -> world.send(Buffer.of(new int[] {tag, 9}), 1, tag));
      world.barrier();
      return;
    }
    Ints last = Memory.host().ints(2);
    Request[] all = {
      world.startReceive(Buffer.of(new int[2]), 0, 0),
      world.startReceive(Buffer.of(new int[1]), 0, 1),
      world.startReceive(last, 0, 2)
    };
    // The failure happens before the wait begins.
    world.barrier();
    assertThatThrownBy(() -> Request.awaitAll(all))
        .isInstanceOf(MpiException.class)
        .hasMessageContainingAll("Request.awaitAll", "truncated");
    assertThat(all[2].await().count()).isEqualTo(2);
    assertThat(valuesOf(last)).containsExactly(2, 9);
    last.close();
  }

  public static void requestsThatNobodyAwaitsDoNotPileUp(Comm world) {
    Ints first = Memory.host().ints(1);
    Request kept = world.startSend(first, 1 - world.rank(), 0);
    Ints data = Memory.host().ints(1);
    for (int i = 0; i < 3000; i++) {
      world.receive(Buffer.of(new int[1]), 1 - world.rank(), 0);
      world.startSend(data, 1 - world.rank(), 0);
    }
    world.receive(Buffer.of(new int[1]), 1 - world.rank(), 0);
    first.close();
    assertThat(Request.awaitAny(kept)).hasValue(0);
  }

  public static void sendReceiveMayReplace(Comm world) {
    int other = 1 - world.rank();
    Ints data = buffer(new int[] {world.rank()}, false);
    assertThat(world.sendReceive(data, other, data, other, 4)).isEqualTo(new Status(other, 4, 1));
    assertThat(data.get(0)).isEqualTo(other);
    assertThat(world.sendReceive(data, Comm.NO_RANK, data, Comm.NO_RANK, 4).count()).isZero();
    refused(
        () -> world.sendReceive(data, other, Memory.host().floats(1), other, 0), "differ in type");
  }

  public static void probesTellOfAMessage(Comm world) {
    int other = 1 - world.rank();
    assertThat(world.tryProbe(other, 5)).isEmpty();
    assertThat(world.tryMatchedProbe(other, 5)).isEmpty();
    world.barrier();
    Request first = world.startSend(Buffer.of(new double[] {1, 2, 3}), other, 5);
    Request second = world.startSend(Buffer.of(new double[] {4}), other, 5);
    assertThat(world.probe(Comm.ANY_SOURCE, Comm.ANY_TAG)).isEqualTo(new Envelope(other, 5, 24));
    Message message = world.matchedProbe(other, 5);
    double[] values = new double[(int) message.envelope().count(Datatype.DOUBLE)];
    assertThat(world.matchedProbe(other, 5).startReceive(Buffer.of(values)).await().count())
        .isEqualTo(1);
    refused(() -> message.receive(Buffer.of(new double[2])), "too small");
    assertThat(message.receive(Buffer.of(values))).isEqualTo(new Status(other, 5, 3));
    assertThat(values).containsExactly(1, 2, 3);
    assertThatIllegalStateException().isThrownBy(() -> message.receive(Buffer.of(values)));
    assertThat(world.matchedProbe(Comm.NO_RANK, 0).receive(Buffer.of(values)).source())
        .isEqualTo(Comm.NO_RANK);
    Request.awaitAll(first, second);
  }
}
