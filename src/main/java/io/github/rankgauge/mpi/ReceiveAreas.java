package io.github.rankgauge.mpi;

import io.github.rankgauge.memory.internal.Allocation;
import io.github.rankgauge.memory.internal.Primitive;
import io.github.rankgauge.memory.internal.Span;
import io.github.rankgauge.natives.Boot;
import java.util.Queue;
import java.util.concurrent.ArrayBlockingQueue;

/**
 * Addresses for a receive of unknown size, of which only those that the message touches cost
 * memory. So that receive is MPI's own, with its order and its progress. A probe at the time of the
 * wait would let two ranks block in their sends.
 */
final class ReceiveAreas {
  private static final long KEPT_BYTES = 2 << 20;
  private static final Queue<Span> SPARE = new ArrayBlockingQueue<>(16);

  private ReceiveAreas() {}

  static Span take() {
    Span area = SPARE.poll();
    long address = area != null ? area.address() : Boot.reserve(EncodedObject.MOST_BYTES);
    if (address == 0) {
      Allocation.collect();
      address = Boot.reserve(EncodedObject.MOST_BYTES);
    }
    if (address == 0) {
      throw new OutOfMemoryError(
          "A pending receive of an object takes 2 GiB of addresses, and none are left. Raise ulimit -v, or use tryMatchedProbe and Message.receiveObject.");
    }
    return area != null ? area : Span.borrow(Primitive.BYTE, address, EncodedObject.MOST_BYTES);
  }

  /** Once MPI is done with it. */
  static void giveBack(Span area) {
    Boot.releasePages(area.address() + KEPT_BYTES, area.size() - KEPT_BYTES);
    if (!SPARE.offer(area)) {
      Boot.unmap(area.address(), area.size());
    }
  }
}
