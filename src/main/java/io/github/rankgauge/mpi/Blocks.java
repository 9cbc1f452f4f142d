package io.github.rankgauge.mpi;

import io.github.rankgauge.memory.Buffer;
import io.github.rankgauge.memory.internal.Span;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Objects;
import java.util.stream.IntStream;

/**
 * Where each rank's block lies in a buffer: a count and an offset per rank, in elements. Blocks may
 * be empty, have gaps between them and come in any order, but may not overlap.
 */
public final class Blocks {
  private final int size;
  private final long[] countsThenOffsets;
  private final long extent;

  /** The same table, for the binding. */
  final Span table;

  private Blocks(long[] counts, long[] offsets) {
    size = counts.length;
    if (offsets.length != size) {
      throw new IllegalArgumentException(
          size + " counts need as many offsets, not " + offsets.length);
    }
    countsThenOffsets = Arrays.copyOf(counts, 2 * size);
    System.arraycopy(offsets, 0, countsThenOffsets, size, size);
    table = Span.of(Buffer.of(countsThenOffsets));
    extent = checkedExtent();
  }

  /** Blocks that follow each other from the start of the buffer. */
  public static Blocks of(long... counts) {
    long[] offsets = new long[counts.length];
    for (int rank = 1; rank < counts.length; rank++) {
      offsets[rank] = offsets[rank - 1] + counts[rank - 1];
    }
    return new Blocks(counts, offsets);
  }

  /** Blocks that follow each other from the start of the buffer. */
  public static Blocks of(int[] counts) {
    return of(widened(counts));
  }

  /** Blocks at the given offsets. */
  public static Blocks of(long[] counts, long[] offsets) {
    return new Blocks(counts, offsets);
  }

  /** Blocks at the given offsets. */
  public static Blocks of(int[] counts, int[] offsets) {
    return of(widened(counts), widened(offsets));
  }

  /** The number of blocks. */
  public int size() {
    return size;
  }

  /** The number of elements in a rank's block. */
  public long count(int rank) {
    return countsThenOffsets[Objects.checkIndex(rank, size)];
  }

  /** The index at which a rank's block begins. */
  public long offset(int rank) {
    return countsThenOffsets[size + Objects.checkIndex(rank, size)];
  }

  /** The size of the smallest buffer that holds all blocks. */
  public long extent() {
    return extent;
  }

  @Override
  public String toString() {
    return "Blocks[counts=%s, offsets=%s]"
        .formatted(
            Arrays.toString(Arrays.copyOf(countsThenOffsets, size)),
            Arrays.toString(Arrays.copyOfRange(countsThenOffsets, size, 2 * size)));
  }

  private long checkedExtent() {
    for (int rank = 0; rank < size; rank++) {
      if (count(rank) < 0 || offset(rank) < 0 || count(rank) + offset(rank) < 0) {
        throw new IllegalArgumentException(
            "Block " + rank + " has the count " + count(rank) + " and the offset " + offset(rank));
      }
    }
    long end = 0;
    int previous = -1;
    for (int rank : filledBlocksByOffset()) {
      if (offset(rank) < end) {
        throw new IllegalArgumentException("Blocks " + previous + " and " + rank + " overlap");
      }
      end = offset(rank) + count(rank);
      previous = rank;
    }
    return end;
  }

  private Iterable<Integer> filledBlocksByOffset() {
    return IntStream.range(0, size)
        .filter(rank -> count(rank) > 0)
        .boxed()
        .sorted(Comparator.comparingLong(this::offset))
        .toList();
  }

  private static long[] widened(int[] values) {
    return Arrays.stream(values).asLongStream().toArray();
  }
}
