package io.github.rankgauge.mpi;

import io.github.rankgauge.memory.internal.Layout;
import io.github.rankgauge.memory.internal.Primitive;
import io.github.rankgauge.memory.internal.Span;
import io.github.rankgauge.memory.internal.Struct;
import java.io.Serializable;

/**
 * A buffer that a rank has attached to a {@link DynamicWindow}. It travels as an object, and stands
 * for the address, so that no access can miss the buffer.
 */
public final class Attachment implements Serializable {
  private static final long serialVersionUID = 1;

  final long window;
  final long address;
  private final int rank;
  private final long size;
  private final Class<?> element;

  Attachment(long window, int rank, Span memory) {
    this.window = window;
    this.rank = rank;
    address = memory.address();
    size = memory.size();
    element = memory.layout().type();
  }

  /** The rank that has the buffer. */
  public int rank() {
    return rank;
  }

  /** The number of elements. */
  public long size() {
    return size;
  }

  @Override
  public String toString() {
    return "Attachment[" + size + " of " + element.getSimpleName() + " on rank " + rank + "]";
  }

  Layout layout() {
    return element.isPrimitive()
        ? Primitive.of(element).orElseThrow()
        : Struct.of(element.asSubclass(Record.class));
  }
}
