package io.github.rankgauge.monitor.internal;

import io.github.rankgauge.memory.Buffer;
import io.github.rankgauge.memory.Memory;
import io.github.rankgauge.memory.Records;
import io.github.rankgauge.memory.internal.Span;
import io.github.rankgauge.metrics.Totals;
import io.github.rankgauge.natives.Recorder;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** What one rank brings to the fold of a region, and the native steps that it can take alone. */
public record Sample(String region, RankRecord rank, List<DeviceRecord> devices) {
  private static final DeviceRecord NO_DEVICE = new DeviceRecord(0, 0, 0, 0, 0);

  /** Checks the number of devices. */
  public Sample {
    if (devices.size() > NodeRecord.MAX_DEVICES) {
      throw new IllegalArgumentException("A node may use " + NodeRecord.MAX_DEVICES + " GPUs");
    }
  }

  /** What the recorder has for a region now. */
  public static Sample read(String region, int id) {
    try (Records<RankRecord> rank = Memory.host().records(RankRecord.class, 1);
        Records<DeviceRecord> devices =
            Memory.host().records(DeviceRecord.class, NodeRecord.MAX_DEVICES)) {
      Recorder.settleGpus();
      int used = Recorder.readDevices(id, addressOf(devices));
      Recorder.readRegion(id, addressOf(rank));
      return new Sample(
          region, rank.get(0), IntStream.range(0, used).mapToObj(devices::get).toList());
    }
  }

  /** The totals of a run that is this rank alone. */
  public Totals totals() {
    try (Records<NodeRecord> node = seed(rank.elapsedTime());
        Records<Totals> totals = Memory.host().records(Totals.class, 1)) {
      Recorder.closeNode(addressOf(node), addressOf(totals));
      return totals.get(0);
    }
  }

  /** This rank as the node fold takes it, in a run whose longest elapsed time is given. */
  Records<NodeRecord> seed(long longest) {
    try (Records<RankRecord> own = Memory.host().records(RankRecord.class, 1);
        Records<Totals> totals = Memory.host().records(Totals.class, 1)) {
      own.set(0, rank);
      Recorder.seed(addressOf(own), longest, addressOf(totals));
      DeviceRecord[] slots = devices.toArray(new DeviceRecord[NodeRecord.MAX_DEVICES]);
      Arrays.fill(slots, devices.size(), slots.length, NO_DEVICE);
      Records<NodeRecord> node = Memory.host().records(NodeRecord.class, 1);
      node.set(0, new NodeRecord(totals.get(0), devices.size(), slots));
      return node;
    }
  }

  /** The address stays valid until the buffer is closed, since closing it needs it reachable. */
  static long addressOf(Buffer buffer) {
    return Span.of(buffer).address();
  }
}
