package io.github.rankgauge.cuda;

import io.github.rankgauge.natives.DirectBuffers;
import java.util.Optional;
import java.util.OptionalLong;
import org.bytedeco.cuda.global.cudart;
import org.bytedeco.javacpp.SizeTPointer;

/** What the driver knows of an address. */
final class Addresses {
  private Addresses() {}

  static Optional<Device> deviceOf(long address) {
    // The driver takes an address that it has never seen for a wrong argument.
    return attribute(cudart.CU_POINTER_ATTRIBUTE_MEMORY_TYPE, address).orElse(0)
            == cudart.CU_MEMORYTYPE_DEVICE
        ? Optional.of(
            Cuda.device(
                (int) attribute(cudart.CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL, address).orElseThrow()))
        : Optional.empty();
  }

  /** The bytes from an address to the end of its allocation. */
  static long bytesFrom(long address) {
    OptionalLong start = attribute(cudart.CU_POINTER_ATTRIBUTE_RANGE_START_ADDR, address);
    OptionalLong size = attribute(cudart.CU_POINTER_ATTRIBUTE_RANGE_SIZE, address);
    return start.isPresent() && size.isPresent()
        ? start.getAsLong() + size.getAsLong() - address
        : 0;
  }

  /** The current device's address for pinned memory, which need not be the host's. */
  static long ofPinned(long address) {
    Device.enterAny();
    long[] mapped = new long[1];
    Driver.check(
        cudart.cuMemHostGetDevicePointer(mapped, DirectBuffers.pointerTo(address), 0),
        "map pinned memory");
    return mapped[0];
  }

  private static OptionalLong attribute(int which, long address) {
    Device.enterAny();
    // A value of four bytes lands in the low half, since the processor is little-endian.
    try (SizeTPointer value = new SizeTPointer(1).put(0)) {
      int result = cudart.cuPointerGetAttribute(value, which, address);
      if (result == cudart.CUDA_ERROR_INVALID_VALUE) {
        return OptionalLong.empty();
      }
      Driver.check(result, "look an address up");
      return OptionalLong.of(value.get());
    }
  }
}
