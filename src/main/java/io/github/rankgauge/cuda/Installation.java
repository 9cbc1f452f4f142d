package io.github.rankgauge.cuda;

import io.github.rankgauge.natives.Boot;
import io.github.rankgauge.natives.NativeLibraries;
import java.util.List;

/** What this process has of CUDA. It names no class of the preset, which may be absent. */
record Installation(List<Device> devices, String errorName, String missing) {
  private static final String PRESET = "org.bytedeco:cuda:13.1-9.19-1.5.13";
  private static final String DRIVER = "libcuda.so.1";

  private static final class Once {
    static final Installation FOUND = find();
  }

  static Installation get() {
    return Once.FOUND;
  }

  /** The devices, of which there is at least one. */
  List<Device> require() {
    if (devices.isEmpty()) {
      throw new CudaException(errorName, missing);
    }
    return devices;
  }

  private static Installation find() {
    try {
      Class.forName("org.bytedeco.cuda.global.cudart", false, Installation.class.getClassLoader());
    } catch (ClassNotFoundException absent) {
      return without(
          "the CUDA preset is missing. Depend on "
              + PRESET
              + ", also with your platform's classifier.");
    }
    NativeLibraries.loadCore();
    if (!Boot.openLibrary(DRIVER)) {
      return without("NVIDIA's driver is missing (" + Boot.openError() + ")");
    }
    try {
      return new Installation(Driver.start(), "CUDA_ERROR_NO_DEVICE", "the driver has no device");
    } catch (CudaException failed) {
      String reason =
          String.valueOf(failed.getMessage()).substring(failed.errorName().length() + 2);
      return new Installation(List.of(), failed.errorName(), reason);
    } catch (LinkageError unloadable) {
      return without(
          "the CUDA preset does not load. It needs %s with your platform's classifier, and CUDA 13's libcudart on LD_LIBRARY_PATH (%s)"
              .formatted(PRESET, unloadable.getMessage()));
    }
  }

  private static Installation without(String reason) {
    return new Installation(List.of(), "CUDA_ERROR_NOT_INITIALIZED", reason);
  }
}
