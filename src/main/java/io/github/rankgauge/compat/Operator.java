package io.github.rankgauge.compat;

import io.github.rankgauge.memory.Buffer;
import io.github.rankgauge.memory.Bytes;
import io.github.rankgauge.memory.internal.Primitive;
import io.github.rankgauge.mpi.ErrorClass;
import io.github.rankgauge.mpi.MpiException;
import io.github.rankgauge.mpi.Op;
import java.nio.ByteBuffer;

/**
 * A reduction's operator, for one shape.
 *
 * @param element what the operands are given to it as
 * @param isExact whether the order of combining cannot change a bit of the result
 */
public record Operator(Op op, Primitive element, boolean isExact) {
  /** Works on packed items. */
  @FunctionalInterface
  public interface OnPacked {
    /** Replaces the later items with the earlier combined with them. */
    void combine(ByteBuffer earlier, ByteBuffer later, int count);
  }

  /** One of MPI's own, for a shape of one primitive. */
  public static Operator of(Op op, Shape shape) {
    Primitive element = shape.element();
    if (shape.elementsIn(shape.size()) * element.bytes() != shape.size()) {
      throw new MpiException(
          op + " does not apply to a datatype of several primitives", ErrorClass.OP);
    }
    // Even a least value depends on the order, where there are NaNs or zeros of both signs.
    return new Operator(op, element, element != Primitive.FLOAT && element != Primitive.DOUBLE);
  }

  /** One in Java. */
  public static Operator of(OnPacked function, Shape shape, boolean isCommutative) {
    Op op =
        Op.of(
            Bytes.class,
            (earlier, later) -> {
              ByteBuffer result = copyOf(later);
              function.combine(
                  copyOf(earlier), result, (int) (later.size() / Math.max(1, shape.size())));
              Buffer.of(result.clear()).copyTo(later);
            });
    return new Operator(isCommutative ? op.commutative() : op, Primitive.BYTE, false);
  }

  /** MINLOC or MAXLOC, for pairs of a value and an index. */
  public static Operator ofLocation(boolean isLeast, Shape shape) {
    if (shape.elementsIn(shape.size()) != 2) {
      throw new MpiException("MINLOC and MAXLOC need a datatype of pairs", ErrorClass.OP);
    }
    Primitive value = shape.kindOf(0);
    Primitive index = shape.kindOf(shape.runs() - 1);
    int size = (int) shape.size();
    return of(
        (earlier, later, count) -> {
          for (int at = 0; at < count * size; at += size) {
            int order = compare(value, earlier, later, at);
            if (order == 0
                ? compare(index, earlier, later, at + value.bytes()) < 0
                : (order < 0) == isLeast) {
              later.put(at, earlier, at, size);
            }
          }
        },
        shape,
        true);
  }

  private static int compare(Primitive kind, ByteBuffer first, ByteBuffer second, int at) {
    return switch (kind) {
      case SHORT -> Short.compare(first.getShort(at), second.getShort(at));
      case INT -> Integer.compare(first.getInt(at), second.getInt(at));
      case LONG -> Long.compare(first.getLong(at), second.getLong(at));
      // Adding 0 makes the two zeros one.
      case FLOAT -> Float.compare(first.getFloat(at) + 0, second.getFloat(at) + 0);
      case DOUBLE -> Double.compare(first.getDouble(at) + 0, second.getDouble(at) + 0);
      case CHAR -> Character.compare(first.getChar(at), second.getChar(at));
      case BYTE, BOOLEAN -> Byte.compare(first.get(at), second.get(at));
    };
  }

  private static ByteBuffer copyOf(Bytes bytes) {
    ByteBuffer copy = Elements.allocate(bytes.size());
    bytes.copyTo(Buffer.of(copy));
    return copy;
  }
}
