package io.github.rankgauge.memory;

import io.github.rankgauge.memory.internal.Derived;
import io.github.rankgauge.memory.internal.Derived.Field;
import io.github.rankgauge.memory.internal.Primitive;
import io.github.rankgauge.memory.internal.Struct;
import io.github.rankgauge.memory.internal.Type;
import io.github.rankgauge.memory.internal.TypeHolder;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A pattern of elements, such as a matrix's column. {@link Buffer#as} lays it over a buffer, and
 * MPI then moves just those elements. A datatype needs no committing and no freeing.
 *
 * <p>Counts, strides and offsets are in units of the datatype that a method is called on. A pattern
 * begins at offset 0, and the next one where it ends, unless it is {@link #resized}.
 */
@SuppressWarnings("exports")
public final class Datatype extends TypeHolder {
  /** One {@code byte}. */
  public static final Datatype BYTE = new Datatype(Primitive.BYTE);

  /** One {@code short}. */
  public static final Datatype SHORT = new Datatype(Primitive.SHORT);

  /** One {@code char}. */
  public static final Datatype CHAR = new Datatype(Primitive.CHAR);

  /** One {@code int}. */
  public static final Datatype INT = new Datatype(Primitive.INT);

  /** One {@code long}. */
  public static final Datatype LONG = new Datatype(Primitive.LONG);

  /** One {@code float}. */
  public static final Datatype FLOAT = new Datatype(Primitive.FLOAT);

  /** One {@code double}. */
  public static final Datatype DOUBLE = new Datatype(Primitive.DOUBLE);

  /** One {@code boolean}. */
  public static final Datatype BOOLEAN = new Datatype(Primitive.BOOLEAN);

  private static final long NATURAL_EXTENT = -1;

  final Type type;

  private Datatype(Type type) {
    super(type);
    this.type = type;
  }

  /** One record; see {@link Memory#records}. */
  public static Datatype of(Class<? extends Record> type) {
    return new Datatype(Struct.of(type));
  }

  /**
   * Field i is {@code lengths[i]} of {@code types[i]}, from the byte {@code byteOffsets[i]} on. If
   * the fields have elements of several kinds, it fits only a buffer of bytes.
   */
  public static Datatype struct(int[] lengths, long[] byteOffsets, Datatype... types) {
    if (types.length == 0 || lengths.length != types.length || byteOffsets.length != types.length) {
      throw new IllegalArgumentException(
          "A struct needs a length, an offset and a type for each of its fields");
    }
    List<Field> fields =
        IntStream.range(0, types.length)
            .mapToObj(
                i ->
                    new Field(
                        positive("offset", byteOffsets[i]),
                        (int) positive("length", lengths[i]),
                        types[i].type))
            .toList();
    return derived("struct", fields, 1, 0, NATURAL_EXTENT);
  }

  /** {@code count} of these in a row. */
  public Datatype contiguous(int count) {
    return derived(this + ".contiguous", List.of(field(0, count)), 1, 0, NATURAL_EXTENT);
  }

  /** {@code count} blocks of {@code blockLength}, which begin {@code stride} apart. */
  public Datatype vector(int count, int blockLength, long stride) {
    return derived(
        this + ".vector",
        List.of(field(0, blockLength)),
        (int) positive("count", count),
        bytesOf("stride", stride),
        NATURAL_EXTENT);
  }

  /** Block i has {@code lengths[i]} of these, from {@code offsets[i]} on. */
  public Datatype indexed(int[] lengths, int[] offsets) {
    if (lengths.length != offsets.length) {
      throw new IllegalArgumentException(
          lengths.length + " lengths need as many offsets, not " + offsets.length);
    }
    List<Field> fields =
        IntStream.range(0, lengths.length).mapToObj(i -> field(offsets[i], lengths[i])).toList();
    return fields.isEmpty()
        ? contiguous(0)
        : derived(this + ".indexed", fields, 1, 0, NATURAL_EXTENT);
  }

  /** A box within an array of the given sizes, whose last index runs fastest. */
  public Datatype subarray(int[] sizes, int[] boxSizes, int[] boxStarts) {
    boolean fits =
        sizes.length > 0 && boxSizes.length == sizes.length && boxStarts.length == sizes.length;
    for (int axis = 0; fits && axis < sizes.length; axis++) {
      fits =
          boxStarts[axis] >= 0
              && boxSizes[axis] >= 0
              && (long) boxStarts[axis] + boxSizes[axis] <= sizes[axis];
    }
    if (!fits) {
      throw new IllegalArgumentException(
          "A box of %s at %s does not lie in an array of %s"
              .formatted(
                  Arrays.toString(boxSizes), Arrays.toString(boxStarts), Arrays.toString(sizes)));
    }
    Datatype box = this;
    for (int axis = sizes.length - 1; axis >= 0; axis--) {
      box =
          derived(
              this + ".subarray",
              List.of(box.field(boxStarts[axis], boxSizes[axis])),
              1,
              0,
              box.bytesOf("size", sizes[axis]));
    }
    return box;
  }

  /**
   * The same pattern, with the next one beginning so many elements after its start. A column that
   * is resized to 1 is followed by the next column.
   */
  public Datatype resized(long elements) {
    return derived(
        this + ".resized",
        List.of(field(0, 1)),
        1,
        0,
        new Datatype(type.element()).bytesOf("extent", elements));
  }

  /** The bytes that one of these carries in a message. */
  public long messageBytes() {
    return type.dataBytes();
  }

  /** The bytes from one repeat to the next. */
  public long extentBytes() {
    return type.extent();
  }

  @Override
  public String toString() {
    return type.toString();
  }

  private Field field(long offset, int length) {
    return new Field(bytesOf("offset", offset), (int) positive("length", length), type);
  }

  private long bytesOf(String what, long count) {
    if (positive(what, count) > Long.MAX_VALUE / Math.max(1, type.extent())) {
      throw new IllegalArgumentException("The " + what + " " + count + " is too large");
    }
    return count * type.extent();
  }

  private static Datatype derived(
      String name, List<Field> fields, int repeats, long stride, long extent) {
    try {
      return new Datatype(new Derived(name, fields, repeats, stride, extent));
    } catch (ArithmeticException overflow) {
      throw new IllegalArgumentException("The datatype " + name + " is too large", overflow);
    }
  }

  private static long positive(String what, long value) {
    if (value < 0) {
      throw new IllegalArgumentException("A datatype's " + what + " cannot be " + value);
    }
    return value;
  }
}
