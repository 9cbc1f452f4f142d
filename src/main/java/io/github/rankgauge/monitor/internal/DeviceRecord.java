package io.github.rankgauge.monitor.internal;

/** The use of one GPU, whose id is its UUID. See recorder/records.h. */
public record DeviceRecord(
    long idHigh, long idLow, long numRanks, long gpuUsefulTime, long gpuCommunicationTime) {}
