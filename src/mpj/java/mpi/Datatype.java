package mpi;

import io.github.rankgauge.compat.Shape;
import io.github.rankgauge.memory.internal.Primitive;
import java.util.List;

/** A pattern of an array's elements. */
public abstract class Datatype implements Freeable {
  static final int UNDEFINED = -1;
  static final int PACKED = 9;
  static final int LOWER_BOUND = 10;
  static final int UPPER_BOUND = 11;
  static final int OBJECT = 12;

  /** By {@link #baseType}, from 1 on. */
  private static final List<Primitive> PRIMITIVES =
      List.of(
          Primitive.BYTE,
          Primitive.CHAR,
          Primitive.SHORT,
          Primitive.BOOLEAN,
          Primitive.INT,
          Primitive.LONG,
          Primitive.FLOAT,
          Primitive.DOUBLE);

  public int baseType;

  /** It has a byte for each element. */
  final Shape elements;

  final Primitive primitive;
  final Shape bytes;

  public Datatype() {
    this(UNDEFINED, Shape.of(Primitive.BYTE).times(0));
  }

  Datatype(int baseType, Shape elements) {
    this.baseType = baseType;
    this.elements = elements;
    primitive =
        baseType >= 1 && baseType <= PRIMITIVES.size()
            ? PRIMITIVES.get(baseType - 1)
            : Primitive.BYTE;
    bytes = elements.scaledTo(primitive);
  }

  public static Datatype Contiguous(int count, Datatype oldtype) {
    return new Contiguous(count, oldtype);
  }

  public static Datatype Vector(int count, int blocklength, int stride, Datatype oldtype) {
    return new Vector(count, blocklength, stride, oldtype, true);
  }

  public static Datatype Hvector(int count, int blocklength, int stride, Datatype oldtype) {
    return new Vector(count, blocklength, stride, oldtype, false);
  }

  public static Datatype Indexed(int[] blocklengths, int[] displacements, Datatype oldtype) {
    return new Indexed(blocklengths, displacements, oldtype, true);
  }

  public static Datatype Hindexed(int[] blocklengths, int[] displacements, Datatype oldtype) {
    return new Indexed(blocklengths, displacements, oldtype, false);
  }

  public static Datatype Struct(int[] blocklengths, int[] displacements, Datatype[] types) {
    return new Struct(blocklengths, displacements, types);
  }

  public int getType() {
    return baseType;
  }

  public int getByteSize() {
    return travelsAsObject() ? 0 : (int) bytes.size();
  }

  public int Extent() {
    return (int) elements.extent();
  }

  public int Size() {
    return (int) elements.size();
  }

  public int Lb() {
    return (int) elements.lower();
  }

  public int Ub() {
    return Lb() + Extent();
  }

  public void Commit() {}

  @Override
  public void free() {}

  /** Programs call it to free the object, which the collector does. */
  @Override
  @SuppressWarnings({"deprecation", "removal", "Finalize"})
  public void finalize() {}

  final boolean travelsAsObject() {
    return baseType == OBJECT || baseType == PACKED;
  }
}
