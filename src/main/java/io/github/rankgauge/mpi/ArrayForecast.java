package io.github.rankgauge.mpi;

import java.lang.reflect.Array;
import org.jspecify.annotations.Nullable;

/**
 * Tells when a communicator keeps receiving large arrays of one shape. Zeroing a new array takes a
 * third of such a message's time, and a rank that would only wait can do that beforehand. Threads
 * race here, which can only make the guess wrong.
 */
final class ArrayForecast {
  private static final long FEWEST_BYTES = 16 << 10;
  private static final long MOST_BYTES = 32 << 20;

  private record Shape(Class<?> element, int length) {}

  private @Nullable Shape latest;
  private boolean isRepeated;

  boolean expectsArray() {
    return isRepeated;
  }

  @Nullable Object allocate() {
    Shape shape = latest;
    try {
      return shape == null ? null : Array.newInstance(shape.element(), shape.length());
    } catch (OutOfMemoryError full) {
      return null;
    }
  }

  void note(@Nullable Object received, long bytes) {
    Class<?> element =
        received == null || bytes < FEWEST_BYTES || bytes > MOST_BYTES
            ? null
            : received.getClass().componentType();
    Shape shape =
        element != null && element.isPrimitive()
            ? new Shape(element, Array.getLength(received))
            : null;
    isRepeated = shape != null && shape.equals(latest);
    latest = shape;
  }
}
