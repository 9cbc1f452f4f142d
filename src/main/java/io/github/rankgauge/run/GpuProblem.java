package io.github.rankgauge.run;

import io.github.rankgauge.internal.Units;
import java.util.List;

/**
 * Why a rank that has started CUDA has no GPU times. The numbers are those of recorder/records.h.
 */
public final class GpuProblem {
  private static final List<String> REASONS =
      List.of(
          "libcupti was not found. Load the CUDA toolkit's module, or set RANKGAUGE_CUPTI to the library's path.",
          "another tool has CUPTI or CUDA_INJECTION64_PATH, and there can be only one. Run without it.",
          "this version of CUPTI is not one of CUDA 11 to 13. Set RANKGAUGE_CUPTI to the path of one that is.",
          "CUPTI or the driver refused to trace. Set RANKGAUGE_CUPTI to a libcupti that fits the driver.",
          "Rankgauge was built without CUPTI's headers. Build it where the CUDA toolkit is.",
          "CUDA started unnoticed. Have the launcher pass CUDA_INJECTION64_PATH on, or put libcuda.so.1 on the library path.",
          "records of kernels or copies were lost, for lack of memory or because CUPTI did not answer.");

  private GpuProblem() {}

  /** The sentences for a rank's {@code gpuProblem}. */
  public static String explain(long unseenRanks, long problem) {
    boolean known = problem >= 1 && problem <= REASONS.size();
    return "The GPU factors are n/a, since CUDA was not measured on %s%s"
        .formatted(
            Units.count(unseenRanks, "rank"), known ? ": " + REASONS.get((int) problem - 1) : ".");
  }
}
