package io.github.rankgauge.monitor.internal;

/**
 * A use of a device by the rank in some row, as the native fold takes it. See recorder/records.h.
 */
public record UseInRow(long row, DeviceRecord device) {}
