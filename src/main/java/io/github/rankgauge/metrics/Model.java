package io.github.rankgauge.metrics;

/** A way to split efficiency into factors. For ranks of one thread and no GPU, all three agree. */
public enum Model {
  /** The default: a rank's idle workers wait for MPI with it. */
  HYBRID_V2("hybrid-v2"),
  /** TALP's earlier model, whose load balance can exceed 1. */
  HYBRID_V1("hybrid-v1"),
  /** The pure MPI model, from useful times alone. It has no thread and no GPU factors. */
  MPI("mpi");

  private final String id;

  Model(String id) {
    this.id = id;
  }

  /** The name on the command line. */
  @Override
  public String toString() {
    return id;
  }
}
