package io.github.rankgauge.mpi;

import java.util.Arrays;
import java.util.stream.IntStream;

/** The arithmetic of a Cartesian topology. As in MPI, the last coordinate runs fastest. */
final class Grid {
  final int[] dimensions;
  final boolean[] periodic;

  Grid(int[] dimensions, boolean[] periodic) {
    this.dimensions = dimensions;
    this.periodic = periodic;
  }

  int[] coordinatesOf(int rank) {
    int[] coordinates = new int[dimensions.length];
    int rest = rank;
    for (int axis = dimensions.length - 1; axis >= 0; axis--) {
      coordinates[axis] = rest % dimensions[axis];
      rest /= dimensions[axis];
    }
    return coordinates;
  }

  int rankAt(int... coordinates) {
    int rank = 0;
    for (int axis = 0; axis < dimensions.length; axis++) {
      int within = Math.floorMod(coordinates[axis], dimensions[axis]);
      if (within != coordinates[axis] && !periodic[axis]) {
        return Comm.NO_RANK;
      }
      rank = rank * dimensions[axis] + within;
    }
    return rank;
  }

  int neighbor(int rank, int axis, int steps) {
    int[] coordinates = coordinatesOf(rank);
    coordinates[axis] += periodic[axis] ? steps % dimensions[axis] : steps;
    return rankAt(coordinates);
  }

  /** Axis by axis, the lower neighbour and then the upper. */
  int[] neighborsOf(int rank) {
    return IntStream.range(0, 2 * dimensions.length)
        .map(i -> neighbor(rank, i / 2, i % 2 == 0 ? -1 : 1))
        .toArray();
  }

  boolean hasTwinNeighbors() {
    return IntStream.range(0, dimensions.length)
        .anyMatch(axis -> periodic[axis] && dimensions[axis] <= 2);
  }

  Grid part(int[] axes) {
    boolean[] wraps = new boolean[axes.length];
    for (int i = 0; i < axes.length; i++) {
      wraps[i] = periodic[axes[i]];
    }
    return new Grid(Arrays.stream(axes).map(axis -> dimensions[axis]).toArray(), wraps);
  }

  static int[] flags(boolean[] truths) {
    return IntStream.range(0, truths.length).map(i -> truths[i] ? 1 : 0).toArray();
  }
}
