package io.github.rankgauge.machine;

import java.util.stream.LongStream;

/**
 * One rank's part of a matrix of doubles in compressed rows.
 *
 * @param columns the elements of x that it reads, those from other ranks too
 * @param indexBytes the size of a row pointer and of a column index
 * @param haloBytes the size of each message that brings x from another rank; 0 if there is none
 */
public record SparseMatrix(long rows, long columns, long nonzeros, int indexBytes, long haloBytes) {
  private static final long MOST = 1L << 56;

  /** Refuses negative sizes. */
  public SparseMatrix {
    if (LongStream.of(rows, columns, nonzeros, haloBytes).anyMatch(n -> n < 0 || n > MOST)) {
      throw new IllegalArgumentException(
          "A matrix cannot have %s rows, %s columns, %s nonzeros and a halo of %s bytes"
              .formatted(rows, columns, nonzeros, haloBytes));
    }
    if (indexBytes < 1 || indexBytes > Long.BYTES) {
      throw new IllegalArgumentException("An index has 1 to 8 bytes, not " + indexBytes);
    }
  }

  /** With {@code int} indices, and no halo. */
  public SparseMatrix(long rows, long columns, long nonzeros) {
    this(rows, columns, nonzeros, Integer.BYTES, 0);
  }

  /** The same, with messages of this size from its neighbours. */
  public SparseMatrix withHalo(long bytes) {
    return new SparseMatrix(rows, columns, nonzeros, indexBytes, bytes);
  }

  /** The bytes that one product moves within the rank. */
  public long bytes() {
    return arrays().sum();
  }

  /** The sizes of the row pointers, the column indices, the values, x and y. */
  LongStream arrays() {
    return LongStream.of(
        (rows + 1) * indexBytes,
        nonzeros * indexBytes,
        nonzeros * Double.BYTES,
        columns * Double.BYTES,
        rows * Double.BYTES);
  }
}
