package io.github.rankgauge.bench;

import io.github.rankgauge.cuda.Device;
import io.github.rankgauge.cuda.Kernel;
import io.github.rankgauge.cuda.internal.StreamArrays;
import io.github.rankgauge.measure.Comparison;
import io.github.rankgauge.measure.Interleaving;
import io.github.rankgauge.measure.Samples;
import io.github.rankgauge.memory.Buffer;
import io.github.rankgauge.memory.Bytes;
import io.github.rankgauge.mpi.Comm;
import io.github.rankgauge.mpi.Pipeline;
import io.github.rankgauge.natives.Kernels;
import io.github.rankgauge.natives.NativeLibraries;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.LongConsumer;

/** A launch and the triad beside C's, on rank 0; and the pipeline beside plain messages. */
public final class CudaBenchmark {
  private static final long LARGEST_MESSAGE = 64L << 20;

  private final Comm world;
  private final Consumer<String> progress;
  private final Device device;

  /** Collective. */
  public CudaBenchmark(Comm world, Consumer<String> progress) {
    this.world = world;
    this.progress = progress;
    device = world.device();
  }

  /** Why this rank cannot run it. Collective. */
  public static Optional<String> obstacle(Comm world) {
    try {
      new StreamArrays(world.device(), 0).close();
      return Optional.empty();
    } catch (IllegalStateException missing) {
      return Optional.ofNullable(missing.getMessage());
    }
  }

  /** Collective. A size is that of each array, and up to 64 MiB of a message. */
  public List<Comparison> run(List<Long> sizes) {
    List<Comparison> results = new ArrayList<>();
    if (world.rank() == 0) {
      progress.accept("timing launches and the triad on " + device);
      results.addAll(launches());
      sizes.forEach(bytes -> results.addAll(triads(bytes)));
    }
    if (world.size() > 1) {
      progress.accept("timing messages between device buffers");
      sizes.stream()
          .map(bytes -> Math.min(bytes, LARGEST_MESSAGE))
          .distinct()
          .forEach(bytes -> results.add(messages(bytes)));
    }
    return results;
  }

  private List<Comparison> launches() {
    NativeLibraries.loadKernels();
    try (StreamArrays arrays = new StreamArrays(device, 0)) {
      Kernel empty = arrays.empty();
      long function = StreamArrays.addressOf(empty);
      // A batch is shorter than the driver's queue, so that neither side is timed waiting for room.
      List<Interleaving.Cost> costs =
          new Interleaving(200, 301, 200, device::synchronize)
              .measure(List.of(times -> launch(empty, times), times -> launchInC(function, times)));
      return List.of(
          Comparison.of(
              "GPU launch", 0, costs.get(0), "cuLaunchKernel from C", costs.get(1).seconds()));
    }
  }

  private List<Comparison> triads(long bytes) {
    long elements = Math.max(1, bytes / Double.BYTES);
    try (StreamArrays arrays = new StreamArrays(device, elements)) {
      List<LongConsumer> variants = new ArrayList<>();
      for (String kernel : List.of("triad", StreamArrays.PLAIN_TRIAD)) {
        for (int block : StreamArrays.BLOCKS) {
          LongConsumer variant = arrays.runner(kernel, elements, block);
          arrays.clearResult(elements);
          variant.accept(1);
          require(arrays.holdResultOf(kernel, elements), kernel);
          variants.add(variant);
        }
      }
      List<Interleaving.Cost> costs = new Interleaving(3, 31, 5, () -> {}).measure(variants);
      Interleaving.Cost ours = fastest(costs.subList(0, costs.size() / 2));
      Samples plain = fastest(costs.subList(costs.size() / 2, costs.size())).seconds();
      double ideal = 3.0 * Double.BYTES * (double) elements / device.nominalBandwidth();
      return List.of(
          Comparison.of("GPU triad", bytes, ours, "a plain CUDA C triad", plain),
          Comparison.of(
              "GPU triad to nominal",
              bytes,
              ours,
              "the card's nominal bandwidth",
              plain.with(plain, (any, same) -> ideal)));
    }
  }

  private Comparison messages(long bytes) {
    int peer = world.rank() < 2 ? 1 - world.rank() : Comm.NO_RANK;
    try (Bytes data = device.memory().bytes(bytes);
        Pipeline pipeline = Pipeline.on(world)) {
      Runnable inPieces =
          world.rank() == 0
              ? () -> pipeline.send(data, peer, 0)
              : () -> pipeline.receive(data, peer, 0);
      Runnable whole =
          world.rank() == 0 ? () -> world.send(data, peer, 0) : () -> world.receive(data, peer, 0);
      List<LongConsumer> variants = new ArrayList<>();
      for (Runnable variant : List.of(inPieces, whole)) {
        byte[] last = {(byte) (world.rank() == 0 ? 1 : 2)};
        Buffer.of(last).copyTo(data.slice(bytes - 1, 1));
        variant.run();
        data.slice(bytes - 1, 1).copyTo(Buffer.of(last));
        require(last[0] == 1 || peer == Comm.NO_RANK, "a message");
        // The barrier makes the sender's time last until the message has arrived.
        variants.add(
            once -> {
              variant.run();
              world.barrier();
            });
      }
      List<Interleaving.Cost> costs = new Interleaving(3, 31, 1, world::barrier).measure(variants);
      return Comparison.of(
          "GPU pipeline",
          bytes,
          costs.get(0),
          "the same message in one piece",
          costs.get(1).seconds());
    }
  }

  private static Interleaving.Cost fastest(List<Interleaving.Cost> costs) {
    return Collections.min(costs, Comparator.comparingDouble(cost -> cost.seconds().median()));
  }

  private static void launch(Kernel kernel, long times) {
    for (long time = 0; time < times; time++) {
      kernel.launch(1, 1);
    }
  }

  private static void launchInC(long function, long times) {
    require(Kernels.launchOnDevice(function, times) == 0, "a launch from C");
  }

  private static void require(boolean isRight, String what) {
    if (!isRight) {
      throw new IllegalStateException("The benchmark of " + what + " gave a wrong result");
    }
  }
}
