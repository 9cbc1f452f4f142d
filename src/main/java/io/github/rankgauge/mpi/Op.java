package io.github.rankgauge.mpi;

import io.github.rankgauge.memory.internal.Layout;
import io.github.rankgauge.memory.internal.Primitive;
import io.github.rankgauge.mpi.internal.Call;
import io.github.rankgauge.natives.Binding;

/** How a reduction combines two elements. */
public final class Op {
  /** The sum of numbers. */
  public static final Op SUM = new Op("SUM", Binding.OP_SUM, Domain.NUMBERS);

  /** The product of numbers. */
  public static final Op PRODUCT = new Op("PRODUCT", Binding.OP_PRODUCT, Domain.NUMBERS);

  /** The smallest number. */
  public static final Op MIN = new Op("MIN", Binding.OP_MIN, Domain.NUMBERS);

  /** The largest number. */
  public static final Op MAX = new Op("MAX", Binding.OP_MAX, Domain.NUMBERS);

  /** Whether all booleans are true, or all integers other than 0. */
  public static final Op LOGICAL_AND = new Op("LOGICAL_AND", Binding.OP_LOGICAL_AND, Domain.TRUTHS);

  /** Whether any boolean is true, or any integer other than 0. */
  public static final Op LOGICAL_OR = new Op("LOGICAL_OR", Binding.OP_LOGICAL_OR, Domain.TRUTHS);

  /** Whether an odd number of booleans are true, or of integers other than 0. */
  public static final Op LOGICAL_XOR = new Op("LOGICAL_XOR", Binding.OP_LOGICAL_XOR, Domain.TRUTHS);

  /** The {@code &} of integers. */
  public static final Op BITWISE_AND =
      new Op("BITWISE_AND", Binding.OP_BITWISE_AND, Domain.INTEGERS);

  /** The {@code |} of integers. */
  public static final Op BITWISE_OR = new Op("BITWISE_OR", Binding.OP_BITWISE_OR, Domain.INTEGERS);

  /** The {@code ^} of integers. */
  public static final Op BITWISE_XOR =
      new Op("BITWISE_XOR", Binding.OP_BITWISE_XOR, Domain.INTEGERS);

  private final String name;
  private final int id;
  private final Domain domain;

  /** MPI's handle for each primitive type; 0 until first used. Threads that race store the same. */
  private final long[] handles = new long[Primitive.values().length];

  private enum Domain {
    NUMBERS,
    TRUTHS,
    INTEGERS;

    boolean contains(Primitive type) {
      return switch (type) {
        case FLOAT, DOUBLE -> this == NUMBERS;
        case BOOLEAN -> this == TRUTHS;
        default -> true;
      };
    }
  }

  private Op(String name, int id, Domain domain) {
    this.name = name;
    this.id = id;
    this.domain = domain;
  }

  /** MPI's handle, for elements of a layout and its datatype. */
  long handleFor(Layout layout, long datatype, Call call) {
    if (layout instanceof Primitive primitive && handles[primitive.ordinal()] != 0) {
      return handles[primitive.ordinal()];
    }
    if (!(layout instanceof Primitive primitive && domain.contains(primitive))) {
      throw call.refusal(this + " does not apply to " + layout + " values");
    }
    handles[primitive.ordinal()] = Binding.predefinedOp(id, datatype);
    return handles[primitive.ordinal()];
  }

  @Override
  public String toString() {
    return "Op." + name;
  }
}
