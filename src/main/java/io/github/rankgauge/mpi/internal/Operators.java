package io.github.rankgauge.mpi.internal;

import io.github.rankgauge.memory.internal.Primitive;
import io.github.rankgauge.memory.internal.Type;

/** What Rankgauge's own collectives need to know of an operator. */
public final class Operators {
  private Operators() {}

  /** The binding's number of a predefined operator. */
  public static int idOf(OpHolder op) {
    return op.id;
  }

  /** Whether it is a predefined operator that combines this type. */
  public static boolean combines(OpHolder op, Type type) {
    return type instanceof Primitive primitive && (op.primitives >> primitive.ordinal() & 1) != 0;
  }
}
