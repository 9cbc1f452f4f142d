package io.github.rankgauge.cuda;

import io.github.rankgauge.memory.Buffer;
import io.github.rankgauge.memory.internal.Span;
import java.lang.ref.Reference;
import java.nio.ReadOnlyBufferException;
import java.util.function.ToIntFunction;
import org.bytedeco.cuda.cudart.CUstream_st;
import org.bytedeco.cuda.global.cudart;

/** A queue of a device's work. Its calls return at once, and the work runs in order. */
public final class DeviceStream implements AutoCloseable {
  private final Device device;
  private final boolean isDefault;
  private final Handle<CUstream_st> handle;

  private DeviceStream(Device device, CUstream_st stream) {
    this.device = device;
    isDefault = stream.isNull();
    // The driver lets a destroyed stream finish its work.
    handle =
        new Handle<>(
            this, "stream", stream, () -> device.drop(() -> cudart.cuStreamDestroy(stream)));
  }

  static DeviceStream defaultOf(Device device) {
    return new DeviceStream(device, new CUstream_st());
  }

  static DeviceStream create(Device device) {
    CUstream_st stream = new CUstream_st();
    device.enter();
    Driver.check(cudart.cuStreamCreate(stream, cudart.CU_STREAM_NON_BLOCKING), "make a stream");
    return new DeviceStream(device, stream);
  }

  /** The device that it feeds. */
  public Device device() {
    return device;
  }

  /**
   * Queues a copy to the start of a buffer of the same type. Both lie in device or pinned memory,
   * and do not overlap.
   */
  public void copy(Buffer source, Buffer target) {
    Span from = Span.of(source);
    Span to = Span.of(target);
    if (from.isSelection()
        || to.type() != from.type()
        || to.size() < from.size()
        || from.overlaps(to)) {
      throw new IllegalArgumentException("Cannot copy " + from + " to " + to);
    }
    Transfer.whileHeld(
        from,
        to,
        () -> {
          if (!from.isGpuAccessible() || !to.isGpuAccessible()) {
            throw new IllegalArgumentException(
                "A stream copies only device and pinned memory. For any other buffer, use copyTo.");
          }
          queueCopy(from, to, 0, from.size());
        });
  }

  /** An event that happens when the work so far is done. */
  public DeviceEvent mark() {
    return new DeviceEvent(this);
  }

  /** Makes later work wait for an event, of any stream or device. The host does not wait. */
  public void waitFor(DeviceEvent event) {
    Driver.check(
        use(stream -> event.handle.use(mark -> cudart.cuStreamWaitEvent(stream, mark, 0))),
        "order two streams");
  }

  /** Whether all its work is done. */
  public boolean isIdle() {
    return Driver.isReady(use(cudart::cuStreamQuery), "finish a stream's work");
  }

  /** Waits for its work, and throws if that has failed. */
  public void synchronize() {
    Driver.check(use(cudart::cuStreamSynchronize), "finish a stream's work");
  }

  /** Its queued work still runs. Closing the default stream, or twice, does nothing. */
  @Override
  public void close() {
    if (!isDefault) {
      handle.close();
    }
  }

  @Override
  public String toString() {
    return (isDefault ? "default stream" : "stream") + " of GPU " + device.ordinal();
  }

  int use(ToIntFunction<CUstream_st> call) {
    device.enter();
    int result = handle.use(call);
    Reference.reachabilityFence(this);
    return result;
  }

  /** As {@link Span#copyTo}, for any memory off the heap. */
  void copyAndWait(Span source, Span target, long from, long count) {
    if (target.isReadOnly()) {
      throw new ReadOnlyBufferException();
    }
    Transfer.whileHeld(
        source,
        target,
        () -> {
          queueCopy(source, target, from, count);
          synchronize();
        });
  }

  private void queueCopy(Span source, Span target, long from, long count) {
    Driver.check(
        use(stream -> new Transfer(source, target, stream).queue(from, count)), "copy a buffer");
  }
}
