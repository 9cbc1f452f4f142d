package io.github.rankgauge.memory.internal;

import java.lang.invoke.MethodType;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Java's primitive types as elements. */
public enum Primitive implements Layout {
  BYTE(byte.class, Byte.BYTES),
  SHORT(short.class, Short.BYTES),
  CHAR(char.class, Character.BYTES),
  INT(int.class, Integer.BYTES),
  LONG(long.class, Long.BYTES),
  FLOAT(float.class, Float.BYTES),
  DOUBLE(double.class, Double.BYTES),
  BOOLEAN(boolean.class, 1);

  private static final Map<Class<?>, Primitive> OF_BOX =
      Arrays.stream(values())
          .collect(
              Collectors.toMap(
                  each -> MethodType.methodType(each.type).wrap().returnType(), each -> each));

  private final Class<?> type;
  private final int bytes;

  Primitive(Class<?> type, int bytes) {
    this.type = type;
    this.bytes = bytes;
  }

  /** The primitive that a class such as {@code Double} boxes; null for any other class. */
  public static @Nullable Primitive ofBox(Class<?> box) {
    return OF_BOX.get(box);
  }

  @Override
  public Class<?> type() {
    return type;
  }

  /** That of such a class. */
  public static Optional<Primitive> of(Class<?> type) {
    return Arrays.stream(values()).filter(primitive -> primitive.type == type).findAny();
  }

  @Override
  public int bytes() {
    return bytes;
  }

  @Override
  public long dataBytes() {
    return bytes;
  }

  @Override
  public int alignment() {
    return bytes;
  }

  @Override
  public Object read(ByteBuffer memory, int position) {
    return switch (this) {
      case BYTE -> memory.get(position);
      case SHORT -> memory.getShort(position);
      case CHAR -> memory.getChar(position);
      case INT -> memory.getInt(position);
      case LONG -> memory.getLong(position);
      case FLOAT -> memory.getFloat(position);
      case DOUBLE -> memory.getDouble(position);
      case BOOLEAN -> memory.get(position) != 0;
    };
  }

  @Override
  public void write(ByteBuffer memory, int position, Object value) {
    switch (this) {
      case BYTE -> memory.put(position, (byte) value);
      case SHORT -> memory.putShort(position, (short) value);
      case CHAR -> memory.putChar(position, (char) value);
      case INT -> memory.putInt(position, (int) value);
      case LONG -> memory.putLong(position, (long) value);
      case FLOAT -> memory.putFloat(position, (float) value);
      case DOUBLE -> memory.putDouble(position, (double) value);
      case BOOLEAN -> memory.put(position, (byte) ((boolean) value ? 1 : 0));
    }
  }

  @Override
  public String toString() {
    return type.getName();
  }
}
