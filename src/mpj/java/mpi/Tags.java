package mpi;

import io.github.rankgauge.mpi.Mpi;

/**
 * MPJ Express takes negative tags, and MPI does not. The first of them travel in a band of large
 * ones.
 */
final class Tags {
  private static final int NEGATIVE = 1024;

  private Tags() {}

  static int toBinding(int tag) {
    int band = endOfBand();
    if (tag < -NEGATIVE || (tag < band && tag >= band - NEGATIVE)) {
      throw new MPIException(
          "A tag is at least %d, and not in %d..%d"
              .formatted(-NEGATIVE, band - NEGATIVE, band - 1));
    }
    return tag < 0 ? band + tag : tag;
  }

  static int orAny(int tag) {
    return tag == MPI.ANY_TAG ? io.github.rankgauge.mpi.Comm.ANY_TAG : toBinding(tag);
  }

  static int fromBinding(int tag) {
    if (tag < 0) {
      return MPI.ANY_TAG;
    }
    int band = endOfBand();
    return tag < band && tag >= band - NEGATIVE ? tag - band : tag;
  }

  /** Away from the round numbers that programs choose. */
  private static int endOfBand() {
    return Mpi.current().largestTag() / 7 * 6;
  }
}
