package io.github.rankgauge.memory.internal;

import java.nio.ByteBuffer;

/** How one element lies in memory. Equal layouts are the same object. */
public sealed interface Layout permits Primitive, Struct {
  /** The distance between two elements. */
  int bytes();

  /** The bytes of an element that are not padding, which are what a message carries. */
  int dataBytes();

  /** What an element's address is a multiple of. */
  int alignment();

  /** The element at a byte position, boxed. */
  Object read(ByteBuffer memory, int position);

  /** Stores a boxed element at a byte position. */
  void write(ByteBuffer memory, int position, Object value);
}
