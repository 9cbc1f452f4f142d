package io.github.rankgauge.run;

import java.util.UUID;

/** What one rank had one GPU do in a region, in nanoseconds. */
public record DeviceUse(int rank, UUID uuid, long gpuUsefulTime, long gpuCommunicationTime) {}
