package mpi;

import io.github.rankgauge.compat.Shape;
import io.github.rankgauge.memory.internal.Primitive;

/** A predefined datatype. */
public class BasicType extends Datatype {
  BasicType(int code) {
    super(
        isBound(code) ? UNDEFINED : code,
        isBound(code) ? Shape.marker(code == LOWER_BOUND) : Shape.of(Primitive.BYTE));
  }

  private static boolean isBound(int code) {
    return code == LOWER_BOUND || code == UPPER_BOUND;
  }
}
