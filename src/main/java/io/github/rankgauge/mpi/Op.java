package io.github.rankgauge.mpi;

import io.github.rankgauge.memory.Buffer;
import io.github.rankgauge.memory.Doubles;
import io.github.rankgauge.memory.Ints;
import io.github.rankgauge.memory.Longs;
import io.github.rankgauge.memory.Records;
import io.github.rankgauge.memory.internal.Buffers;
import io.github.rankgauge.memory.internal.Primitive;
import io.github.rankgauge.memory.internal.Struct;
import io.github.rankgauge.memory.internal.Type;
import io.github.rankgauge.mpi.internal.Call;
import io.github.rankgauge.mpi.internal.Datatypes;
import io.github.rankgauge.mpi.internal.OpHolder;
import io.github.rankgauge.mpi.internal.UserOperator;
import io.github.rankgauge.natives.Binding;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.BinaryOperator;
import java.util.function.DoubleBinaryOperator;
import java.util.function.IntBinaryOperator;
import java.util.function.LongBinaryOperator;
import org.jspecify.annotations.Nullable;

/** How a reduction combines two elements. */
@SuppressWarnings("exports")
public final class Op extends OpHolder {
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

  /** The least value and its index, in a {@link ValueAt} or any record of a number and an int. */
  public static final Op MIN_LOCATION =
      new Op("MIN_LOCATION", Binding.OP_MIN_LOCATION, Domain.PAIRS);

  /** The greatest value and its index. */
  public static final Op MAX_LOCATION =
      new Op("MAX_LOCATION", Binding.OP_MAX_LOCATION, Domain.PAIRS);

  /** The new value. It is for a {@link Window} alone. */
  public static final Op REPLACE = new Op("REPLACE", Binding.OP_REPLACE, Domain.NOTHING);

  /** The old value. It is for the calls of a {@link Window} that return that. */
  public static final Op NO_OP = new Op("NO_OP", Binding.OP_NO_OP, Domain.NOTHING);

  /** Null for a predefined operator. */
  final @Nullable UserOperator user;

  private final String name;
  private final Domain domain;

  /** MPI's handle for each primitive type; 0 until first used. Threads that race store the same. */
  private final long[] handles = new long[Primitive.values().length];

  private enum Domain {
    NUMBERS,
    TRUTHS,
    INTEGERS,
    PAIRS,
    NOTHING;

    boolean contains(Type type) {
      if (this == PAIRS || !(type instanceof Primitive primitive)) {
        return this == PAIRS && Datatypes.isPair(type);
      }
      return switch (primitive) {
        case FLOAT, DOUBLE -> this == NUMBERS;
        case BOOLEAN -> this == TRUTHS;
        default -> this != NOTHING;
      };
    }
  }

  private Op(String name, int id, Domain domain) {
    super(
        id,
        Arrays.stream(Primitive.values())
            .filter(domain::contains)
            .mapToInt(primitive -> 1 << primitive.ordinal())
            .sum());
    this.name = name;
    this.domain = domain;
    user = null;
  }

  private Op(UserOperator user) {
    super(-1, 0);
    this.user = user;
    name = "of(" + user.layout() + ")";
    domain = Domain.NOTHING;
  }

  /**
   * An operator on whole buffers, such as {@code Floats.class}: it gets all elements of the
   * reduction at once. It must be associative, and is applied in the order of the ranks unless it
   * is marked {@link #commutative}. It may not call MPI.
   *
   * @param combine replaces the second buffer with the first combined with it; the buffers close
   *     when it returns
   */
  public static <B extends Buffer> Op of(Class<B> type, BiConsumer<B, B> combine) {
    return over(type, combine, true);
  }

  /** As {@link #of}, for work on each element alone. MPI may hand it pieces, which is faster. */
  public static <B extends Buffer> Op elementwise(Class<B> type, BiConsumer<B, B> combine) {
    return over(type, combine, false);
  }

  /** An operator on ints; see {@link #of}. */
  public static Op ofInts(IntBinaryOperator combine) {
    return elementwise(
        Ints.class,
        (left, right) -> {
          for (int i = 0; i < right.length(); i++) {
            right.set(i, combine.applyAsInt(left.get(i), right.get(i)));
          }
        });
  }

  /** An operator on longs; see {@link #of}. */
  public static Op ofLongs(LongBinaryOperator combine) {
    return elementwise(
        Longs.class,
        (left, right) -> {
          for (int i = 0; i < right.length(); i++) {
            right.set(i, combine.applyAsLong(left.get(i), right.get(i)));
          }
        });
  }

  /** An operator on doubles; see {@link #of}. */
  public static Op ofDoubles(DoubleBinaryOperator combine) {
    return elementwise(
        Doubles.class,
        (left, right) -> {
          for (int i = 0; i < right.length(); i++) {
            right.set(i, combine.applyAsDouble(left.get(i), right.get(i)));
          }
        });
  }

  /** An operator on records; see {@link #of}. */
  @SuppressWarnings("unchecked")
  public static <T extends Record> Op ofRecords(Class<T> type, BinaryOperator<T> combine) {
    BiConsumer<Buffer, Buffer> each =
        (left, right) -> {
          Records<T> results = (Records<T>) right;
          for (int i = 0; i < results.length(); i++) {
            results.set(i, combine.apply(((Records<T>) left).get(i), results.get(i)));
          }
        };
    return new Op(new UserOperator(Struct.of(type), each, false, false));
  }

  /** The same operator, which MPI may apply in any order, and so faster. */
  public Op commutative() {
    return user == null ? this : new Op(user.commutative());
  }

  @Override
  public String toString() {
    return "Op." + name;
  }

  boolean takesWholeBuffers() {
    return user != null && user.takesWholeBuffers();
  }

  /** A predefined operator's handle, for a type and its datatype. */
  long handleFor(Type type, long datatype, Call call) {
    if (type instanceof Primitive primitive && handles[primitive.ordinal()] != 0) {
      return handles[primitive.ordinal()];
    }
    checkApplies(type, call);
    long handle = Binding.predefinedOp(id, datatype);
    if (type instanceof Primitive primitive) {
      handles[primitive.ordinal()] = handle;
    }
    return handle;
  }

  /** A window takes MPI's own operators only, so it cannot have those that need a stand-in. */
  long handleForWindow(Type type, Call call) {
    if (user != null || !(type instanceof Primitive primitive)) {
      throw call.refusal("a window combines only primitives, by predefined operators");
    }
    if (this != REPLACE && this != NO_OP) {
      checkApplies(type, call);
    }
    if ((this == SUM && primitive.bytes() < Integer.BYTES)
        || ((this == MIN || this == MAX) && primitive == Primitive.CHAR)) {
      throw call.refusal("MPI libraries get " + this + " of " + type + " values in a window wrong");
    }
    return Binding.predefinedOp(id, 0);
  }

  private static <B extends Buffer> Op over(
      Class<B> type, BiConsumer<B, B> combine, boolean whole) {
    Objects.requireNonNull(combine);
    return new Op(
        new UserOperator(
            Buffers.elementOf(type),
            (left, right) -> combine.accept(type.cast(left), type.cast(right)),
            whole,
            false));
  }

  private void checkApplies(Type type, Call call) {
    if (!domain.contains(type)) {
      throw call.refusal(this + " does not apply to " + type + " values");
    }
  }
}
