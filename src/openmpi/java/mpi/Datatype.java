package mpi;

import io.github.rankgauge.compat.Data;
import io.github.rankgauge.compat.Shape;
import io.github.rankgauge.memory.internal.Primitive;
import io.github.rankgauge.mpi.ErrorClass;
import io.github.rankgauge.mpi.MpiException;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A datatype. Its bounds and size count the primitives that it is based on; a struct's count bytes.
 */
public final class Datatype implements Freeable, Cloneable {
  final Primitive base;

  private final Attributes attributes = new Attributes();
  private @Nullable Shape shape;
  private String name;

  Datatype(@Nullable Shape shape, Primitive base, String name) {
    this.shape = shape;
    this.base = base;
    this.name = name;
    if (shape != null && Math.min(shape.first(), shape.extent()) < 0) {
      Slices.beginNoting();
    }
  }

  public static Datatype createContiguous(int count, Datatype oldType) throws MPIException {
    return oldType.derive(old -> old.times(count));
  }

  public static Datatype createVector(int count, int blockLength, int stride, Datatype oldType)
      throws MPIException {
    return oldType.derive(
        old ->
            Shape.ofBlocks(
                count, i -> blockLength, i -> (long) i * stride * old.extent(), i -> old));
  }

  public static Datatype createHVector(int count, int blockLength, int stride, Datatype oldType)
      throws MPIException {
    return oldType.derive(
        old -> Shape.ofBlocks(count, i -> blockLength, i -> (long) i * stride, i -> old));
  }

  public static Datatype createIndexed(int[] blockLengths, int[] displacements, Datatype oldType)
      throws MPIException {
    return oldType.derive(
        old ->
            Shape.ofBlocks(
                blockLengths.length,
                i -> blockLengths[i],
                i -> displacements[i] * old.extent(),
                i -> old));
  }

  public static Datatype createHIndexed(int[] blockLengths, int[] displacements, Datatype oldType)
      throws MPIException {
    return oldType.derive(
        old ->
            Shape.ofBlocks(
                blockLengths.length, i -> blockLengths[i], i -> displacements[i], i -> old));
  }

  public static Datatype createStruct(int[] blockLengths, int[] displacements, Datatype[] types)
      throws MPIException {
    return MPI.BYTE.derive(
        any ->
            Shape.ofBlocks(
                blockLengths.length,
                i -> blockLengths[i],
                i -> displacements[i],
                i -> types[i].shape()));
  }

  public static Datatype createResized(Datatype oldType, int lb, int extent) throws MPIException {
    return oldType.derive(old -> old.resized(lb, extent));
  }

  public int getLb() throws MPIException {
    return elements(Shape::lower);
  }

  public int getExtent() throws MPIException {
    return elements(Shape::extent);
  }

  public int getTrueLb() throws MPIException {
    return elements(Shape::first);
  }

  public int getTrueExtent() throws MPIException {
    return elements(own -> own.end() - own.first());
  }

  public int getSize() throws MPIException {
    return elements(Shape::size);
  }

  public void commit() throws MPIException {
    MPI.run(this::shape);
  }

  @Override
  public void free() throws MPIException {
    commit();
    shape = null;
  }

  public boolean isNull() {
    return shape == null;
  }

  public Datatype dup() throws MPIException {
    Datatype copy = derive(old -> old);
    attributes.copyTo(copy.attributes);
    return copy;
  }

  @Override
  public Datatype clone() {
    try {
      return dup();
    } catch (MPIException failure) {
      throw new IllegalStateException(failure.getMessage(), failure);
    }
  }

  public void setName(String name) throws MPIException {
    this.name = name;
  }

  public String getName() throws MPIException {
    return name;
  }

  public static int createKeyval() throws MPIException {
    return Attributes.createKey();
  }

  public static void freeKeyval(int keyval) throws MPIException {
    Attributes.freeKey(keyval);
  }

  public void setAttr(int keyval, Object value) throws MPIException {
    MPI.run(() -> attributes.set(keyval, value));
  }

  public @Nullable Object getAttr(int keyval) throws MPIException {
    return MPI.get(() -> Optional.ofNullable(attributes.get(keyval))).orElse(null);
  }

  public void deleteAttr(int keyval) throws MPIException {
    MPI.run(() -> attributes.delete(keyval));
  }

  /** A value and an int, as C lays them out. */
  static Datatype pair(Primitive value, String name) {
    Shape both =
        Shape.ofBlocks(
            2,
            i -> 1,
            i -> (long) i * Math.max(value.bytes(), Integer.BYTES),
            i -> Shape.of(i == 0 ? value : Primitive.INT));
    return new Datatype(both, Primitive.BYTE, name);
  }

  Shape shape() {
    if (shape == null) {
      throw new MpiException("The datatype is null, or has been freed", ErrorClass.TYPE);
    }
    return shape;
  }

  Data in(@Nullable Object buffer, int count) {
    return Slices.widened(new Data(buffer, 0, count, shape()));
  }

  Data in(@Nullable Object buffer, int[] counts, int[] displacements) {
    return Slices.widened(
        new Data(buffer, 0, 0, shape(), new Data.Table(counts, displacements, shape().extent())));
  }

  private Datatype derive(UnaryOperator<Shape> make) throws MPIException {
    return MPI.get(() -> new Datatype(make.apply(shape()), base, ""));
  }

  private int elements(Function<Shape, Long> bytes) throws MPIException {
    return (int) (bytes.apply(shape != null ? shape : MPI.get(this::shape)) / base.bytes());
  }
}
