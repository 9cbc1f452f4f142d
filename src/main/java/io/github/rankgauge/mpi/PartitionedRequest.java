package io.github.rankgauge.mpi;

import io.github.rankgauge.memory.Buffer;
import io.github.rankgauge.memory.internal.Span;
import io.github.rankgauge.mpi.internal.Call;
import io.github.rankgauge.mpi.internal.Communicator;
import io.github.rankgauge.mpi.internal.PendingOperation;
import io.github.rankgauge.natives.Binding;
import java.util.BitSet;

/** A persistent transfer in equal parts. After each start, the sender marks every part as ready. */
public final class PartitionedRequest extends PersistentRequest {
  private final boolean sends;
  private final int partitions;
  private final BitSet ready = new BitSet();

  private PartitionedRequest(PendingOperation pending, boolean sends, int partitions) {
    super(pending);
    this.sends = sends;
    this.partitions = partitions;
  }

  static PartitionedRequest of(
      Communicator comm, boolean sends, Buffer data, int partitions, int peer, int tag) {
    try (Call call = comm.call()) {
      call.beginRequest(PendingOperation.Kind.PERSISTENT);
      Span span = call.spanOf(data);
      if (span.needsStaging() || (span.isReadOnly() && !sends)) {
        throw call.refusal(
            "a partitioned transfer needs a buffer off the heap, in the host's memory");
      } else if (partitions < 1) {
        throw call.refusal("there cannot be " + partitions + " partitions");
      }
      long each = Exchange.equalBlock(call, span, partitions);
      call.check(
          Binding.preparePartitioned(
              sends,
              span.address(),
              partitions,
              each,
              call.typeOf(span),
              comm.member(peer),
              call.tag(tag),
              comm.handle(),
              call.out()));
      Status status = new Status(sends ? comm.rank() : peer, tag, span.size());
      return new PartitionedRequest(call.endRequest().reporting(status), sends, partitions);
    }
  }

  @Override
  public PartitionedRequest start() {
    super.start();
    return this;
  }

  /** Lets a part of a send go. It must not change until the request has been awaited. */
  public void markReady(int partition) {
    markReady(partition, 1);
  }

  /** Lets so many parts go, from one on. */
  public synchronized void markReady(int first, int count) {
    try (Call call = pending.session().enter()) {
      check(call, true, first, count);
      long request = pending.activeHandle();
      if (!ready.get(first, first + count).isEmpty()) {
        throw pending.session().misuse("a partition is ready already");
      }
      call.check(Binding.markReady(first, first + count - 1, request));
      ready.set(first, first + count);
    }
  }

  /** Whether a part of a receive is there already. */
  public boolean hasArrived(int partition) {
    try (Call call = pending.session().enter()) {
      check(call, false, partition, 1);
      call.check(Binding.hasArrived(pending.activeHandle(), partition, call.out()));
      return call.word(0) != 0;
    }
  }

  @Override
  synchronized void noteStart() {
    ready.clear();
  }

  private void check(Call call, boolean isForSend, int first, int count) {
    if (sends != isForSend) {
      throw pending.session().misuse("this is only for a " + (isForSend ? "send" : "receive"));
    } else if (first < 0 || count < 1 || count > partitions - first) {
      throw call.refusal(
          "%d partitions from %d on are not among %d".formatted(count, first, partitions));
    }
  }
}
