package io.github.rankgauge.memory.internal;

import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.Objects;
import java.util.stream.IntStream;

/** The arrays of a matrix, as one sequence of elements. */
final class Rows {
  /** Those that are not empty, and an empty one at the end. */
  final Object[] arrays;

  /** The index of each one's first element. */
  private final long[] starts;

  Rows(Object[] given) {
    Objects.requireNonNull(given, "The array is null");
    Object[] filled =
        IntStream.range(0, given.length)
            .mapToObj(
                i -> Objects.requireNonNull(given[i], () -> "Row " + i + " of the array is null"))
            .filter(row -> Array.getLength(row) > 0)
            .toArray();
    arrays = Arrays.copyOf(filled, filled.length + 1);
    arrays[filled.length] = Array.newInstance(given.getClass().componentType().componentType(), 0);
    starts = new long[arrays.length];
    for (int row = 0; row < filled.length; row++) {
      starts[row + 1] = starts[row] + Array.getLength(filled[row]);
    }
  }

  long size() {
    return starts[starts.length - 1];
  }

  int rowOf(long element) {
    int found = Arrays.binarySearch(starts, element);
    return found >= 0 ? found : -found - 2;
  }

  int positionOf(long element) {
    return (int) (element - starts[rowOf(element)]);
  }

  long leftInRow(long element) {
    return starts[Math.min(rowOf(element) + 1, starts.length - 1)] - element;
  }
}
