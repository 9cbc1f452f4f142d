package io.github.rankgauge.machine;

import io.github.rankgauge.natives.Kernels;
import java.util.Arrays;
import java.util.Locale;

/** STREAM's kernels. */
enum StreamKernel {
  COPY(Kernels.COPY, 2),
  SCALE(Kernels.SCALE, 2),
  ADD(Kernels.ADD, 3),
  TRIAD(Kernels.TRIAD, 3);

  final int id;
  final int arrays;

  StreamKernel(int id, int arrays) {
    this.id = id;
    this.arrays = arrays;
  }

  /** The transfers of a table whose file does not give them. */
  static int transfersOf(String table) {
    return Arrays.stream(values())
        .filter(kernel -> table.endsWith(kernel.table()))
        .mapToInt(kernel -> kernel.arrays)
        .findAny()
        .orElse(1);
  }

  String table() {
    return "stream." + symbol();
  }

  String symbol() {
    return name().toLowerCase(Locale.ROOT);
  }

  static long elementsOf(long bytes) {
    return (bytes + Double.BYTES - 1) / Double.BYTES;
  }
}
