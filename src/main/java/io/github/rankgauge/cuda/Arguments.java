package io.github.rankgauge.cuda;

import io.github.rankgauge.internal.Units;
import io.github.rankgauge.memory.Buffer;
import io.github.rankgauge.memory.internal.Layout;
import io.github.rankgauge.memory.internal.Primitive;
import io.github.rankgauge.memory.internal.Span;
import io.github.rankgauge.memory.internal.Struct;
import io.github.rankgauge.natives.DirectBuffers;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import org.bytedeco.javacpp.Pointer;
import org.bytedeco.javacpp.PointerPointer;
import org.jspecify.annotations.Nullable;

/** The memory from which the driver reads a kernel's arguments, and the table that points to it. */
final class Arguments {
  private final String kernel;
  private final int[] sizes;
  private final int[] positions;
  private final List<Span> held = new ArrayList<>();
  private final ByteBuffer memory;
  private final PointerPointer<Pointer> table;

  Arguments(String kernel, int[] sizes) {
    this.kernel = kernel;
    this.sizes = sizes;
    positions = new int[sizes.length];
    int end = Long.BYTES * sizes.length;
    for (int i = 0; i < sizes.length; i++) {
      positions[i] = end;
      end += (sizes[i] + Long.BYTES - 1) & -Long.BYTES;
    }
    memory = ByteBuffer.allocateDirect(end + Long.BYTES).order(ByteOrder.nativeOrder());
    long address = DirectBuffers.addressOf(memory);
    for (int i = 0; i < sizes.length; i++) {
      memory.putLong(Long.BYTES * i, address + positions[i]);
    }
    table = new PointerPointer<>(DirectBuffers.pointerTo(address));
  }

  /**
   * Stores the values, and returns the table. No thread can close their buffers until {@link
   * #release}.
   */
  PointerPointer<Pointer> store(Object[] values) {
    if (values.length != sizes.length) {
      throw new IllegalArgumentException(
          "The kernel %s takes %s, not %s"
              .formatted(kernel, Units.count(sizes.length, "argument"), values.length));
    }
    for (int i = 0; i < values.length; i++) {
      Object value = values[i] instanceof Buffer buffer ? hold(buffer) : values[i];
      Layout layout = layoutOf(value, i);
      if (layout.bytes() != sizes[i]) {
        throw new IllegalArgumentException(
            "Parameter %s of the kernel %s has %s bytes, but the %s that it is given has %s"
                .formatted(
                    i + 1,
                    kernel,
                    sizes[i],
                    values[i] instanceof Buffer ? "buffer's address" : layout,
                    layout.bytes()));
      }
      layout.write(memory, positions[i], value);
    }
    return table;
  }

  void release() {
    held.forEach(Span::release);
    held.clear();
  }

  private long hold(Buffer buffer) {
    Span span = Span.of(buffer);
    span.hold();
    held.add(span);
    return Cuda.addressOf(buffer);
  }

  private Layout layoutOf(@Nullable Object value, int index) {
    Layout layout =
        value == null
            ? null
            : value instanceof Record record
                ? Struct.of(record.getClass())
                : Primitive.ofBox(value.getClass());
    if (layout == null) {
      throw new IllegalArgumentException(
          "Argument %s of the kernel %s is %s. Give a buffer, a primitive or a record."
              .formatted(
                  index + 1,
                  kernel,
                  value == null ? "null" : "a " + value.getClass().getSimpleName()));
    }
    return layout;
  }
}
