package io.github.rankgauge.metrics;

/**
 * One region's measurements, folded over the ranks that entered it. Times are nanoseconds. Their
 * sums are doubles, since a day on 100,000 cores overflows a long.
 *
 * @param numMpiRanks the ranks that entered the region
 * @param numNodes their nodes
 * @param numCpus the threads whose time is accounted for
 * @param avgCpus accounted thread time over elapsed time, summed over ranks
 * @param numOmpThreads each rank's largest team, summed
 * @param numAvailableCpus the nodes' cores
 * @param numOversubscribedNodes the nodes with more accounted threads than cores
 * @param numGpus the devices in use
 * @param numSharedGpus the devices that several ranks use, whose times are upper bounds
 * @param numStillOpen the ranks on which the region was still open when it was read
 * @param numMeasurements how often the region was entered
 * @param numMpiCalls MPI calls
 * @param numOmpParallels parallel sections
 * @param numOmpTasks tasks
 * @param numGpuRuntimeCalls CUDA calls
 * @param cycles cycles in useful time, or 0 where they were not counted
 * @param instructions instructions in useful time, or 0 where they were not counted
 * @param elapsedTime the longest wall time that a rank spent in the region
 * @param usefulTime thread time in the program's own code
 * @param mpiTime thread time inside MPI
 * @param idleTime how much shorter than the longest each rank stayed; it counts as waiting in MPI
 * @param mpiWorkerIdleTime workers idle while their main thread is in MPI
 * @param ompLoadImbalanceTime waiting in parallel sections beyond the thread that waited least
 * @param ompSchedulingTime that least wait, for every thread
 * @param ompOutsideParallelTime workers idle outside parallel sections, mpiWorkerIdleTime included
 * @param gpuRuntimeTime host time inside CUDA calls
 * @param gpuUsefulTime device time covered by a kernel
 * @param gpuCommunicationTime device time covered by a copy and by no kernel
 * @param gpuInactiveTime the rest of the devices' time
 * @param minMpiNormdProc the least waiting for MPI per CPU on any rank
 * @param minMpiNormdNode the least waiting for MPI per CPU on any node
 * @param maxUsefulNormdProc the most useful time per CPU on any rank
 * @param maxUsefulNormdNode the most useful time per CPU on any node
 * @param maxGpuUsefulTime the most kernel time on any device
 * @param maxGpuActiveTime the most kernel and copy time on any device
 * @param gcTime wall time in which a garbage collector had stopped a rank's Java threads
 * @param descheduledTime useful time in which a thread had no CPU, beyond those pauses; at least
 * @param numWatchedJvms the ranks whose collector's pauses were measured
 * @param numUnseenTeams the ranks with OpenMP threads that were not measured
 * @param busiestRankTime 0, except from TALP 3.5: the useful and MPI time per CPU of the rank with
 *     the most useful time, by which that version divides its MPI factors
 * @param bytesMoved what the program has declared that the region read from memory and wrote to it
 * @param numUnseenGpuRanks the ranks that started CUDA, and whose use of it could not be measured
 */
public record Totals(
    long numMpiRanks,
    long numNodes,
    long numCpus,
    double avgCpus,
    long numOmpThreads,
    long numAvailableCpus,
    long numOversubscribedNodes,
    long numGpus,
    long numSharedGpus,
    long numStillOpen,
    long numMeasurements,
    long numMpiCalls,
    long numOmpParallels,
    long numOmpTasks,
    long numGpuRuntimeCalls,
    double cycles,
    double instructions,
    long elapsedTime,
    double usefulTime,
    double mpiTime,
    double idleTime,
    double mpiWorkerIdleTime,
    double ompLoadImbalanceTime,
    double ompSchedulingTime,
    double ompOutsideParallelTime,
    double gpuRuntimeTime,
    double gpuUsefulTime,
    double gpuCommunicationTime,
    double gpuInactiveTime,
    double minMpiNormdProc,
    double minMpiNormdNode,
    double maxUsefulNormdProc,
    double maxUsefulNormdNode,
    long maxGpuUsefulTime,
    long maxGpuActiveTime,
    double gcTime,
    double descheduledTime,
    long numWatchedJvms,
    long numUnseenTeams,
    double busiestRankTime,
    double bytesMoved,
    long numUnseenGpuRanks) {
  /** Totals in which all that follows {@code maxGpuActiveTime} is 0. */
  public Totals(
      long numMpiRanks,
      long numNodes,
      long numCpus,
      double avgCpus,
      long numOmpThreads,
      long numAvailableCpus,
      long numOversubscribedNodes,
      long numGpus,
      long numSharedGpus,
      long numStillOpen,
      long numMeasurements,
      long numMpiCalls,
      long numOmpParallels,
      long numOmpTasks,
      long numGpuRuntimeCalls,
      double cycles,
      double instructions,
      long elapsedTime,
      double usefulTime,
      double mpiTime,
      double idleTime,
      double mpiWorkerIdleTime,
      double ompLoadImbalanceTime,
      double ompSchedulingTime,
      double ompOutsideParallelTime,
      double gpuRuntimeTime,
      double gpuUsefulTime,
      double gpuCommunicationTime,
      double gpuInactiveTime,
      double minMpiNormdProc,
      double minMpiNormdNode,
      double maxUsefulNormdProc,
      double maxUsefulNormdNode,
      long maxGpuUsefulTime,
      long maxGpuActiveTime) {
    this(
        numMpiRanks,
        numNodes,
        numCpus,
        avgCpus,
        numOmpThreads,
        numAvailableCpus,
        numOversubscribedNodes,
        numGpus,
        numSharedGpus,
        numStillOpen,
        numMeasurements,
        numMpiCalls,
        numOmpParallels,
        numOmpTasks,
        numGpuRuntimeCalls,
        cycles,
        instructions,
        elapsedTime,
        usefulTime,
        mpiTime,
        idleTime,
        mpiWorkerIdleTime,
        ompLoadImbalanceTime,
        ompSchedulingTime,
        ompOutsideParallelTime,
        gpuRuntimeTime,
        gpuUsefulTime,
        gpuCommunicationTime,
        gpuInactiveTime,
        minMpiNormdProc,
        minMpiNormdNode,
        maxUsefulNormdProc,
        maxUsefulNormdNode,
        maxGpuUsefulTime,
        maxGpuActiveTime,
        0,
        0,
        0,
        0,
        0,
        0,
        0);
  }

  /** The time of all CPUs that went into waiting for MPI: in it, after leaving early, or idle. */
  public double waitingTime() {
    return mpiTime + idleTime + mpiWorkerIdleTime;
  }

  /** Whether any rank used more than one thread. */
  public boolean usesThreads() {
    return numCpus > numMpiRanks
        || numUnseenTeams > 0
        || ompLoadImbalanceTime + ompSchedulingTime + ompOutsideParallelTime > 0;
  }

  /** Whether any rank used a GPU. */
  public boolean usesGpus() {
    return numGpus > 0 || gpuRuntimeTime > 0 || numUnseenGpuRanks > 0;
  }
}
