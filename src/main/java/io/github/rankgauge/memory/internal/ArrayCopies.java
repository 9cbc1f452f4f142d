package io.github.rankgauge.memory.internal;

import java.lang.ref.Reference;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;

/** Copies a whole array of any primitives to or from a place in bytes off the heap. */
public final class ArrayCopies {
  private ArrayCopies() {}

  /** Fills the array from the bytes. */
  public static void toArray(Span bytes, long from, Primitive layout, Object array) {
    if (array instanceof byte[] plain && bytes.inOneChunk()) {
      ((ByteBuffer) bytes.view()).get((int) from, plain);
    } else {
      elementsAt(bytes, from, layout, array)
          .copyTo(Span.ofArray(layout, array), 0, Array.getLength(array));
      Reference.reachabilityFence(bytes);
    }
  }

  /** Puts the array into the bytes. */
  public static void fromArray(Span bytes, long from, Primitive layout, Object array) {
    if (array instanceof byte[] plain && bytes.inOneChunk()) {
      ((ByteBuffer) bytes.view()).put((int) from, plain);
    } else {
      Span.ofArray(layout, array)
          .copyTo(elementsAt(bytes, from, layout, array), 0, Array.getLength(array));
      Reference.reachabilityFence(bytes);
    }
  }

  private static Span elementsAt(Span bytes, long from, Primitive layout, Object array) {
    int length = Array.getLength(array);
    Span part = bytes.slice(from, (long) length * layout.bytes());
    return part.inOneChunk()
        ? new Span(
            new Storage(
                layout, null, Chunks.view(layout, (ByteBuffer) part.view()), part.address(), null),
            length)
        : Span.borrow(layout, part.address(), length);
  }
}
