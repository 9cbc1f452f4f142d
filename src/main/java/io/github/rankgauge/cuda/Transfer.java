package io.github.rankgauge.cuda;

import io.github.rankgauge.memory.internal.Span;
import org.bytedeco.cuda.cudart.CUDA_MEMCPY2D_v2;
import org.bytedeco.cuda.cudart.CUstream_st;
import org.bytedeco.cuda.global.cudart;
import org.bytedeco.javacpp.Pointer;

/**
 * Queues the copy of a type's bytes to the same places in another span. A driver call takes
 * microseconds, so stretches of one length at one distance become the rows of a single call.
 */
final class Transfer {
  private final Span source;
  private final Span target;
  private final CUstream_st stream;
  private int result;

  // The stretch that may still grow.
  private long start;
  private long length;

  // The rows that have not been queued.
  private long first;
  private long width;
  private long pitch;
  private long rows;

  Transfer(Span source, Span target, CUstream_st stream) {
    this.source = source;
    this.target = target;
    this.stream = stream;
  }

  /** Runs a step, during which no thread can close either span. */
  static void whileHeld(Span one, Span other, Runnable step) {
    one.hold();
    try {
      other.hold();
      try {
        step.run();
      } finally {
        other.release();
      }
    } finally {
      one.release();
    }
  }

  /** Returns the driver's first failure, or success. */
  int queue(long from, long count) {
    source.type().forEachRun(from * source.type().extent(), count, this::extend);
    endRun();
    queueRows();
    return result;
  }

  private void extend(long offset, long bytes) {
    if (offset != start + length) {
      endRun();
      start = offset;
    }
    length += bytes;
  }

  private void endRun() {
    if (length == 0) {
      return;
    }
    long distance = rows == 1 ? start - first : pitch;
    boolean continues = rows > 0 && length == width && start == first + rows * distance;
    if (continues && distance >= width) {
      pitch = distance;
      rows++;
    } else {
      queueRows();
      first = start;
      width = length;
      rows = 1;
    }
    length = 0;
  }

  private void queueRows() {
    if (rows == 0 || result != cudart.CUDA_SUCCESS) {
      return;
    }
    long to = target.address() + first;
    long from = source.address() + first;
    if (rows > 1) {
      result = queueAtOnce(to, from);
      if (result != cudart.CUDA_ERROR_INVALID_VALUE) {
        return;
      }
    }
    result = cudart.CUDA_SUCCESS;
    for (long row = 0; row < rows && result == cudart.CUDA_SUCCESS; row++) {
      result = cudart.cuMemcpyAsync(to + row * pitch, from + row * pitch, width, stream);
    }
  }

  /**
   * The driver refuses a pitch above CU_DEVICE_ATTRIBUTE_MAX_PITCH, and within a device may refuse
   * any that cuMemAllocPitch has not chosen. Only trying tells.
   */
  private int queueAtOnce(long to, long from) {
    try (CUDA_MEMCPY2D_v2 copy = new CUDA_MEMCPY2D_v2()) {
      Pointer.memset(copy, 0, copy.sizeof());
      copy.srcMemoryType(cudart.CU_MEMORYTYPE_UNIFIED).srcDevice(from).srcPitch(pitch);
      copy.dstMemoryType(cudart.CU_MEMORYTYPE_UNIFIED).dstDevice(to).dstPitch(pitch);
      return cudart.cuMemcpy2DAsync(copy.WidthInBytes(width).Height(rows), stream);
    }
  }
}
