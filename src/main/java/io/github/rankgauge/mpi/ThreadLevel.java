package io.github.rankgauge.mpi;

/** Which threads may call MPI. A call that the level forbids throws. */
public enum ThreadLevel {
  /** Only the thread that started MPI, which is told that the program has no other. */
  SINGLE,
  /** Only the thread that started MPI. */
  FUNNELED,
  /** Any thread, one at a time. */
  SERIALIZED,
  /** Any threads at once. */
  MULTIPLE
}
