package io.github.rankgauge.cuda;

import io.github.rankgauge.internal.Units;
import io.github.rankgauge.memory.Buffer;
import io.github.rankgauge.memory.Memory;
import io.github.rankgauge.memory.internal.Buffers;
import io.github.rankgauge.memory.internal.Span;
import java.util.List;
import java.util.Optional;

/**
 * The GPUs that this process can use. {@code Comm.device()} picks one by the rank within its node.
 *
 * <p>A request for a device throws {@link CudaException} if the preset, the driver or the device is
 * missing, and says which. Every call makes its device's primary context the thread's current one.
 */
public final class Cuda {
  private Cuda() {}

  /** Whether there is a device to use. */
  public static boolean isAvailable() {
    return !devices().isEmpty();
  }

  /** The devices, in CUDA's order; none if anything is missing. */
  public static List<Device> devices() {
    return Installation.get().devices();
  }

  /** The device with this number, from 0. */
  public static Device device(int ordinal) {
    List<Device> all = Installation.get().require();
    if (ordinal < 0 || ordinal >= all.size()) {
      throw new CudaException(
          "CUDA_ERROR_INVALID_DEVICE",
          "there is no GPU " + ordinal + "; this process sees " + Units.count(all.size(), "GPU"));
    }
    return all.get(ordinal);
  }

  /** The device for the rank with this number on its node. The ranks take the devices in turn. */
  public static Device deviceFor(int rankOnNode) {
    return device(rankOnNode % Installation.get().require().size());
  }

  /** The device in whose memory an address lies; none for the host's, pinned or not. */
  public static Optional<Device> deviceOf(long address) {
    return isAvailable() ? Addresses.deviceOf(address) : Optional.empty();
  }

  /** The device in whose memory a buffer lies. */
  public static Optional<Device> deviceOf(Buffer buffer) {
    return Optional.ofNullable(Span.of(buffer).device()).map(block -> device(block.ordinal()));
  }

  /**
   * The address of a buffer in device or pinned memory, for another CUDA library. It is valid while
   * the buffer is open and reachable.
   */
  public static long addressOf(Buffer buffer) {
    Span span = Span.of(buffer);
    span.checkOpen();
    if (!span.isGpuAccessible()) {
      throw new IllegalArgumentException(
          "A GPU cannot reach the buffer " + span + ". Take it from memory() or pinnedMemory().");
    }
    return span.device() == null ? Addresses.ofPinned(span.address()) : span.address();
  }

  /**
   * Device memory that another library has allocated: {@code Cuda.wrap(address).doubles(n)} views
   * what lies there. Close the buffer, which frees nothing, before the owner frees the memory.
   */
  public static Memory wrap(long address) {
    Installation.get().require();
    Device device =
        deviceOf(address)
            .orElseThrow(
                () ->
                    new IllegalArgumentException(
                        "The address 0x" + Long.toHexString(address) + " is on no device"));
    return Buffers.memoryOf((layout, size) -> DeviceMemory.wrap(device, address, layout, size));
  }
}
