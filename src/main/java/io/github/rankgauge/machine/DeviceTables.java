package io.github.rankgauge.machine;

import io.github.rankgauge.cuda.Device;
import io.github.rankgauge.cuda.Kernel;
import io.github.rankgauge.cuda.internal.StreamArrays;
import io.github.rankgauge.memory.Bytes;
import java.util.List;

/** A GPU's tables. Their loops are Java's, so they show what a program gets from this library. */
final class DeviceTables {
  private static final long USUAL_ARRAY = 256L << 20;
  private static final long USUAL_COPY = 64L << 20;
  private static final int BEYOND_CACHE = 4;

  private final TableContext context;
  private final Device device;

  /** Collective. Throws on all ranks if any has no device. */
  DeviceTables(TableContext context) {
    this.context = context;
    device = context.device();
  }

  List<Table> stream() {
    long beyond = Math.max(USUAL_ARRAY, BEYOND_CACHE * device.cacheBytes());
    long fitting =
        device.freeBytes() / 2 / StreamKernel.TRIAD.arrays / context.placement().ranksHere.size();
    List<Long> sizes = context.sizes(Math.min(2 * Long.highestOneBit(beyond - 1), fitting), 0);
    try (StreamArrays arrays = arraysOf(sizes.get(sizes.size() - 1))) {
      return context.measureStream(
          MachineModel.DEVICE,
          sizes,
          (kernel, length) -> workload(arrays, kernel.symbol(), length));
    }
  }

  List<Table> launch() {
    try (StreamArrays arrays = arraysOf(0)) {
      Kernel empty = arrays.empty();
      Workload work =
          Workload.repeating(
              () -> {
                empty.launch(1, 1);
                device.defaultStream().synchronize();
              });
      work.warmUp();
      return List.of(
          context.measure(
              MachineModel.DEVICE + MachineModel.LAUNCH, 1, List.of(0L), bytes -> work));
    }
  }

  List<Table> copies() {
    List<Long> sizes = context.sizes(USUAL_COPY, 1);
    long largest = sizes.get(sizes.size() - 1);
    try (Bytes host = context.ranks().make(() -> device.pinnedMemory().bytes(largest));
        Bytes there = context.ranks().make(() -> device.memory().bytes(largest))) {
      return List.of(
          copy(MachineModel.UPLOAD, sizes, host, there),
          copy(MachineModel.DOWNLOAD, sizes, there, host));
    }
  }

  private Table copy(String name, List<Long> sizes, Bytes source, Bytes target) {
    return context.measure(
        MachineModel.DEVICE + name,
        1,
        sizes,
        bytes -> {
          Bytes from = source.slice(0, bytes);
          Bytes to = target.slice(0, bytes);
          return Workload.repeating(() -> from.copyTo(to))
              .checked(
                  () -> {
                    SenderTags.set(from, 1);
                    SenderTags.set(to, 2);
                  },
                  () -> SenderTags.has(to, 1));
        });
  }

  private StreamArrays arraysOf(long bytes) {
    return context.ranks().make(() -> new StreamArrays(device, StreamKernel.elementsOf(bytes)));
  }

  private static Workload workload(StreamArrays arrays, String kernel, long elements) {
    return new Workload(
        StreamArrays.BLOCKS.stream().map(block -> arrays.runner(kernel, elements, block)).toList(),
        1,
        () -> arrays.clearResult(elements),
        () -> arrays.holdResultOf(kernel, elements));
  }
}
