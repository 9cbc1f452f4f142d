package io.github.rankgauge.memory.internal;

import io.github.rankgauge.memory.Length;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/** A Java record, laid out as a C compiler lays out the struct with the same fields. */
public final class Struct implements Layout {
  private static final int MAX_BYTES = 1 << 30;
  private static final int MAX_DEPTH = 32;

  private static final ClassValue<Struct> KNOWN =
      new ClassValue<>() {
        @Override
        protected Struct computeValue(Class<?> type) {
          return new Struct(type, 0);
        }
      };

  private final Class<?> type;
  private final List<Field> fields = new ArrayList<>();
  private final Constructor<?> constructor;
  private final int bytes;
  private final long dataBytes;
  private final int alignment;

  /** A component of the record: {@code length} elements from the byte {@code offset} on. */
  public record Field(Method accessor, Layout layout, int length, int offset) {
    /** The component's name. */
    public String name() {
      return accessor.getName();
    }
  }

  private Struct(Class<?> type, int depth) {
    this.type = type;
    RecordComponent[] components = type.getRecordComponents();
    if (components == null || components.length == 0) {
      throw refusal("it is not a record with at least one component");
    }
    if (depth > MAX_DEPTH) {
      throw refusal("it contains itself, or records nested more than " + MAX_DEPTH + " deep");
    }
    long end = 0;
    for (RecordComponent component : components) {
      Layout layout = layoutOf(component, depth);
      int length = lengthOf(component);
      long offset = roundUp(end, layout.alignment());
      end = offset + (long) length * layout.bytes();
      if (end > MAX_BYTES) {
        throw refusal("it is larger than 1 GiB");
      }
      fields.add(new Field(opened(component.getAccessor()), layout, length, (int) offset));
    }
    alignment = fields.stream().mapToInt(field -> field.layout.alignment()).max().orElseThrow();
    dataBytes = fields.stream().mapToLong(field -> field.length * field.layout.dataBytes()).sum();
    bytes = (int) roundUp(end, alignment);
    try {
      Class<?>[] types =
          Arrays.stream(components).map(RecordComponent::getType).toArray(Class<?>[]::new);
      constructor = opened(type.getDeclaredConstructor(types));
    } catch (NoSuchMethodException impossible) {
      throw new LinkageError("A record has a canonical constructor", impossible);
    }
  }

  /** The layout of a record class. */
  public static Struct of(Class<? extends Record> type) {
    return KNOWN.get(type);
  }

  @Override
  public Class<? extends Record> type() {
    return type.asSubclass(Record.class);
  }

  /** The fields, in the record's order. */
  public List<Field> fields() {
    return List.copyOf(fields);
  }

  @Override
  public int bytes() {
    return bytes;
  }

  @Override
  public long dataBytes() {
    return dataBytes;
  }

  @Override
  public int alignment() {
    return alignment;
  }

  @Override
  public Object read(ByteBuffer memory, int position) {
    return create(
        fields.stream().map(field -> read(field, memory, position + field.offset)).toArray());
  }

  private static Object read(Field field, ByteBuffer memory, int position) {
    Class<?> elementType = field.accessor.getReturnType().getComponentType();
    if (elementType == null) {
      return field.layout.read(memory, position);
    }
    Object array = Array.newInstance(elementType, field.length);
    for (int i = 0; i < field.length; i++) {
      Array.set(array, i, field.layout.read(memory, position + i * field.layout.bytes()));
    }
    return array;
  }

  @Override
  public void write(ByteBuffer memory, int position, Object record) {
    Objects.requireNonNull(record, () -> "A " + this + " in a buffer cannot be null");
    for (Field field : fields) {
      Object value = get(field, record);
      int start = position + field.offset;
      if (!field.accessor.getReturnType().isArray()) {
        field.layout.write(memory, start, value);
      } else if (value == null || Array.getLength(value) != field.length) {
        throw new IllegalArgumentException(
            this + "." + field.name() + " must be an array of length " + field.length);
      } else {
        for (int i = 0; i < field.length; i++) {
          field.layout.write(memory, start + i * field.layout.bytes(), Array.get(value, i));
        }
      }
    }
  }

  /** A record with these values, one per field. */
  public Object create(Object... values) {
    try {
      return constructor.newInstance(values);
    } catch (ReflectiveOperationException failure) {
      throw unwrapped(failure);
    }
  }

  /** One field of a record. */
  public Object get(Field field, Object record) {
    try {
      return field.accessor.invoke(record);
    } catch (ReflectiveOperationException failure) {
      throw unwrapped(failure);
    }
  }

  @Override
  public String toString() {
    return type.getSimpleName();
  }

  private Layout layoutOf(RecordComponent component, int depth) {
    Class<?> declared = component.getType();
    Class<?> element = declared.isArray() ? declared.getComponentType() : declared;
    if (element.isRecord()) {
      return new Struct(element, depth + 1);
    }
    return Primitive.of(element)
        .orElseThrow(
            () ->
                refusal(component.getName() + " is not a primitive, a record or an array of them"));
  }

  private int lengthOf(RecordComponent component) {
    Length length = component.getAnnotation(Length.class);
    if (component.getType().isArray() != (length != null)
        || (length != null && length.value() < 1)) {
      throw refusal(
          component.getName() + ": every array, and nothing else, needs a @Length above 0");
    }
    return length == null ? 1 : length.value();
  }

  private <T extends AccessibleObject> T opened(T member) {
    if (!member.trySetAccessible()) {
      throw refusal(
          "its module does not open it. Add 'opens %s to io.github.rankgauge;' to the module-info.java of %s"
              .formatted(type.getPackageName(), type.getModule().getName()));
    }
    return member;
  }

  private IllegalArgumentException refusal(String reason) {
    return new IllegalArgumentException(
        type.getName() + " cannot be stored in a buffer: " + reason);
  }

  private static RuntimeException unwrapped(ReflectiveOperationException failure) {
    return failure instanceof InvocationTargetException
            && failure.getCause() instanceof RuntimeException thrown
        ? thrown
        : new IllegalStateException(failure);
  }

  private static long roundUp(long offset, int alignment) {
    return (offset + alignment - 1) / alignment * alignment;
  }
}
