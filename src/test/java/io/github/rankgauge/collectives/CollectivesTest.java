package io.github.rankgauge.collectives;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.management.ThreadMXBean;
import io.github.rankgauge.memory.Buffer;
import io.github.rankgauge.memory.Bytes;
import io.github.rankgauge.memory.Doubles;
import io.github.rankgauge.memory.Ints;
import io.github.rankgauge.memory.Longs;
import io.github.rankgauge.memory.Memory;
import io.github.rankgauge.mpi.Blocks;
import io.github.rankgauge.mpi.Comm;
import io.github.rankgauge.mpi.Mpi;
import io.github.rankgauge.mpi.MpiException;
import io.github.rankgauge.mpi.Op;
import io.github.rankgauge.mpi.Request;
import io.github.rankgauge.testing.Job;
import io.github.rankgauge.testing.Scenarios;
import io.github.rankgauge.testing.Site;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class CollectivesTest {
  @TempDir Path folder;

  @TestFactory
  Stream<DynamicTest> onThreeRanks() {
    return Scenarios.run(CollectivesTest.class, 3, folder);
  }

  @Tag("full")
  @ParameterizedTest
  @MethodSource("io.github.rankgauge.testing.Site#all")
  void aMillionCallsStayRight(Site site) throws Exception {
    int ranks = Runtime.getRuntime().availableProcessors() + 1;
    Job job = Job.in(folder, site.launch(ranks), Job.java(getClass(), 1_000_000));
    assertThat(job.run().succeeded().out()).contains("1000000 calls");
  }

  @Test
  void aCallIsRecordedAsOneCollectiveWithItsWaiting() throws Exception {
    Job job = Job.in(folder, Job.measured("out"), Job.mpirun(2), Job.java(getClass(), 0));
    job.with("RANKGAUGE_ALLGATHERV_ALGORITHM", "Ring").run().succeeded();
    JsonNode calls = Job.report(folder.resolve("out")).get("calls");
    assertThat(calls.fieldNames()).toIterable().containsExactly("MPI_Allgatherv", "MPI_Barrier");
    assertThat(calls.at("/MPI_Allgatherv/count").asInt()).isEqualTo(2);
    assertThat(calls.at("/MPI_Allgatherv/bytes").asInt()).isEqualTo(8);
    assertThat(calls.at("/MPI_Barrier/time").asDouble()).isGreaterThan(1e8);
  }

  @Test
  void aForcedTwoProcFallsBackWithOneWarning() throws Exception {
    Job job = Job.in(folder, Job.mpirun(3), Job.rankgauge("collectives --sizes 8"));
    Job.Result result =
        job.with("RANKGAUGE_ALLGATHERV_ALGORITHM", 5)
            .with("RANKGAUGE_BARRIER_ALGORITHM", "library")
            .run();
    assertThat(result.succeeded().err()).containsOnlyOnce("two_proc is for 2 ranks, not 3");
    assertThat(result.out())
        .contains(
            "0 ignore, 1 default, 2 bruck",
            "shared: built in",
            "library: forced by rankgauge.barrier.algorithm");
  }

  public static void mixedCallsStayRight(Comm world) {
    try (Collectives fast = Collectives.on(world)) {
      mix(world, fast, 10_000);
    }
  }

  public static void aPendingLargeSendGoesOnDuringACall(Comm world) {
    try (Collectives fast = Collectives.on(world);
        Bytes large = Memory.host().bytes(32 << 20)) {
      large.set(large.size() - 1, (byte) (world.rank() + 1));
      Request sending = world.rank() == 0 ? world.startSend(large, 1, 0) : null;
      if (world.rank() == 1) {
        world.receive(large, 0, 0);
        assertThat(large.get(large.size() - 1)).isEqualTo((byte) 1);
      }
      fast.barrier();
      Optional.ofNullable(sending).ifPresent(Request::await);
    }
  }

  public static void callsAllocateNothing(Comm world) {
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    Doubles own = Memory.host().doubles(2);
    Doubles all = Memory.host().doubles(6);
    Doubles other = Memory.host().doubles(6);
    Doubles half = own.slice(0, 1);
    Blocks blocks = Blocks.of(2, 2, 2);
    try (Collectives fast = Collectives.on(world)) {
      long least = Long.MAX_VALUE;
      for (int round = 0; round < 5; round++) {
        long before = threads.getCurrentThreadAllocatedBytes();
        for (int i = 0; i < 100; i++) {
          fast.allGatherV(own, all, blocks);
          fast.allReduce(own, all, Op.SUM);
          fast.allReduce(1.0, Op.SUM);
          fast.reduce(own, all, Op.SUM, i % 3);
          fast.allToAll(all, other);
          fast.reduceScatter(all, own, Op.MAX);
          fast.allGather(i % 2 == 0 ? own : half, all);
        }
        least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
      }
      assertThat(least).isZero();
    }
  }

  public static void mistakesThrowOnEveryRank(Comm world) {
    Ints data = Memory.host().ints(3);
    Collectives fast = Collectives.on(world);
    assertRefused(
        () -> fast.allGatherV(data, Blocks.of(1, 1, 1), Choice.of("two_proc")),
        "for 2 ranks, not 3");
    assertRefused(() -> fast.allReduce(data, Op.SUM, Choice.of("ring")), "21 library, 22 shared");
    assertRefused(
        () -> Algorithm.of(6), "0 ignore, 1 default, 2 bruck, 3 ring, 4 neighbor, 5 two_proc");
    assertRefused(() -> fast.allGatherV(data, Blocks.of(1, 1, 2)), "too small");
    assertRefused(() -> fast.allGatherV(data, data, Blocks.of(1, 1, 1)), "its block has 1");
    assertRefused(
        () -> fast.allGatherV(data, Blocks.of(new int[] {2, 1, 0}, new int[] {0, 1, 0})),
        "overlap");
    assertRefused(() -> fast.allReduce(1.0, Op.BITWISE_OR), "does not apply");
    assertRefused(() -> fast.broadcast(data, 3), "no rank 3");
    assertRefused(() -> fast.reduce(data, Op.SUM, 3), "no rank 3");
    assertRefused(() -> fast.allToAll(data.slice(0, 2)), "does not divide into 3");
    assertRefused(() -> fast.allToAll(data, data.slice(0, 2)), "does not fit");
    assertRefused(() -> fast.reduceScatter(data, data.slice(0, 0), Op.SUM), "too small");
    assertRefused(() -> fast.allToAll(data, data, Choice.of("two_level")), "has no algorithm");
    assertThat(fast.allReduce(1, Op.SUM)).isEqualTo(3);
    assertThatThrownBy(() -> fast.allReduce(data.slice(0, world.rank()), Op.SUM))
        .isInstanceOf(MpiException.class)
        .hasMessageContaining("another size");
    fast.close();
    fast.close();
    assertThatIllegalStateException().isThrownBy(fast::barrier).withMessageContaining("closed");
  }

  public static void differentOperatorsOrAnEmptyBroadcastAreNoticed(Comm world) {
    try (Collectives fast = Collectives.on(world)) {
      assertThatThrownBy(() -> fast.allReduce(1.0, world.rank() == 0 ? Op.SUM : Op.MAX))
          .isInstanceOf(MpiException.class);
    }
    try (Collectives fast = Collectives.on(world)) {
      if (world.rank() == 0) {
        fast.broadcast(Buffer.of(new int[1]), 0);
      } else {
        assertThatThrownBy(() -> fast.broadcast(Buffer.of(new int[0]), 0))
            .isInstanceOf(MpiException.class);
      }
    }
  }

  public static void ranksThatWaitForEachOtherInDifferentCallsAllThrow(Comm world) {
    Ints data = Memory.host().ints(1);
    try (Collectives fast = Collectives.on(world)) {
      assertThatThrownBy(() -> fast.broadcast(data, (world.rank() + 1) % world.size()))
          .isInstanceOf(MpiException.class);
    }
  }

  public static void oneRanksSettingsAreEveryRanksError(Comm world) {
    new TreeMap<>(
            Map.of(
                "ring",
                "settings for collectives differ",
                "fastest",
                "On rank 1, rankgauge.allgatherv.algorithm"))
        .forEach(
            (value, reason) -> {
              System.setProperty("rankgauge.allgatherv.algorithm", world.rank() == 1 ? value : "");
              assertRefused(() -> Collectives.on(world), reason);
            });
    System.clearProperty("rankgauge.allgatherv.algorithm");
    System.setProperty("rankgauge.rules", "missing.xml");
    assertRefused(() -> Collectives.on(world), "missing.xml cannot be read");
    System.clearProperty("rankgauge.rules");
  }

  public static void main(String[] arguments) {
    Mpi.run(
        mpi -> {
          Comm world = mpi.world();
          try (Collectives fast = Collectives.on(world)) {
            mix(world, fast, Integer.parseInt(arguments[0]));
            fast.allGatherV(
                Buffer.of(new int[world.size()]),
                Blocks.of(IntStream.range(0, world.size()).map(rank -> 1).toArray()));
            Thread.sleep(300L * world.rank());
            fast.barrier();
            System.out.println(arguments[0] + " calls");
          }
        });
  }

  private static void mix(Comm world, Collectives fast, int calls) {
    int size = world.size();
    Random shared = new Random(1);
    Random own = new Random(world.rank());
    Longs send = Memory.host().longs(10_000);
    Longs receive = Memory.host().longs(10_000L * size);
    for (long call = 0; call < calls; call++) {
      int count = 1 + shared.nextInt(shared.nextInt(100) == 0 ? 10_000 : 20);
      int root = shared.nextInt(size);
      int checked = shared.nextInt(count);
      if (own.nextInt(1000) == 0) {
        LockSupport.parkNanos(own.nextInt(200_000));
      }
      send.set(checked, call + world.rank());
      Longs part = send.slice(0, count);
      long expected = call + root;
      long found = expected;
      switch (shared.nextInt(6)) {
        case 0 -> fast.barrier();
        case 1 -> {
          fast.allReduce(part, receive, Op.SUM);
          expected = size * call + size * (size - 1L) / 2;
          found = receive.get(checked);
        }
        case 2 -> {
          fast.allGatherV(
              part, receive, Blocks.of(IntStream.range(0, size).map(rank -> count).toArray()));
          found = receive.get((long) root * count + checked);
        }
        case 3 -> {
          fast.reduce(part, receive, Op.MAX, root);
          found = world.rank() == root ? receive.get(checked) - (size - 1) + root : expected;
        }
        default -> {
          fast.broadcast(part, root);
          found = part.get(checked);
        }
      }
      assertThat(found).isEqualTo(expected);
    }
  }

  private static void assertRefused(Runnable call, String reason) {
    assertThatIllegalArgumentException().isThrownBy(call::run).withMessageContaining(reason);
  }
}
