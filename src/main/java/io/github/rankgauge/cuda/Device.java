package io.github.rankgauge.cuda;

import io.github.rankgauge.internal.Units;
import io.github.rankgauge.memory.Memory;
import io.github.rankgauge.memory.internal.Buffers;
import io.github.rankgauge.memory.internal.Layout;
import io.github.rankgauge.memory.internal.Span;
import io.github.rankgauge.natives.DirectBuffers;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.UUID;
import org.bytedeco.cuda.cudart.CUctx_st;
import org.bytedeco.cuda.cudart.CUuuid;
import org.bytedeco.cuda.global.cudart;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.javacpp.Pointer;
import org.bytedeco.javacpp.SizeTPointer;
import org.jspecify.annotations.Nullable;

/** One GPU. It works in CUDA's primary context, which the runtime API and most libraries share. */
public final class Device {
  private static final int LONGEST_NAME = 256;

  private final int ordinal;
  private final int handle;
  private final DeviceStream defaultStream = DeviceStream.defaultOf(this);

  /** Made on first use, since a context takes much of a device's memory. */
  private volatile @Nullable CUctx_st context;

  Device(int ordinal) {
    this.ordinal = ordinal;
    int[] found = new int[1];
    Driver.check(cudart.cuDeviceGet(found, ordinal), "open GPU " + ordinal);
    handle = found[0];
  }

  /** Its number in this process, which {@code CUDA_VISIBLE_DEVICES} can change. */
  public int ordinal() {
    return ordinal;
  }

  /** The model. */
  public String name() {
    try (BytePointer name = new BytePointer(LONGEST_NAME)) {
      Driver.check(cudart.cuDeviceGetName(name, LONGEST_NAME, handle), "name a device");
      return name.limit(0).getString();
    }
  }

  /** What tells it from every other device and MIG instance, in any process. */
  public UUID uuid() {
    try (CUuuid id = new CUuuid()) {
      Driver.check(cudart.cuDeviceGetUuid(id, handle), "identify a device");
      byte[] bytes = new byte[2 * Long.BYTES];
      id.bytes().get(bytes);
      ByteBuffer halves = ByteBuffer.wrap(bytes);
      return new UUID(halves.getLong(), halves.getLong());
    }
  }

  /** The bytes of its memory. */
  public long totalBytes() {
    try (SizeTPointer bytes = new SizeTPointer(1)) {
      Driver.check(cudart.cuDeviceTotalMem(bytes, handle), "size a device's memory");
      return bytes.get();
    }
  }

  /** The bytes of its memory that no process uses now. */
  public long freeBytes() {
    enter();
    try (SizeTPointer free = new SizeTPointer(1);
        SizeTPointer total = new SizeTPointer(1)) {
      Driver.check(cudart.cuMemGetInfo(free, total), "size a device's memory");
      return free.get();
    }
  }

  /** The bytes of its L2 cache. */
  public long cacheBytes() {
    return attribute(cudart.CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE);
  }

  /** The bytes a second that its memory's bus carries, with two transfers in each clock cycle. */
  public double nominalBandwidth() {
    double hertz = 1e3 * attribute(cudart.CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE);
    return 2 * hertz * attribute(cudart.CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH) / Byte.SIZE;
  }

  /** Its own memory. The host reaches such a buffer only through a copy, or through MPI. */
  public Memory memory() {
    return Buffers.memoryOf((layout, size) -> DeviceMemory.allocate(this, layout, size));
  }

  /** Host memory that every device can reach, and copy while the host works on. */
  public Memory pinnedMemory() {
    return Buffers.memoryOf(this::allocatePinned);
  }

  /** CUDA's default stream. {@code copyTo} and MPI calls on a device's buffer wait for its work. */
  public DeviceStream defaultStream() {
    return defaultStream;
  }

  /** A stream that runs beside all others, the default one too. Nothing waits for it unasked. */
  public DeviceStream newStream() {
    return DeviceStream.create(this);
  }

  /** Loads a file of PTX, a cubin or a fat binary. */
  public KernelModule load(Path file) throws IOException {
    return new KernelModule(this, Image.read(file), file.toString());
  }

  /** Loads the contents of such a file. */
  public KernelModule load(byte[] image) {
    return new KernelModule(this, image, "the image");
  }

  /** Waits for the work of all streams, and throws if any has failed. */
  public void synchronize() {
    enter();
    Driver.check(cudart.cuCtxSynchronize(), "finish a device's work");
  }

  @Override
  public String toString() {
    return "GPU " + ordinal + " (" + name() + ", " + Units.bytes((double) totalBytes()) + ")";
  }

  Span allocatePinned(Layout layout, long size) {
    return Span.allocateLocked(layout, size, this::lockPages);
  }

  /** Other code may have changed the thread's context since our last call. */
  void enter() {
    CUctx_st known = context;
    Driver.check(cudart.cuCtxSetCurrent(known == null ? retainContext() : known), "use a device");
  }

  /** Leaves the thread's context if it has one, and else prefers a device that is in use. */
  static void enterAny() {
    CUctx_st current = new CUctx_st();
    Driver.check(cudart.cuCtxGetCurrent(current), "find the current device");
    if (current.isNull()) {
      Cuda.devices().stream()
          .filter(device -> device.context != null)
          .findFirst()
          .ifPresent(Device::enter);
    }
  }

  /** Gives something back to the driver. It cannot fail: a broken context holds nothing. */
  void drop(Runnable release) {
    if (cudart.cuCtxSetCurrent(context) == cudart.CUDA_SUCCESS) {
      release.run();
    }
  }

  /** As {@link #drop}, once no queued work can need it. */
  void release(Runnable release) {
    drop(
        () -> {
          cudart.cuCtxSynchronize();
          release.run();
        });
  }

  private synchronized CUctx_st retainContext() {
    CUctx_st known = context;
    if (known == null) {
      known = new CUctx_st();
      Driver.check(cudart.cuDevicePrimaryCtxRetain(known, handle), "use GPU " + ordinal);
      context = known;
    }
    return known;
  }

  private int attribute(int which) {
    int[] value = new int[1];
    Driver.check(cudart.cuDeviceGetAttribute(value, which, handle), "describe a device");
    return value[0];
  }

  private Runnable lockPages(long address, long bytes) {
    enter();
    Pointer start = DirectBuffers.pointerTo(address);
    int flags = cudart.CU_MEMHOSTREGISTER_PORTABLE | cudart.CU_MEMHOSTREGISTER_DEVICEMAP;
    Driver.check(
        cudart.cuMemHostRegister(start, bytes, flags), "pin " + Units.bytes((double) bytes));
    return () -> {
      // Any device may still be copying it.
      Cuda.devices().stream()
          .filter(other -> other != this && other.context != null)
          .forEach(other -> other.release(() -> {}));
      release(() -> cudart.cuMemHostUnregister(start));
    };
  }
}
