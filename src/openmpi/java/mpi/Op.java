package mpi;

import io.github.rankgauge.compat.Data;
import io.github.rankgauge.compat.Elements;
import io.github.rankgauge.compat.Operator;
import io.github.rankgauge.compat.Shape;
import io.github.rankgauge.memory.internal.Primitive;
import io.github.rankgauge.mpi.ErrorClass;
import io.github.rankgauge.mpi.MpiException;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The operator of a reduction. */
public final class Op implements Freeable {
  private final io.github.rankgauge.mpi.@Nullable Op predefined;
  private final @Nullable UserFunction function;
  private final boolean commutes;
  private boolean freed;

  /** A program mostly uses an operator with one datatype. */
  private volatile @Nullable Latest latest;

  private record Latest(Datatype type, Operator operator) {}

  Op(io.github.rankgauge.mpi.Op predefined) {
    this.predefined = predefined;
    function = null;
    commutes = true;
  }

  public Op(UserFunction function, boolean commute) {
    predefined = null;
    this.function = function;
    commutes = commute;
  }

  public boolean isCommutative() {
    return commutes;
  }

  @Override
  public void free() throws MPIException {
    MPI.run(
        () -> {
          if (predefined != null) {
            throw new MpiException("A predefined operator cannot be freed", ErrorClass.OP);
          }
          freed = true;
        });
  }

  /** As in the original, a program's operator is null until its first use. */
  public boolean isNull() {
    return freed || (predefined == null && latest == null);
  }

  @SuppressWarnings("ReferenceEquality")
  Operator on(Datatype type) {
    Latest known = latest;
    if (freed) {
      throw new MpiException("The operator has been freed", ErrorClass.OP);
    } else if (known == null || known.type() != type) {
      known = new Latest(type, make(type, type.shape()));
      latest = known;
    }
    return known.operator();
  }

  @SuppressWarnings("ReferenceEquality")
  private Operator make(Datatype type, Shape shape) {
    if (predefined == null) {
      return Operator.of(
          (earlier, later, count) -> apply(type, shape, earlier, later, count), shape, commutes);
    } else if (this == MPI.MINLOC || this == MPI.MAXLOC) {
      return Operator.ofLocation(this == MPI.MINLOC, shape);
    } else if (this == MPI.PROD && (type == MPI.FLOAT_COMPLEX || type == MPI.DOUBLE_COMPLEX)) {
      return Operator.of(
          type == MPI.FLOAT_COMPLEX ? Op::multiplyFloats : Op::multiplyDoubles, shape, true);
    } else if ((this == MPI.MAX || this == MPI.MIN)
        && shape.element() == Primitive.BYTE
        && type.base == Primitive.BYTE
        && shape.elementsIn(shape.size()) == shape.size()) {
      return Operator.of(
          (earlier, later, count) -> pickUnsigned(earlier, later, this == MPI.MAX), shape, true);
    }
    return Operator.of(predefined, shape);
  }

  /** The function sees the items with their gaps. */
  private void apply(Datatype type, Shape shape, ByteBuffer earlier, ByteBuffer later, int count) {
    ByteBuffer in = shape.isDense() ? earlier : spread(earlier, count, shape);
    ByteBuffer inOut = shape.isDense() ? later : spread(later, count, shape);
    try {
      Objects.requireNonNull(function).call(in, inOut, count, type);
    } catch (MPIException thrown) {
      throw new IllegalStateException(thrown);
    }
    if (!shape.isDense()) {
      new Data(inOut, 0, count, shape).pack(later, 0);
    }
  }

  /** To Open MPI a byte has no sign. */
  private static void pickUnsigned(ByteBuffer earlier, ByteBuffer later, boolean greater) {
    for (int i = 0; i < later.capacity(); i++) {
      if ((Byte.compareUnsigned(earlier.get(i), later.get(i)) > 0) == greater) {
        later.put(i, earlier.get(i));
      }
    }
  }

  private static ByteBuffer spread(ByteBuffer packed, int count, Shape shape) {
    ByteBuffer items =
        Elements.allocate(count * shape.extent() + Math.max(0, shape.end() - shape.extent()));
    new Data(items, 0, count, shape).unpack(packed, 0, packed.capacity());
    return items;
  }

  private static void multiplyFloats(ByteBuffer earlier, ByteBuffer later, int count) {
    for (int i = 0; i < count; i++) {
      FloatComplex left = FloatComplex.get(earlier, i);
      FloatComplex right = FloatComplex.get(later, i);
      float real = left.getReal() * right.getReal() - left.getImag() * right.getImag();
      right.putImag(left.getReal() * right.getImag() + left.getImag() * right.getReal());
      right.putReal(real);
    }
  }

  private static void multiplyDoubles(ByteBuffer earlier, ByteBuffer later, int count) {
    for (int i = 0; i < count; i++) {
      DoubleComplex left = DoubleComplex.get(earlier, i);
      DoubleComplex right = DoubleComplex.get(later, i);
      double real = left.getReal() * right.getReal() - left.getImag() * right.getImag();
      right.putImag(left.getReal() * right.getImag() + left.getImag() * right.getReal());
      right.putReal(real);
    }
  }
}
