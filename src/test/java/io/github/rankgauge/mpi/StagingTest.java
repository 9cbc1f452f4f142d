package io.github.rankgauge.mpi;

import static io.github.rankgauge.mpi.EveryCollectiveTest.refused;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.rankgauge.collectives.Algorithm;
import io.github.rankgauge.collectives.Choice;
import io.github.rankgauge.collectives.Collectives;
import io.github.rankgauge.collectives.Operation;
import io.github.rankgauge.memory.Buffer;
import io.github.rankgauge.memory.Bytes;
import io.github.rankgauge.memory.Datatype;
import io.github.rankgauge.testing.Job;
import io.github.rankgauge.testing.Scenarios;
import io.github.rankgauge.testing.Site;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** The memory through which heap arrays are copied. */
class StagingTest {
  private static final int MIB = 1 << 20;
  private static final byte STALE = 'S';
  private static final byte SENT = 'x';
  private static final byte BEFORE = '.';

  @TempDir Path folder;

  @TestFactory
  Stream<DynamicTest> onTwoRanks() {
    // On Intel's processors, Intel MPI's broadcast waits for ever for the rest of a short message.
    List<Site> sites = Site.all().stream().filter(site -> site != Site.INTEL_MPI).toList();
    return Scenarios.run(sites, getClass(), 2, folder);
  }

  @Test
  void itIsUsedAgainAndGivenBack() throws Exception {
    Job.in(folder, Job.java(getClass()))
        .with("JAVA_TOOL_OPTIONS", "-Xms400m -Xmx400m -XX:+AlwaysPreTouch")
        .run()
        .succeeded();
  }

  /** Gather and allgather are missing, since libraries pass those through scratch memory. */
  public static void aShortSenderLeavesTheRestAsItWas(Comm world) {
    boolean first = world.rank() == 0;
    Bytes own = Buffer.of(filled(first ? 2 : 4, SENT));
    Bytes two = Buffer.of(filled(first ? 4 : 8, SENT));
    Blocks blocks = first ? Blocks.of(2, 4) : Blocks.of(4, 4);
    check(world, data -> world.broadcast(first ? own : data, 0));
    check(world, data -> world.startBroadcast(first ? own : data, 0).await());
    check(world, data -> world.scatter(two, first ? data.slice(0, 2) : data, 0));
    check(world, data -> world.startGatherV(own, data, blocks, 1).await());
    check(world, data -> world.gatherV(own, data, blocks, 1));
    check(world, data -> world.allToAllV(two, first ? Blocks.of(2, 2) : blocks, data, blocks));
    try (Pipeline pipeline = Pipeline.on(world)) {
      refused(() -> pipeline.broadcast(own, 0), "differ in size");
      refused(() -> pipeline.allReduce(own, Op.MAX), "differ in size");
    }
  }

  public static void soItDoesInOwnCollectives(Comm world) {
    boolean first = world.rank() == 0;
    Bytes own = Buffer.of(filled(2, SENT));
    Datatype everyOther = Datatype.BYTE.vector(4, 1, 2);
    for (Algorithm algorithm : List.of(Algorithm.LIBRARY, Algorithm.SHARED)) {
      for (boolean selects : new boolean[] {false, true}) {
        try (Collectives fast = Collectives.on(world)) {
          assertThat(fast.algorithms(Operation.BROADCAST)).contains(algorithm);
          check(
              world,
              data ->
                  fast.broadcast(
                      first ? own : selects ? data.as(everyOther) : data, 0, Choice.of(algorithm)));
        }
      }
    }
    Choice shared = Choice.of(Algorithm.SHARED);
    Bytes part = first ? own : Buffer.of(filled(4, SENT));
    try (Collectives gathering = Collectives.on(world);
        Collectives reducing = Collectives.on(world)) {
      check(world, data -> gathering.allGather(part, data, shared));
      check(world, data -> reducing.allReduce(part, data, Op.MIN, shared));
    }
  }

  /** Some libraries report a short message, and some do not. */
  private static void check(Comm world, Consumer<Bytes> collective) {
    for (int size : new int[] {2, 4, 8}) {
      Bytes earlier = Buffer.of(filled(size, STALE));
      world.sendReceive(earlier, world.rank(), earlier, world.rank(), 0);
    }
    byte[] data = filled(8, BEFORE);
    try {
      collective.accept(Buffer.of(data));
    } catch (MpiException reported) {
      assertThat(reported).hasMessageContaining("rank " + world.rank());
    }
    assertThat(new String(data, StandardCharsets.US_ASCII)).matches("[x.]+");
  }

  private static byte[] filled(int size, byte value) {
    byte[] bytes = new byte[size];
    Arrays.fill(bytes, value);
    return bytes;
  }

  public static void main(String[] arguments) {
    Mpi.run(
        ThreadLevel.MULTIPLE,
        mpi -> {
          byte[] bytes = new byte[100 * MIB];
          long[] longs = new long[bytes.length / Long.BYTES];
          long resident = residentBytes();
          changeSizes(mpi.self(), bytes, longs);
          sendOnIdleThreads(mpi.self(), bytes);
          assertThat(residentBytes() - resident).as("just after").isLessThan(300L * MIB);
          for (int i = 0; i < 300 && residentBytes() - resident > 60L * MIB; i++) {
            Thread.sleep(100);
          }
          assertThat(residentBytes() - resident).as("when idle").isLessThan(60L * MIB);
        });
  }

  private static void changeSizes(Comm self, byte[] bytes, long[] longs) throws IOException {
    self.send(Buffer.of(bytes), Comm.NO_RANK, 0);
    long faults = minorFaults();
    for (int size = 40 * MIB; size < bytes.length; size += 3 * MIB) {
      self.send(Buffer.of(bytes).slice(0, size), Comm.NO_RANK, 0);
      self.send(Buffer.of(longs).slice(0, size / Long.BYTES), Comm.NO_RANK, 0);
    }
    // A single new block of these sizes would take over 10,000.
    assertThat(minorFaults() - faults).as("page faults").isLessThan(8000);
  }

  /** All threads hold a block at once, and then live on. */
  private static void sendOnIdleThreads(Comm self, byte[] bytes) throws Exception {
    int threads = 6;
    ExecutorService pool =
        Executors.newFixedThreadPool(
            threads,
            work -> {
              Thread thread = new Thread(work);
              thread.setDaemon(true);
              return thread;
            });
    CountDownLatch started = new CountDownLatch(threads);
    List<Future<Status>> sends = new ArrayList<>();
    for (int i = 0; i < threads; i++) {
      sends.add(
          pool.submit(
              () -> {
                Request send = self.startSend(Buffer.of(bytes), Comm.NO_RANK, 0);
                started.countDown();
                started.await();
                return send.await();
              }));
    }
    for (Future<Status> send : sends) {
      send.get();
    }
  }

  private static long residentBytes() throws IOException {
    String status = Files.readString(Path.of("/proc/self/status"));
    return 1024 * Long.parseLong(status.replaceFirst("(?s).*VmRSS:\\s*(\\d+).*", "$1"));
  }

  private static long minorFaults() throws IOException {
    String fields = Files.readString(Path.of("/proc/thread-self/stat"));
    return Long.parseLong(fields.substring(fields.lastIndexOf(')') + 2).split(" ", -1)[7]);
  }
}
