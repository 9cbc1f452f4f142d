package io.github.rankgauge.mpi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.rankgauge.collectives.Collectives;
import io.github.rankgauge.cuda.Cuda;
import io.github.rankgauge.cuda.Device;
import io.github.rankgauge.cuda.KernelModule;
import io.github.rankgauge.memory.Buffer;
import io.github.rankgauge.memory.Datatype;
import io.github.rankgauge.memory.Doubles;
import io.github.rankgauge.memory.Ints;
import io.github.rankgauge.memory.Memory;
import io.github.rankgauge.testing.Gpu;
import io.github.rankgauge.testing.Job;
import io.github.rankgauge.testing.Scenarios;
import io.github.rankgauge.testing.Site;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/**
 * Every call on device buffers gives what it gives on the host's. The stand-in's addresses fault if
 * MPI touches them.
 */
public class DeviceBuffersTest {
  private static final int RANKS = 3;
  private static final int BLOCK = 3000;
  private static final int SIZE = RANKS * BLOCK;
  private static final Blocks GAPPY =
      Blocks.of(new int[] {BLOCK, 0, 7}, new int[] {BLOCK + 9, 0, 1});

  @TempDir Path folder;

  @TestFactory
  Stream<DynamicTest> staged() {
    return Gpu.onEach(
        gpu ->
            Scenarios.check(
                getClass(), job(Site.OPEN_MPI_4).with(gpu).with("RANKGAUGE_CUDA_AWARE", false)));
  }

  @Tag("full")
  @TestFactory
  Stream<DynamicTest> stagedOnEverySiteWithNoPinnedMemory() {
    return Site.all().stream()
        .map(
            site ->
                DynamicTest.dynamicTest(
                    site.name(),
                    () ->
                        Scenarios.check(
                            getClass(),
                            job(site)
                                .with(Gpu.standIn())
                                .with("STAND_IN_NO_PINNING", 1)
                                .with("RANKGAUGE_CUDA_AWARE", false))));
  }

  @Tag("full")
  @Test
  void directlyWhenMpiSaysThatItIsAware() throws Exception {
    Map<String, String> gpu = Gpu.standIn();
    Scenarios.check(
        getClass(),
        job(Site.OPEN_MPI_4)
            .with(gpu)
            .with("STAND_IN_OPEN_MEMORY", 1)
            .with("LD_PRELOAD", Gpu.awareness()));
  }

  private Job job(Site site) throws Exception {
    return Job.in(folder, site.launch(RANKS), Scenarios.command(getClass()))
        .with("KERNELS", Gpu.kernels());
  }

  public static void pointToPoint(Comm world) {
    int next = (world.rank() + 1) % RANKS;
    int last = (world.rank() + RANKS - 1) % RANKS;
    Datatype rows = Datatype.INT.vector(40, 3, 11);
    Datatype ragged =
        Datatype.INT.indexed(new int[] {2, 2, 2, 5, 1, 108}, new int[] {30, 20, 0, 3, 50, 900});
    compare(
        world,
        (a, b) -> world.sendReceive(a.slice(5, 100), next, b, last, 0),
        (a, b) -> world.sendReceive(a, next, a, last, 0),
        (a, b) -> world.sendReceive(a.as(rows, 2), next, b.as(ragged, 3), last, 0),
        (a, b) -> world.sendReceive(a.as(ragged), next, b.as(rows), last, 0),
        (a, b) ->
            Request.awaitAll(
                world.startReceive(b, last, 0), world.startSendSynchronous(a, next, 0)),
        (a, b) -> {
          Request coming = world.startReceive(b, last, 0);
          world.send(a.slice(0, 9), next, 0);
          coming.await();
        },
        (a, b) -> {
          Request going = world.startSend(a, next, 0);
          world.matchedProbe(last, 0).receive(b);
          going.await();
        },
        (a, b) -> {
          try (PersistentRequest going = world.prepareSend(a, next, 0);
              PersistentRequest coming = world.prepareReceive(b, last, 0)) {
            for (int round = 0; round < 2; round++) {
              PersistentRequest.startAll(going, coming);
              Request.awaitAll(going, coming);
              b.copyTo(a);
            }
          }
        });
  }

  public static void collectives(Comm world) {
    Op own = Op.ofInts((x, y) -> x ^ y);
    int count = (int) GAPPY.count(world.rank());
    compare(
        world,
        (a, b) -> world.broadcast(a, 1),
        (a, b) -> world.allReduce(a, Op.SUM),
        (a, b) -> world.allReduce(a, b, own),
        (a, b) -> world.reduce(a, b, Op.MAX, 2),
        (a, b) -> world.scan(a, b, Op.SUM),
        (a, b) -> world.reduceScatter(a, b, Op.SUM),
        (a, b) -> world.gather(a.slice(0, BLOCK), b, 1),
        (a, b) -> world.gatherV(a.slice(0, count), b, GAPPY, 2),
        (a, b) -> world.scatter(a, b.slice(0, BLOCK), 0),
        (a, b) -> world.scatterV(a, b.slice(0, count), GAPPY, 1),
        (a, b) -> world.allGather(a),
        (a, b) -> world.allGatherV(a.slice(0, count), b, GAPPY),
        (a, b) -> world.allToAll(a, b),
        (a, b) -> world.allToAll(a),
        (a, b) -> world.startBroadcast(a, 0).await(),
        (a, b) -> world.startAllReduce(a, b, Op.SUM).await(),
        (a, b) -> world.startAllToAll(a, b).await());
    try (CartesianComm line = world.cartesian(RANKS)) {
      compare(world, (a, b) -> line.neighborAllGather(a.slice(0, BLOCK), b));
    }
  }

  public static void ourOwnCollectivesAndWindows(Comm world) {
    int count = (int) GAPPY.count(world.rank());
    try (Collectives fast = Collectives.on(world)) {
      compare(
          world,
          (a, b) -> fast.broadcast(a.slice(0, 77), 1),
          (a, b) -> fast.allReduce(a, b, Op.SUM),
          (a, b) -> fast.allGatherV(a.slice(0, count), b, GAPPY));
    }
    Window window = world.window(Memory.host().ints(SIZE));
    compare(
        world,
        (a, b) -> {
          window.fence();
          window.put(a, (world.rank() + 1) % RANKS, 0);
          window.fence();
          window.get(b, 0, 0);
          window.fence();
        });
    window.free();
  }

  public static void onlyAnAwareMpiWritesToTheDeviceItself(Comm world) {
    Ints arriving = world.device().memory().ints(1);
    Request coming = world.startReceive(arriving, world.rank(), 0);
    world.sendSynchronous(Buffer.of(new int[] {5}), world.rank(), 0);
    assertThat(contents(arriving))
        .containsExactly(System.getenv("STAND_IN_OPEN_MEMORY") == null ? 0 : 5);
    assertThatThrownBy(arriving::close).hasMessageContaining("pending request");
    coming.await();
    assertThat(contents(arriving)).containsExactly(5);

    for (Device other :
        Cuda.devices().stream()
            .filter(any -> any != Cuda.deviceOf(arriving).orElseThrow())
            .toList()) {
      Ints elsewhere = other.memory().ints(1);
      Request staged = world.startReceive(elsewhere, world.rank(), 0);
      world.sendSynchronous(Buffer.of(new int[] {5}), world.rank(), 0);
      assertThat(contents(elsewhere)).as("MPI knows one device").containsExactly(0);
      staged.await();
    }
  }

  public static void callsWaitForTheDefaultStream(Comm world) throws Exception {
    Device device = world.device();
    try (KernelModule module = device.load(Path.of(System.getenv("KERNELS")));
        Pipeline pipeline = Pipeline.on(world)) {
      Doubles one = device.memory().doubles(1);
      Buffer.of(new double[] {1}).copyTo(one);
      for (Consumer<Doubles> sum :
          List.<Consumer<Doubles>>of(
              x -> world.allReduce(x, Op.SUM), x -> pipeline.allReduce(x, Op.SUM))) {
        Doubles x = device.memory().doubles(1);
        module.kernel("spin").launch(1, 1, 30_000_000L);
        module.kernel("axpy").launch(1, 1, 2.0, one, x, 1);
        sum.accept(x);
        double[] result = new double[1];
        x.copyTo(Buffer.of(result));
        assertThat(result).containsExactly(2 * RANKS);
      }
    }
  }

  public static void aPipelineGivesWhatPlainCallsDo(Comm world) {
    int next = (world.rank() + 1) % RANKS;
    int last = (world.rank() + RANKS - 1) % RANKS;
    try (Pipeline pipeline = Pipeline.on(world, 4000)) {
      for (int size : new int[] {0, 1, 1000, 2000, SIZE - 1}) {
        compareTwo(
            world,
            (a, b) -> world.sendReceive(a.slice(0, size / (1 + world.rank())), next, b, last, 0),
            (a, b) ->
                assertThat(
                        pipeline
                            .sendReceive(a.slice(0, size / (1 + world.rank())), next, b, last, 0)
                            .count())
                    .isEqualTo(size / (1 + last)));
        compareTwo(
            world,
            (a, b) -> world.broadcast(a.slice(0, size), 2),
            (a, b) -> pipeline.broadcast(a.slice(0, size), 2));
        compareTwo(
            world,
            (a, b) -> world.allReduce(a.slice(0, size), Op.SUM),
            (a, b) -> pipeline.allReduce(a.slice(0, size), Op.SUM));
      }
      Ints data = filled(world.device().memory(), world.rank());
      if (world.rank() > 0) {
        pipeline.send(data, 0, 10 + world.rank());
        pipeline.send(data, 0, 99);
        return;
      }
      for (int sender = 1; sender < RANKS; sender++) {
        Status status = pipeline.receive(data, Comm.ANY_SOURCE, Comm.ANY_TAG);
        assertThat(status).isEqualTo(new Status(status.source(), 10 + status.source(), SIZE));
        assertThat(contents(data)).isEqualTo(contents(filled(Memory.host(), status.source())));
        assertThatThrownBy(() -> pipeline.receive(data.slice(0, 1500), status.source(), 99))
            .hasMessageContaining("too small for 9000");
      }
    }
  }

  @SafeVarargs
  private static void compare(Comm world, BiConsumer<Ints, Ints>... calls) {
    for (BiConsumer<Ints, Ints> call : calls) {
      compareTwo(world, call, call);
    }
  }

  /** Once with all buffers on devices, and once with some ranks' and buffers' on the host. */
  private static void compareTwo(
      Comm world, BiConsumer<Ints, Ints> plain, BiConsumer<Ints, Ints> tried) {
    Memory device = world.device().memory();
    int[][] expected = results(plain, Memory.host(), Memory.host(), world.rank());
    assertThat(results(tried, device, device, world.rank())).isDeepEqualTo(expected);
    Memory first = world.rank() == 0 ? device : Memory.host();
    Memory second = world.rank() == 1 ? device : Memory.host();
    assertThat(results(tried, first, second, world.rank())).isDeepEqualTo(expected);
  }

  private static int[][] results(
      BiConsumer<Ints, Ints> call, Memory first, Memory second, int rank) {
    try (Ints a = filled(first, rank);
        Ints b = filled(second, 100 + rank)) {
      call.accept(a, b);
      return new int[][] {contents(a), contents(b)};
    }
  }

  private static Ints filled(Memory memory, int seed) {
    Ints buffer = memory.ints(SIZE);
    Buffer.of(new Random(seed).ints(SIZE, 1, 1 << 20).toArray()).copyTo(buffer);
    return buffer;
  }

  private static int[] contents(Ints buffer) {
    int[] values = new int[buffer.length()];
    buffer.copyTo(Buffer.of(values));
    return values;
  }
}
