package io.github.rankgauge.monitor.internal;

import io.github.rankgauge.metrics.NodeSummary;

/**
 * One rank's measurements of a region; numCpus is 0 if it never entered. See recorder/records.h.
 */
public record RankRecord(
    long numCpus,
    long numOmpThreads,
    long numAvailableCpus,
    long numStillOpen,
    long numMeasurements,
    long numMpiCalls,
    long numOmpParallels,
    long numOmpTasks,
    long numGpuRuntimeCalls,
    long cycles,
    long instructions,
    long elapsedTime,
    long usefulTime,
    long mpiTime,
    long mpiWorkerIdleTime,
    long ompLoadImbalanceTime,
    long ompSchedulingTime,
    long ompOutsideParallelTime,
    long gpuRuntimeTime,
    long gcTime,
    long descheduledTime,
    long numWatchedJvms,
    long numUnseenTeams,
    long bytesMoved,
    long gpuProblem) {
  /** This rank as a node of its own, in a run whose longest elapsed time is given. */
  public NodeSummary asNode(long longest) {
    double useful = (double) usefulTime;
    return numCpus == 0
        ? new NodeSummary(0, 0, 0, 0)
        : new NodeSummary(1, useful, (double) mpiTime + (double) (longest - elapsedTime), useful);
  }
}
