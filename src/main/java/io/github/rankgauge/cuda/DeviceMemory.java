package io.github.rankgauge.cuda;

import io.github.rankgauge.internal.Units;
import io.github.rankgauge.memory.internal.Allocation;
import io.github.rankgauge.memory.internal.DeviceBlock;
import io.github.rankgauge.memory.internal.Layout;
import io.github.rankgauge.memory.internal.Span;
import java.lang.ref.Cleaner;
import java.util.concurrent.locks.LockSupport;
import org.bytedeco.cuda.global.cudart;

/** One allocation on a device. It is freed when its buffer is closed or unreachable. */
final class DeviceMemory implements DeviceBlock {
  private static final int RETRIES = 100;
  private static final long RETRY_NANOS = 10_000_000;

  private final Device device;
  private final long address;
  private final Cleaner.Cleanable freeing;

  private DeviceMemory(Device device, long address, boolean owned) {
    this.device = device;
    this.address = address;
    freeing = owned ? Handle.CLEANER.register(this, freeingOf(device, address)) : () -> {};
  }

  static Span allocate(Device device, Layout layout, long size) {
    // The driver has no allocation of no bytes.
    long bytes = Math.max(1, Span.bytesOf(layout, size));
    long[] address = new long[1];
    device.enter();
    int result = cudart.cuMemAlloc(address, bytes);
    if (result == cudart.CUDA_ERROR_OUT_OF_MEMORY && bytes < device.totalBytes()) {
      // Unreachable buffers are freed on another thread, once the device's work is done.
      device.synchronize();
      Allocation.collect();
      for (int retry = 0; retry < RETRIES && result == cudart.CUDA_ERROR_OUT_OF_MEMORY; retry++) {
        LockSupport.parkNanos(RETRY_NANOS);
        result = cudart.cuMemAlloc(address, bytes);
      }
    }
    if (result == cudart.CUDA_ERROR_OUT_OF_MEMORY) {
      throw Driver.failure(
          result,
          "allocate %s on %s, which has %s free"
              .formatted(
                  Units.bytes((double) bytes), device, Units.bytes((double) device.freeBytes())));
    }
    Driver.check(result, "allocate device memory");
    Span span = Span.onDevice(layout, new DeviceMemory(device, address[0], true), size);
    Driver.check(cudart.cuMemsetD8(address[0], (byte) 0, bytes), "clear device memory");
    // The clearing is asynchronous, and a stream of the program's own would not wait for it.
    device.defaultStream().synchronize();
    return span;
  }

  static Span wrap(Device device, long address, Layout layout, long size) {
    long there = Addresses.bytesFrom(address);
    if (Span.bytesOf(layout, size) > there) {
      throw new IllegalArgumentException(
          size + " " + layout + " values do not fit into the " + there + " bytes at that address");
    } else if (address % layout.alignment() != 0) {
      throw new IllegalArgumentException("That address is not aligned for " + layout + " values");
    }
    return Span.onDevice(layout, new DeviceMemory(device, address, false), size);
  }

  @Override
  public long address() {
    return address;
  }

  @Override
  public int ordinal() {
    return device.ordinal();
  }

  @Override
  public void copy(Span source, Span target, long from, long count) {
    DeviceBlock other = target.device();
    if (other != null && other.ordinal() != ordinal()) {
      other.awaitDefaultStream();
    }
    device.defaultStream().copyAndWait(source, target, from, count);
  }

  @Override
  public Span allocateStaging(Layout layout, long size) {
    try {
      return device.allocatePinned(layout, size);
    } catch (CudaException noneLeft) {
      // Slower, and as right. Failing on this rank alone would leave the others waiting.
      return Span.allocate(layout, size);
    }
  }

  @Override
  public void awaitDefaultStream() {
    device.defaultStream().synchronize();
  }

  @Override
  public Runnable contextSetter() {
    return device::enter;
  }

  @Override
  public RuntimeException hostAccess(Span span) {
    return new CudaException(
        "CUDA_ERROR_INVALID_ADDRESS_SPACE",
        "the host cannot read or write the buffer " + span + ". Use copyTo with a host buffer.");
  }

  @Override
  public void free() {
    freeing.clean();
  }

  private static Runnable freeingOf(Device device, long address) {
    return () -> device.release(() -> cudart.cuMemFree(address));
  }
}
