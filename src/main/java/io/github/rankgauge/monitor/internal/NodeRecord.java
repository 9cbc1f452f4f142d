package io.github.rankgauge.monitor.internal;

import io.github.rankgauge.memory.Length;
import io.github.rankgauge.metrics.Totals;

/** Some ranks of one node, folded, and their devices. See recorder/records.h. */
public record NodeRecord(
    Totals totals,
    long numDevices,
    @SuppressWarnings("ArrayRecordComponent") @Length(NodeRecord.MAX_DEVICES)
        DeviceRecord[] devices) {
  /** The most devices that a node may use. */
  public static final int MAX_DEVICES = 64;
}
