package io.github.rankgauge.cuda.internal;

import io.github.rankgauge.cuda.Device;
import io.github.rankgauge.cuda.Kernel;
import io.github.rankgauge.cuda.KernelModule;
import io.github.rankgauge.cuda.Launch;
import io.github.rankgauge.memory.Buffer;
import io.github.rankgauge.memory.Doubles;
import io.github.rankgauge.memory.Ints;
import io.github.rankgauge.natives.NativeLibraries;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URL;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.LongConsumer;
import java.util.stream.LongStream;

/** STREAM's three arrays on a device, and the kernels of stream.cu that work on them. */
public final class StreamArrays implements AutoCloseable {
  /** The kernel that a textbook would have. Unlike ours, a thread of it takes one element. */
  public static final String PLAIN_TRIAD = "plainTriad";

  /** Which is faster depends on the card. */
  public static final List<Integer> BLOCKS = List.of(256, 1024);

  // Array b is a ramp with a step of 1, and c one with a step of 2. These are the results' steps.
  private static final Map<String, Double> STEP_OF_RESULT =
      Map.of("copy", 1.0, "scale", 3.0, "add", 3.0, "triad", 7.0, PLAIN_TRIAD, 7.0);

  private final Device device;
  private final KernelModule module;
  private final Doubles all;
  private final List<Doubles> arrays;

  /** Each array has room for so many elements. */
  public StreamArrays(Device device, long elements) {
    this.device = device;
    module = load(device);
    // Each array begins on a multiple of 256 bytes, as an allocation of its own would.
    long stride = (elements + 31) & -32;
    all = device.memory().doubles(3 * stride);
    arrays = LongStream.range(0, 3).mapToObj(index -> all.slice(index * stride, elements)).toList();
    fill(1, 1, elements);
    fill(2, 2, elements);
  }

  /** The kernel that does nothing. */
  public Kernel empty() {
    return module.kernel("empty");
  }

  /** Makes so many launches of a kernel on the first elements, and waits for each. */
  public LongConsumer runner(String name, long elements, int block) {
    Kernel kernel = module.kernel(name);
    Launch launch =
        Launch.covering(name.equals(PLAIN_TRIAD) ? elements : (elements + 1) / 2, block);
    Object[] arguments = {arrays.get(0), arrays.get(1), arrays.get(2), elements};
    return times -> {
      for (long time = 0; time < times; time++) {
        kernel.launch(launch, arguments);
        device.defaultStream().synchronize();
      }
    };
  }

  /** Destroys an earlier result. */
  public void clearResult(long elements) {
    fill(0, -1, elements);
  }

  /** Whether the first elements hold a kernel's result. */
  public boolean holdResultOf(String name, long elements) {
    int[] wrong = new int[1];
    try (Ints flag = device.memory().ints(1)) {
      module
          .kernel("checkRamp")
          .launch(
              Launch.covering(elements),
              arrays.get(0),
              Objects.requireNonNull(STEP_OF_RESULT.get(name)),
              elements,
              flag);
      flag.copyTo(Buffer.of(wrong));
    }
    return wrong[0] == 0;
  }

  @Override
  public void close() {
    all.close();
    module.close();
  }

  private void fill(int array, double step, long elements) {
    module.kernel("fillRamp").launch(Launch.covering(elements), arrays.get(array), step, elements);
  }

  private static KernelModule load(Device device) {
    URL kernels =
        NativeLibraries.deviceKernels()
            .orElseThrow(
                () ->
                    new IllegalStateException(
                        "This Rankgauge was built with no nvcc, so it has no GPU kernels"));
    try (InputStream image = kernels.openStream()) {
      return device.load(image.readAllBytes());
    } catch (IOException unreadable) {
      throw new UncheckedIOException(unreadable);
    }
  }

  /** The driver's handle of a kernel. */
  public static long addressOf(FunctionHolder kernel) {
    return kernel.functionAddress;
  }
}
