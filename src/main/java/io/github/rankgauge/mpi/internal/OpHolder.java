package io.github.rankgauge.mpi.internal;

/** The superclass of {@code Op}, through which {@link Operators} reaches a predefined operator. */
public abstract class OpHolder {
  /**
   * The binding's number of the operator, or -1 for a program's own.
   *
   * @hidden
   */
  protected final int id;

  /** A bit for each primitive type that it applies to, by ordinal. */
  final int primitives;

  /** Only {@code Op} extends this class. */
  protected OpHolder(int id, int primitives) {
    this.id = id;
    this.primitives = primitives;
  }
}
