package io.github.rankgauge.report;

/** The tables of a report, by what a row stands for. */
public enum Table {
  /** A region. */
  REGIONS,
  /** An MPI function's calls in one region, size bucket and communicator size. */
  CALLS,
  /** A rank in a region. */
  RANKS,
  /** A node in a region. */
  NODES,
  /** A GPU in a region. */
  GPUS,
  /** An MPI function beside what the machine needs for it. */
  EXPECTED,
  /** A call that waits for late ranks. */
  WAITS,
  /** What one rank sends to another. */
  MESSAGES,
  /** A file that the job has accessed. */
  FILES
}
