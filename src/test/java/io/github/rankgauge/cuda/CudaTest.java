package io.github.rankgauge.cuda;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.github.rankgauge.memory.Booleans;
import io.github.rankgauge.memory.Buffer;
import io.github.rankgauge.memory.Bytes;
import io.github.rankgauge.memory.Datatype;
import io.github.rankgauge.memory.Doubles;
import io.github.rankgauge.memory.Memory;
import io.github.rankgauge.memory.Records;
import io.github.rankgauge.memory.internal.Span;
import io.github.rankgauge.mpi.Comm;
import io.github.rankgauge.testing.Gpu;
import io.github.rankgauge.testing.Job;
import io.github.rankgauge.testing.Scenarios;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Devices, their memory, streams and kernels, on the stand-in driver and on hardware. */
public class CudaTest {
  @TempDir Path folder;

  public record Particle(byte kind, double mass) {}

  @TestFactory
  Stream<DynamicTest> onTwoRanks() {
    return Gpu.onEach(
        gpu ->
            Scenarios.check(
                CudaTest.class,
                Job.in(folder, Job.mpirun(2), Scenarios.command(CudaTest.class))
                    .with(gpu)
                    .with("KERNELS", Gpu.kernels())));
  }

  public static void ranksTakeTheDevicesInTurn(Comm world) {
    Device device = world.device();
    assertThat(Cuda.isAvailable()).isTrue();
    assertThat(device).isSameAs(Cuda.device(world.rank() % Cuda.devices().size()));
    assertThat(device.toString()).contains(device.name()).doesNotContain("\0");
    assertThat(device.freeBytes()).isBetween(1L, device.totalBytes());
    assertThat(device.nominalBandwidth()).isBetween(1e9, 1e14);
    assertThat(Cuda.devices()).extracting(Device::uuid).doesNotHaveDuplicates();
    failsWith("CUDA_ERROR_INVALID_DEVICE", () -> Cuda.device(Cuda.devices().size()));
  }

  public static void buffersAreZeroedAndCopyBetweenAllMemories(Comm world) {
    Device device = world.device();
    int size = 600_000;
    List<Supplier<Doubles>> places =
        List.of(
            () -> Buffer.of(new double[size]),
            () -> Buffer.of(ByteBuffer.allocateDirect(8 * size).asDoubleBuffer()),
            () -> Memory.host().doubles(size),
            () -> device.pinnedMemory().doubles(size),
            () -> device.memory().doubles(size),
            () -> Cuda.devices().get(Cuda.devices().size() - 1).memory().doubles(size));
    double[] values = new Random(1).doubles(size).toArray();
    for (Supplier<Doubles> place : places) {
      try (Doubles other = place.get();
          Doubles own = device.memory().doubles(size);
          Doubles back = place.get()) {
        assertThat(Arrays.equals(contents(own), new double[size])).isTrue();
        Buffer.of(values).copyTo(other);
        other.copyTo(own);
        own.slice(1, size - 1).copyTo(back);
        assertThat(Arrays.equals(contents(back), 0, size - 1, values, 1, size)).isTrue();
      }
    }
  }

  public static void everyTypeAndAnOverlapCopy(Comm world) {
    Memory memory = world.device().memory();
    Records<Particle> particles = Memory.host().records(Particle.class, 2);
    particles.set(0, new Particle((byte) 3, 2.5));
    Records<Particle> there = memory.records(Particle.class, 1);
    particles.slice(0, 1).copyTo(there);
    there.copyTo(particles.slice(1, 1));
    assertThat(particles.get(1)).isEqualTo(particles.get(0));
    boolean[] flags = {true, false, true};
    Booleans onDevice = memory.booleans(4);
    Buffer.of(flags).copyTo(onDevice);
    onDevice.slice(0, 3).copyTo(onDevice.slice(1, 3));
    onDevice.slice(0, 3).copyTo(Buffer.of(flags));
    assertThat(flags).containsExactly(true, true, false);
    memory.ints(0).copyTo(memory.ints(0));
    assertThat(onDevice).hasToString("boolean[4] on GPU " + world.device().ordinal());
  }

  /** The longer stride is beyond the stand-in's largest pitch. */
  public static void rowsOfAnyPitchAreCopied(Comm world) {
    for (int stride : new int[] {3, 100_000}) {
      double[] values = IntStream.range(0, 4 * stride).asDoubleStream().toArray();
      Datatype column = Datatype.DOUBLE.vector(4, 1, stride);
      try (Doubles from = world.device().memory().doubles(values.length);
          Doubles to = world.device().memory().doubles(values.length)) {
        Buffer.of(values).copyTo(from);
        world.sendReceive(from.as(column), world.rank(), to.as(column), world.rank(), 0);
        assertThat(Arrays.stream(contents(to)).filter(value -> value != 0))
            .containsExactly(1.0 * stride, 2.0 * stride, 3.0 * stride);
      }
    }
  }

  public static void sharedMemoryIsAskedForWhenAKernelNeedsIt(Comm world) throws Exception {
    try (KernelModule module = world.device().load(kernels())) {
      Kernel tiled = module.kernel("spinWithTile");
      tiled.launch(Launch.of(1, 1).sharing(44 << 10), 1L);
      // The limit is the function's, which both of these stand for.
      module.kernel("spinWithTile").launch(Launch.of(1, 1).sharing(40 << 10), 1L);
      tiled.launch(Launch.of(1, 1).sharing(44 << 10), 1L);
    }
  }

  public static void kernelsRunInTheOrderOfStreamsAndEvents(Comm world) throws Exception {
    Device device = world.device();
    try (KernelModule module = device.load(kernels());
        DeviceStream first = device.newStream();
        DeviceStream second = device.newStream();
        Doubles host = device.pinnedMemory().doubles(1000);
        Doubles x = device.memory().doubles(1000);
        Doubles y = device.memory().doubles(1000)) {
      IntStream.range(0, 1000).forEach(i -> host.set(i, i));
      DeviceEvent start = first.mark();
      module.kernel("spin").launch(Launch.of(1, 1).on(first), 50_000_000L);
      first.copy(host, x);
      DeviceEvent uploaded = first.mark();
      second.waitFor(uploaded);
      module.kernel("axpy").launch(Launch.covering(1000).on(second), 2.0, x, y, 1000);
      module.kernel("axpy").launch(Launch.covering(1000).on(second), 1.0, host, y, 1000);
      second.copy(y, host);
      second.synchronize();
      assertThat(host.get(999)).isEqualTo(3 * 999);
      assertThat(uploaded.hasHappened() && first.isIdle()).isTrue();
      assertThat(uploaded.secondsSince(start)).isGreaterThan(0.049);
    }
  }

  public static void anotherLibrarysMemoryIsWrapped(Comm world) {
    Device device = world.device();
    try (Doubles theirs = device.memory().doubles(10);
        Doubles pinned = device.pinnedMemory().doubles(1)) {
      long address = Cuda.addressOf(theirs.slice(4, 6));
      assertThat(Cuda.deviceOf(address)).contains(device);
      assertThat(Cuda.deviceOf(theirs)).contains(device);
      assertThat(Cuda.deviceOf(Cuda.addressOf(pinned))).isEmpty();
      assertThat(Cuda.deviceOf(Span.of(Memory.host().ints(1)).address())).isEmpty();
      try (Doubles view = Cuda.wrap(address).doubles(6)) {
        Buffer.of(new double[] {7}).copyTo(view);
      }
      assertThat(contents(theirs)[4]).isEqualTo(7);
      refused("do not fit", () -> Cuda.wrap(address).doubles(1 << 30));
      refused("aligned", () -> Cuda.wrap(address + 1).doubles(1));
      refused("on no device", () -> Cuda.wrap(4096));
    }
  }

  public static void failuresHaveCudasNames(Comm world) throws Exception {
    Device device = world.device();
    failsWith("CUDA_ERROR_OUT_OF_MEMORY", () -> device.memory().bytes(device.totalBytes() + 1));
    failsWith("CUDA_ERROR_INVALID_ADDRESS_SPACE", () -> device.memory().doubles(1).get(0));
    failsWith("CUDA_ERROR_INVALID_ADDRESS_SPACE", () -> device.memory().booleans(1).set(0, true));
    KernelModule module = device.load(kernels());
    failsWith("CUDA_ERROR_NOT_FOUND", () -> module.kernel("absent"));
    failsWith("CUDA_ERROR_INVALID_VALUE", () -> module.kernel("spin").launch(1, 5000, 1L));
    module.kernel("spin").launch(Launch.of(1, 1).sharing(60 << 10), 1L);
    failsWith(
        "CUDA_ERROR_INVALID_VALUE",
        () -> module.kernel("spin").launch(Launch.of(1, 1).sharing(1 << 30), 1L));
    byte[] binary = Files.readAllBytes(kernels().resolveSibling("kernels.fatbin"));
    device.load(binary).kernel("spin").launch(1, 1, 1L);
    failsWith(
        "CUDA_ERROR_INVALID_IMAGE", () -> device.load(Arrays.copyOf(binary, binary.length - 1)));
    byte[] elf = Files.readAllBytes(Path.of("/bin/sh"));
    failsWith("CUDA_ERROR_INVALID_IMAGE", () -> device.load(Arrays.copyOf(elf, 100)));
    String ptx = Files.readString(kernels());
    device.load(("\ufeff" + ptx.replace("\n", "\r\n")).getBytes(StandardCharsets.UTF_8)).close();
    assertThatThrownBy(
            () -> device.load(ptx.replace(".target", "//").getBytes(StandardCharsets.UTF_8)))
        .hasMessageContainingAll("CUDA_ERROR_INVALID_PTX", "target");
  }

  public static void misuseIsRefused(Comm world) throws Exception {
    Device device = world.device();
    KernelModule module = device.load(kernels());
    Kernel axpy = module.kernel("axpy");
    Doubles x = device.memory().doubles(1);
    refused("takes 4 arguments, not 1", () -> axpy.launch(1, 1, 1.0));
    refused("Parameter 1 of the kernel axpy has 8 bytes", () -> axpy.launch(1, 1, 1f, x, x, 1));
    refused("cannot reach", () -> axpy.launch(1, 1, 1.0, Memory.host().doubles(1), x, 1));
    refused("a String", () -> axpy.launch(1, 1, "1", x, x, 1));
    refused("use copyTo", () -> device.defaultStream().copy(x, Memory.host().doubles(1)));
    refused("host's memory", () -> world.window(x));
    DeviceStream stream = device.newStream();
    stream.close();
    stream.close();
    assertThatThrownBy(stream::synchronize).hasMessage("The stream is closed");
    module.close();
    assertThatThrownBy(() -> axpy.launch(1, 1, 1.0, x, x, 1)).hasMessage("The module is closed");
    x.close();
    assertThatThrownBy(() -> x.copyTo(Buffer.of(new double[1]))).hasMessageContaining("is closed");
  }

  /** On one rank, since another that shares its device could not collect its garbage. */
  public static void unreachableBuffersMakeRoom(Comm world) throws Exception {
    Device device = world.device();
    Kernel spin = device.load(kernels()).kernel("spin");
    long bytes = device.freeBytes() * 6 / 10;
    for (int turn = 0; turn < 3 && world.rank() == 0; turn++) {
      assertThat(device.memory().bytes(bytes).size()).isEqualTo(bytes);
      spin.launch(1, 1, 50_000_000L);
    }
  }

  public static void closingRacesWithCopies(Comm world) throws Exception {
    Device device = world.device();
    for (int round = 0; round < 100; round++) {
      Bytes racing = device.memory().bytes(1 << 16);
      Bytes host = Memory.host().bytes(1 << 16);
      FutureTask<Void> copier =
          new FutureTask<>(
              () -> {
                while (true) {
                  racing.copyTo(host);
                  LockSupport.parkNanos(1);
                }
              });
      new Thread(copier).start();
      LockSupport.parkNanos(200_000);
      while (catchThrowable(racing::close) != null) {
        Thread.onSpinWait();
      }
      assertThatThrownBy(copier::get).hasMessageContaining("is closed");
    }
  }

  private static Path kernels() {
    return Path.of(System.getenv("KERNELS"));
  }

  private static double[] contents(Doubles buffer) {
    double[] values = new double[buffer.length()];
    buffer.copyTo(Buffer.of(values));
    return values;
  }

  private static void failsWith(String name, ThrowingCallable call) {
    assertThatThrownBy(call)
        .isInstanceOfSatisfying(
            CudaException.class, failure -> assertThat(failure.errorName()).isEqualTo(name))
        .hasMessageStartingWith(name);
  }

  private static void refused(String reason, ThrowingCallable call) {
    assertThatThrownBy(call)
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining(reason);
  }
}
