package io.github.rankgauge.memory.internal;

import java.util.List;

/** A pattern of elements: some fields, repeated at a stride. Every MPI datatype can be put so. */
public final class Derived implements Type {
  private static final int MAX_DEPTH = 64;

  private final String name;
  private final List<Field> fields;
  private final int repeats;
  private final long stride;
  private final long extent;
  private final long reach;
  private final long dataBytes;
  private final Layout element;
  private final int depth;

  /** {@code length} of a type, from an offset on. */
  public record Field(long offset, int length, Type type) {}

  /** Nothing may be negative, except the extent, which then is as far as the last field extends. */
  public Derived(String name, List<Field> fields, int repeats, long stride, long extent) {
    this.name = name;
    this.fields = List.copyOf(fields);
    this.repeats = repeats;
    this.stride = stride;
    long lastRepeat = Math.multiplyExact(Math.max(repeats - 1, 0), stride);
    long farthest = 0;
    long end = 0;
    long bytes = 0;
    for (Field field : fields) {
      if (field.length > 0 && repeats > 0) {
        long start = Math.addExact(lastRepeat, field.offset);
        farthest = Math.max(farthest, Math.addExact(start, reachOf(field.type, field.length)));
        end =
            Math.max(
                end, Math.addExact(start, Math.multiplyExact(field.length, field.type.extent())));
        bytes = Math.addExact(bytes, Math.multiplyExact(field.length, field.type.dataBytes()));
      }
    }
    this.extent = extent < 0 ? end : extent;
    reach = farthest;
    dataBytes = Math.multiplyExact(repeats, bytes);
    Layout first = fields.get(0).type.element();
    boolean uniform =
        fields.stream()
            .allMatch(field -> field.type.element() == first && field.offset % first.bytes() == 0);
    element = uniform ? first : Primitive.BYTE;
    depth =
        1
            + fields.stream()
                .mapToInt(field -> field.type instanceof Derived inner ? inner.depth : 0)
                .max()
                .orElse(0);
    if (depth > MAX_DEPTH) {
      throw new IllegalArgumentException("A datatype may nest " + MAX_DEPTH + " deep");
    }
  }

  /** How far {@code count} of a type reach, one after the other. */
  public static long reachOf(Type type, long count) {
    return count == 0
        ? 0
        : Math.addExact(Math.multiplyExact(count - 1, type.extent()), type.reach());
  }

  /** The fields, in the order in which a message carries them. */
  public List<Field> fields() {
    return fields;
  }

  /** How often the fields come. */
  public int repeats() {
    return repeats;
  }

  /** The distance between two repeats. */
  public long stride() {
    return stride;
  }

  @Override
  public long extent() {
    return extent;
  }

  @Override
  public long reach() {
    return reach;
  }

  @Override
  public long dataBytes() {
    return dataBytes;
  }

  @Override
  public Layout element() {
    return element;
  }

  @Override
  public void forEachRun(long offset, long count, RunVisitor visitor) {
    for (long index = 0; index < count && dataBytes > 0; index++) {
      for (int repeat = 0; repeat < repeats; repeat++) {
        for (Field field : fields) {
          field.type.forEachRun(
              offset + index * extent + repeat * stride + field.offset, field.length, visitor);
        }
      }
    }
  }

  @Override
  public String toString() {
    return name;
  }
}
