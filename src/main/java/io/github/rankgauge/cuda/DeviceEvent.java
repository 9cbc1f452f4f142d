package io.github.rankgauge.cuda;

import java.lang.ref.Reference;
import java.util.function.ToIntFunction;
import org.bytedeco.cuda.cudart.CUevent_st;
import org.bytedeco.cuda.global.cudart;

/** A point in a stream's work, from {@link DeviceStream#mark}. */
public final class DeviceEvent implements AutoCloseable {
  final Handle<CUevent_st> handle;

  private final Device device;

  DeviceEvent(DeviceStream stream) {
    Device owner = stream.device();
    CUevent_st event = new CUevent_st();
    owner.enter();
    Driver.check(cudart.cuEventCreate(event, cudart.CU_EVENT_DEFAULT), "make an event");
    device = owner;
    handle =
        new Handle<>(this, "event", event, () -> owner.drop(() -> cudart.cuEventDestroy(event)));
    Driver.check(stream.use(queue -> cudart.cuEventRecord(event, queue)), "record an event");
  }

  /** Whether the work before it is done. */
  public boolean hasHappened() {
    return Driver.isReady(use(cudart::cuEventQuery), "reach an event");
  }

  /** Waits until the work before it is done. */
  public void await() {
    Driver.check(use(cudart::cuEventSynchronize), "reach an event");
  }

  /** Waits for both events, which are of one device, and returns its seconds between them. */
  public double secondsSince(DeviceEvent earlier) {
    earlier.await();
    await();
    float[] millis = new float[1];
    Driver.check(
        earlier.use(start -> use(end -> cudart.cuEventElapsedTime(millis, start, end))),
        "time two events");
    return millis[0] / 1e3;
  }

  /** Streams that wait for it still do. Closing twice does nothing. */
  @Override
  public void close() {
    handle.close();
  }

  @Override
  public String toString() {
    return "event of GPU " + device.ordinal();
  }

  private int use(ToIntFunction<CUevent_st> call) {
    device.enter();
    int result = handle.use(call);
    Reference.reachabilityFence(this);
    return result;
  }
}
