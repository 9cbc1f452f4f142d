package mpi;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The layout of a C struct. A subclass adds its fields, and its {@link Data} reads and writes them.
 */
@SuppressWarnings("TypeParameterUnusedInFormals")
public abstract class Struct {
  private final List<Field> fields = new ArrayList<>();
  private int end;
  private @Nullable Datatype type;

  private record Field(int offset, int length, Datatype type) {}

  public Struct() {}

  public final int getExtent() throws MPIException {
    return getType().getExtent();
  }

  public final synchronized Datatype getType() throws MPIException {
    if (type == null) {
      type =
          Datatype.createStruct(
              fields.stream().mapToInt(Field::length).toArray(),
              fields.stream().mapToInt(Field::offset).toArray(),
              fields.stream().map(Field::type).toArray(Datatype[]::new));
    }
    return type;
  }

  protected abstract Data newData();

  public final <T extends Data> T getData(ByteBuffer buffer) throws MPIException {
    return getData(buffer, 0);
  }

  public final <T extends Data> T getData(ByteBuffer buffer, int index) throws MPIException {
    return at(buffer, index * getExtent());
  }

  public final <T extends Data> T getData(byte[] array) throws MPIException {
    return getData(array, 0);
  }

  public final <T extends Data> T getData(byte[] array, int index) throws MPIException {
    return getData(MPI.slice(array, 0), index);
  }

  public final Struct setOffset(int offset) {
    requireUnused();
    if (offset < end) {
      throw new IllegalArgumentException(
          "The offset " + offset + " lies within the fields so far, which end at " + end);
    }
    end = offset;
    return this;
  }

  public final int addByte() {
    return addByte(1);
  }

  public final int addByte(int length) {
    return add(MPI.BYTE, length);
  }

  public final int addChar() {
    return addChar(1);
  }

  public final int addChar(int length) {
    return add(MPI.CHAR, length);
  }

  public final int addShort() {
    return addShort(1);
  }

  public final int addShort(int length) {
    return add(MPI.SHORT, length);
  }

  public final int addInt() {
    return addInt(1);
  }

  public final int addInt(int length) {
    return add(MPI.INT, length);
  }

  public final int addLong() {
    return addLong(1);
  }

  public final int addLong(int length) {
    return add(MPI.LONG, length);
  }

  public final int addFloat() {
    return addFloat(1);
  }

  public final int addFloat(int length) {
    return add(MPI.FLOAT, length);
  }

  public final int addDouble() {
    return addDouble(1);
  }

  public final int addDouble(int length) {
    return add(MPI.DOUBLE, length);
  }

  public final int addStruct(Struct struct) throws MPIException {
    return addStruct(struct, 1);
  }

  public final int addStruct(Struct struct, int length) throws MPIException {
    return add(struct.getType(), length);
  }

  public final int addData(Datatype type) throws MPIException {
    return addData(type, 1);
  }

  public final int addData(Datatype type, int length) throws MPIException {
    return add(type, length);
  }

  private int add(Datatype fieldType, int length) {
    requireUnused();
    int offset = end;
    fields.add(new Field(offset, length, fieldType));
    end += length * (int) fieldType.shape().extent();
    return offset;
  }

  private void requireUnused() {
    if (type != null) {
      throw new AssertionError("The struct is in use, and can no longer change");
    }
  }

  @SuppressWarnings("unchecked")
  private <T extends Data> T at(ByteBuffer bytes, int start) {
    Data data = newData();
    data.bytes = bytes;
    data.start = start;
    return (T) data;
  }

  /** One struct in a buffer. A field is named by the offset that adding it has returned. */
  @SuppressWarnings("ClassCanBeStatic")
  public abstract class Data {
    @SuppressWarnings("NullAway.Init")
    private ByteBuffer bytes;

    private int start;

    public Data() {}

    public final ByteBuffer getBuffer() {
      return from(start);
    }

    protected final byte getByte(int field) {
      return getByte(field, 0);
    }

    protected final byte getByte(int field, int index) {
      return bytes.get(start + field + index);
    }

    protected final void putByte(int field, byte v) {
      putByte(field, 0, v);
    }

    protected final void putByte(int field, int index, byte v) {
      bytes.put(start + field + index, v);
    }

    protected final char getChar(int field) {
      return getChar(field, 0);
    }

    protected final char getChar(int field, int index) {
      return bytes.getChar(start + field + 2 * index);
    }

    protected final void putChar(int field, char v) {
      putChar(field, 0, v);
    }

    protected final void putChar(int field, int index, char v) {
      bytes.putChar(start + field + 2 * index, v);
    }

    protected final short getShort(int field) {
      return getShort(field, 0);
    }

    protected final short getShort(int field, int index) {
      return bytes.getShort(start + field + 2 * index);
    }

    protected final void putShort(int field, short v) {
      putShort(field, 0, v);
    }

    protected final void putShort(int field, int index, short v) {
      bytes.putShort(start + field + 2 * index, v);
    }

    protected final int getInt(int field) {
      return getInt(field, 0);
    }

    protected final int getInt(int field, int index) {
      return bytes.getInt(start + field + 4 * index);
    }

    protected final void putInt(int field, int v) {
      putInt(field, 0, v);
    }

    protected final void putInt(int field, int index, int v) {
      bytes.putInt(start + field + 4 * index, v);
    }

    protected final long getLong(int field) {
      return getLong(field, 0);
    }

    protected final long getLong(int field, int index) {
      return bytes.getLong(start + field + 8 * index);
    }

    protected final void putLong(int field, long v) {
      putLong(field, 0, v);
    }

    protected final void putLong(int field, int index, long v) {
      bytes.putLong(start + field + 8 * index, v);
    }

    protected final float getFloat(int field) {
      return getFloat(field, 0);
    }

    protected final float getFloat(int field, int index) {
      return bytes.getFloat(start + field + 4 * index);
    }

    protected final void putFloat(int field, float v) {
      putFloat(field, 0, v);
    }

    protected final void putFloat(int field, int index, float v) {
      bytes.putFloat(start + field + 4 * index, v);
    }

    protected final double getDouble(int field) {
      return getDouble(field, 0);
    }

    protected final double getDouble(int field, int index) {
      return bytes.getDouble(start + field + 8 * index);
    }

    protected final void putDouble(int field, double v) {
      putDouble(field, 0, v);
    }

    protected final void putDouble(int field, int index, double v) {
      bytes.putDouble(start + field + 8 * index, v);
    }

    protected final <S extends Struct, D extends Data> D getData(S struct, int field) {
      return getData(struct, field, 0);
    }

    protected final <S extends Struct, D extends Data> D getData(S struct, int field, int index) {
      Struct inner = struct;
      return inner.at(
          bytes, start + field + index * (int) Objects.requireNonNull(inner.type).shape().extent());
    }

    protected final ByteBuffer getBuffer(Datatype type, int field) {
      return from(start + field);
    }

    protected final ByteBuffer getBuffer(Datatype type, int field, int index) throws MPIException {
      return from(start + field + index * (int) type.shape().extent());
    }

    private ByteBuffer from(int position) {
      return position == 0 ? bytes : MPI.slice(bytes, position);
    }
  }
}
