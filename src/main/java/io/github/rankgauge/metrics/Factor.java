package io.github.rankgauge.metrics;

/** The efficiencies of the POP models. Each is a fraction, and 1 is perfect. */
public enum Factor {
  /** The share of all CPU time that is useful. */
  PARALLEL_EFFICIENCY("parallelEfficiency"),
  /** What MPI leaves: communication efficiency times load balance. */
  MPI_PARALLEL_EFFICIENCY("mpiParallelEfficiency"),
  /** What is left by the time that even the busiest rank spends in MPI. */
  MPI_COMMUNICATION_EFFICIENCY("mpiCommunicationEfficiency"),
  /** The part of that which waiting leaves, on a network that costs nothing. It needs samples. */
  MPI_SERIALIZATION_EFFICIENCY("mpiSerializationEfficiency"),
  /** The part of it which the network leaves. It needs samples. */
  MPI_TRANSFER_EFFICIENCY("mpiTransferEfficiency"),
  /** The average rank's work over the busiest rank's. */
  MPI_LOAD_BALANCE("mpiLoadBalance"),
  /** The part of load balance that lies within nodes. */
  MPI_LOAD_BALANCE_IN("mpiLoadBalanceIn"),
  /** The part of load balance that lies between nodes. */
  MPI_LOAD_BALANCE_OUT("mpiLoadBalanceOut"),
  /** What idle threads leave: the product of the next three. */
  OMP_PARALLEL_EFFICIENCY("ompParallelEfficiency"),
  /** What uneven work within parallel sections leaves. */
  OMP_LOAD_BALANCE("ompLoadBalance"),
  /** What starting and ending parallel sections leaves. */
  OMP_SCHEDULING_EFFICIENCY("ompSchedulingEfficiency"),
  /** What time outside parallel sections leaves. */
  OMP_COVERAGE_EFFICIENCY("ompCoverageEfficiency"),
  /** What the host's time in CUDA calls leaves. */
  DEVICE_OFFLOAD_EFFICIENCY("deviceOffloadEfficiency"),
  /** The share of all device time that kernels cover: the product of the next three. */
  GPU_PARALLEL_EFFICIENCY("gpuParallelEfficiency"),
  /** The average device's kernel time over the busiest device's. */
  GPU_LOAD_BALANCE("gpuLoadBalance"),
  /** What copies that overlap no kernel leave. */
  GPU_COMMUNICATION_EFFICIENCY("gpuCommunicationEfficiency"),
  /** The share of the time in which the busiest device has anything to do. */
  GPU_ORCHESTRATION_EFFICIENCY("gpuOrchestrationEfficiency");

  private final String key;

  Factor(String key) {
    this.key = key;
  }

  /** Whether it is estimated from samples, and so has an error. */
  public boolean isEstimate() {
    return this == MPI_SERIALIZATION_EFFICIENCY || this == MPI_TRANSFER_EFFICIENCY;
  }

  /** The name in JSON, in CSV and on the command line, which is also TALP's. */
  public String key() {
    return key;
  }
}
