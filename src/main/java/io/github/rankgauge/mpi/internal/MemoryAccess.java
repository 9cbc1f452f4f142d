package io.github.rankgauge.mpi.internal;

/** The memory that the code behind a call can use as it lies. */
public enum MemoryAccess {
  HOST,
  /** The host's, and a GPU's too if the MPI library is CUDA-aware. */
  DEVICES
}
