package io.github.rankgauge.cuda;

import java.util.List;
import java.util.stream.IntStream;
import org.bytedeco.cuda.global.cudart;
import org.bytedeco.javacpp.BytePointer;

/** Starts the driver, and turns its results into exceptions. */
final class Driver {
  /** The preset calls cuEventElapsedTime_v2, whose absence before CUDA 12.8 would end the JVM. */
  private static final int OLDEST = 12080;

  private Driver() {}

  static List<Device> start() {
    int[] value = new int[1];
    check(cudart.cuDriverGetVersion(value), "read the driver's version");
    if (value[0] < OLDEST) {
      throw new CudaException(
          "CUDA_ERROR_CALL_REQUIRES_NEWER_DRIVER",
          "the driver is for CUDA "
              + value[0] / 1000
              + "."
              + value[0] % 1000 / 10
              + ", and 12.8 is needed");
    }
    check(cudart.cuInit(0), "find a device");
    check(cudart.cuDeviceGetCount(value), "count the devices");
    return IntStream.range(0, value[0]).mapToObj(Device::new).toList();
  }

  static void check(int result, String attempt) {
    if (result != cudart.CUDA_SUCCESS) {
      throw failure(result, attempt);
    }
  }

  /** For a query, to which "not ready" is an answer. */
  static boolean isReady(int result, String attempt) {
    check(result == cudart.CUDA_ERROR_NOT_READY ? cudart.CUDA_SUCCESS : result, attempt);
    return result == cudart.CUDA_SUCCESS;
  }

  static CudaException failure(int result, String attempt) {
    BytePointer name = new BytePointer();
    BytePointer text = new BytePointer();
    if (cudart.cuGetErrorName(result, name) != 0 || cudart.cuGetErrorString(result, text) != 0) {
      return new CudaException("CUDA error " + result, "cannot " + attempt);
    }
    return new CudaException(name.getString(), "cannot " + attempt + " (" + text.getString() + ")");
  }
}
