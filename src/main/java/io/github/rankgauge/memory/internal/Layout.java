package io.github.rankgauge.memory.internal;

import java.nio.ByteBuffer;

/** How one element lies in memory. Equal layouts are the same object. */
public sealed interface Layout extends Type permits Primitive, Struct {
  /** The class of its values. */
  Class<?> type();

  /** The distance between two elements. */
  int bytes();

  /** What an element's address is a multiple of. */
  int alignment();

  /** The element at a byte position, boxed. */
  Object read(ByteBuffer memory, int position);

  /** Stores a boxed element at a byte position. */
  void write(ByteBuffer memory, int position, Object value);

  @Override
  default long extent() {
    return bytes();
  }

  @Override
  default long reach() {
    return bytes();
  }

  @Override
  default Layout element() {
    return this;
  }

  @Override
  default void forEachRun(long offset, long count, RunVisitor visitor) {
    visitor.visit(offset, count * bytes());
  }
}
