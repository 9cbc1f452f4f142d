package io.github.rankgauge.mpi;

import io.github.rankgauge.memory.Ints;
import io.github.rankgauge.memory.Memory;
import io.github.rankgauge.memory.internal.Span;
import io.github.rankgauge.mpi.internal.Call;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Where each rank's block lies in a buffer: a count and an offset per rank, in elements. Blocks may
 * be empty, have gaps between them and come in any order, but may not overlap.
 */
public final class Blocks {
  final long[] countsThenOffsets;

  private final int size;
  private final long extent;

  /** The same as ints, where MPI can read them; made on first use. */
  private volatile @Nullable Ints narrow;

  private Blocks(long[] counts, long[] offsets) {
    size = counts.length;
    if (offsets.length != size) {
      throw new IllegalArgumentException(
          size + " counts need as many offsets, not " + offsets.length);
    }
    countsThenOffsets = Arrays.copyOf(counts, 2 * size);
    System.arraycopy(offsets, 0, countsThenOffsets, size, size);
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

  Blocks checkedFor(Call call, Span span, int blocks) {
    if (size != blocks) {
      throw call.refusal(blocks + " ranks need as many blocks, not " + size);
    }
    if (extent > span.size()) {
      throw call.refusal("the buffer " + span + " is too small for blocks up to " + extent);
    }
    return this;
  }

  Blocks inOrder(int[] order) {
    return of(
        Arrays.stream(order).mapToLong(this::count).toArray(),
        Arrays.stream(order).mapToLong(this::offset).toArray());
  }

  boolean isPacked() {
    long end = 0;
    for (int rank = 0; rank < size && (count(rank) == 0 || offset(rank) == end); rank++) {
      end += count(rank);
    }
    return end == extent;
  }

  /** Whether MPI's ints cannot describe these blocks. */
  boolean isLarge() {
    return extent > Integer.MAX_VALUE;
  }

  /**
   * The address of the table that the binding takes, valid until the call's operation has ended.
   */
  long table(Call call) {
    if (isLarge()) {
      throw tooLarge(call);
    }
    Ints table = narrow;
    if (table == null) {
      table = Memory.host().ints(2L * size);
      for (int rank = 0; rank < size; rank++) {
        table.set(rank, (int) count(rank));
        table.set(size + rank, count(rank) == 0 ? 0 : (int) offset(rank));
      }
      narrow = table;
    }
    call.keep(table);
    return Span.of(table).address();
  }

  static IllegalArgumentException tooLarge(Call call) {
    return call.refusal(
        "this call's blocks must end within "
            + Integer.MAX_VALUE
            + " elements. Count in larger ones, through Datatype.contiguous.");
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
