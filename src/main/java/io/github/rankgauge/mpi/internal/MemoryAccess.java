package io.github.rankgauge.mpi.internal;

/** Which kinds of buffer a call can use directly. Other buffers are copied first. */
public enum MemoryAccess {
  HOST,
  /** The host's, and a GPU's too if the MPI library is CUDA-aware. */
  DEVICES
}
