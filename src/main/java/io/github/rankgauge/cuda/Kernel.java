package io.github.rankgauge.cuda;

import io.github.rankgauge.cuda.internal.FunctionHolder;
import java.util.ArrayList;
import java.util.List;
import org.bytedeco.cuda.cudart.CUfunc_st;
import org.bytedeco.cuda.global.cudart;
import org.bytedeco.javacpp.Pointer;
import org.bytedeco.javacpp.PointerPointer;
import org.bytedeco.javacpp.SizeTPointer;

/** A {@code __global__} function of a module. */
@SuppressWarnings("exports")
public final class Kernel extends FunctionHolder {
  private final KernelModule module;
  private final CUfunc_st function;
  private final String name;
  private final Arguments arguments;

  /** The dynamic shared memory that the function is known to be allowed. */
  private int allowedSharing;

  Kernel(KernelModule module, CUfunc_st function, String name) {
    super(function.address());
    this.module = module;
    this.function = function;
    this.name = name;
    arguments = new Arguments(name, parameterSizes());
  }

  /** Queues so many blocks of so many threads on the default stream; see the other form. */
  public void launch(int blocks, int threads, Object... values) {
    launch(Launch.of(blocks, threads), values);
  }

  /**
   * Queues the kernel, and returns at once. A fault within it throws in a later call that waits.
   *
   * @param values for a pointer, a buffer in device or pinned memory; for a struct, a record; and
   *     otherwise a primitive of the parameter's size
   */
  public synchronized void launch(Launch how, Object... values) {
    DeviceStream stream = how.stream().orElse(module.device.defaultStream());
    if (stream.device() != module.device) {
      throw new IllegalArgumentException("The kernel " + this + " cannot run on the " + stream);
    }
    allowSharing(how.sharedBytes());
    int result;
    try {
      PointerPointer<Pointer> table = arguments.store(values);
      result =
          stream.use(
              queue ->
                  module.handle.use(
                      loaded ->
                          cudart.cuLaunchKernel(
                              function,
                              how.gridX(),
                              how.gridY(),
                              how.gridZ(),
                              how.blockX(),
                              how.blockY(),
                              how.blockZ(),
                              how.sharedBytes(),
                              queue,
                              table,
                              null)));
    } finally {
      // Once it is queued, freeing a buffer waits for it.
      arguments.release();
    }
    if (result != cudart.CUDA_SUCCESS) {
      throw Driver.failure(
          result,
          "launch %s in %sx%sx%s blocks of %sx%sx%s threads"
              .formatted(
                  name,
                  how.gridX(),
                  how.gridY(),
                  how.gridZ(),
                  how.blockX(),
                  how.blockY(),
                  how.blockZ()));
    }
  }

  @Override
  public String toString() {
    return name + " on GPU " + module.device.ordinal();
  }

  private void allowSharing(int bytes) {
    if (bytes > allowedSharing) {
      module.device.enter();
      Driver.check(
          module.handle.use(loaded -> raiseSharingLimit(bytes)),
          "give " + name + " " + bytes + " bytes of shared memory");
      allowedSharing = bytes;
    }
  }

  /**
   * The limit starts at a block's usual share less the kernel's static part. It is never lowered,
   * since another Kernel may stand for the same function.
   */
  private int raiseSharingLimit(int bytes) {
    int which = cudart.CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES;
    int[] limit = new int[1];
    synchronized (Kernel.class) {
      int result = cudart.cuFuncGetAttribute(limit, which, function);
      return result == cudart.CUDA_SUCCESS && bytes > limit[0]
          ? cudart.cuFuncSetAttribute(function, which, bytes)
          : result;
    }
  }

  private int[] parameterSizes() {
    List<Integer> sizes = new ArrayList<>();
    try (SizeTPointer offset = new SizeTPointer(1);
        SizeTPointer size = new SizeTPointer(1)) {
      while (true) {
        int result =
            module.handle.use(
                loaded -> cudart.cuFuncGetParamInfo(function, sizes.size(), offset, size));
        // There is no call for their number: an index past the last is a wrong argument.
        if (result == cudart.CUDA_ERROR_INVALID_VALUE) {
          break;
        }
        Driver.check(result, "read the parameters of " + name);
        sizes.add((int) size.get());
      }
    }
    return sizes.stream().mapToInt(size -> size).toArray();
  }
}
