package mpi;

import io.github.rankgauge.compat.Data;
import io.github.rankgauge.compat.Operator;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/** The operator of a reduction. */
public class Op {
  public int opCode;

  private final io.github.rankgauge.mpi.@Nullable Op predefined;
  private final @Nullable User_function function;
  private final boolean commutes;

  /** A program mostly uses an operator with one datatype. */
  private volatile @Nullable Latest latest;

  private record Latest(Datatype type, Operator operator) {}

  Op(io.github.rankgauge.mpi.Op predefined) {
    this.predefined = predefined;
    function = null;
    commutes = true;
  }

  public Op(User_function function, boolean commute) {
    this(function, commute, 0);
  }

  public Op(User_function function, boolean commute, int opCode) {
    predefined = null;
    this.function = function;
    commutes = commute;
    this.opCode = opCode;
  }

  public void free() {}

  /** Programs call it to free the object, which the collector does. */
  @Override
  @SuppressWarnings({"deprecation", "removal", "Finalize"})
  public void finalize() {}

  @SuppressWarnings("ReferenceEquality")
  Operator on(Datatype type) {
    Latest known = latest;
    if (known == null || known.type() != type) {
      known = new Latest(type, make(type));
      latest = known;
    }
    return known.operator();
  }

  BinaryOperator<Object[]> onObjects() {
    if (function == null) {
      throw new MPIException("Objects need an operator of the program's own");
    }
    return (earlier, later) -> {
      function.Call(earlier, 0, later, 0, later.length, MPI.OBJECT);
      return later;
    };
  }

  @SuppressWarnings("ReferenceEquality")
  private Operator make(Datatype type) {
    if (predefined == null) {
      return Operator.of(
          (earlier, later, count) -> apply(type, earlier, later, count), type.bytes, commutes);
    }
    return this == MPI.MINLOC || this == MPI.MAXLOC
        ? Operator.ofLocation(this == MPI.MINLOC, type.bytes)
        : Operator.of(predefined, type.bytes);
  }

  private void apply(Datatype type, ByteBuffer earlier, ByteBuffer later, int count) {
    int length =
        Math.max(0, count - 1) * type.Extent() + (int) Math.max(type.Extent(), type.elements.end());
    Object in = Array.newInstance(type.primitive.type(), length);
    Object inOut = Array.newInstance(type.primitive.type(), length);
    Data result = new Data(inOut, 0, count, type.bytes);
    new Data(in, 0, count, type.bytes).unpack(earlier, 0, result.bytes());
    result.unpack(later, 0, result.bytes());
    Objects.requireNonNull(function).Call(in, 0, inOut, 0, count, type);
    result.pack(later, 0);
  }
}
