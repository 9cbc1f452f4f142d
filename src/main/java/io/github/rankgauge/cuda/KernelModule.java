package io.github.rankgauge.cuda;

import io.github.rankgauge.natives.DirectBuffers;
import java.util.Objects;
import org.bytedeco.cuda.cudart.CUfunc_st;
import org.bytedeco.cuda.cudart.CUmod_st;
import org.bytedeco.cuda.global.cudart;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.javacpp.IntPointer;
import org.bytedeco.javacpp.Pointer;
import org.bytedeco.javacpp.PointerPointer;

/** Kernels that are loaded on one device. */
public final class KernelModule implements AutoCloseable {
  private static final int LOG_BYTES = 4096;

  final Device device;
  final Handle<CUmod_st> handle;

  private final String name;

  KernelModule(Device device, byte[] image, String name) {
    this.device = device;
    this.name = name;
    CUmod_st module = load(device, Image.forDriver(image, name), name);
    handle =
        new Handle<>(
            this, "module", module, () -> device.release(() -> cudart.cuModuleUnload(module)));
  }

  /** The kernel with this symbol, which is its plain name if it is declared {@code extern "C"}. */
  public Kernel kernel(String symbol) {
    Objects.requireNonNull(symbol, "The kernel's name is null");
    CUfunc_st function = new CUfunc_st();
    device.enter();
    int result = handle.use(module -> cudart.cuModuleGetFunction(function, module, symbol));
    Driver.check(result, "find the kernel '" + symbol + "' in " + name + "; is it extern \"C\"?");
    return new Kernel(this, function, symbol);
  }

  /** Waits for the device's work, and unloads the kernels. Closing twice does nothing. */
  @Override
  public void close() {
    handle.close();
  }

  @Override
  public String toString() {
    return name + " on GPU " + device.ordinal();
  }

  private static CUmod_st load(Device device, byte[] image, String name) {
    CUmod_st module = new CUmod_st();
    // With an array for the options, the preset would pass the address of the values' address.
    try (IntPointer options =
            new IntPointer(
                cudart.CU_JIT_ERROR_LOG_BUFFER, cudart.CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES);
        BytePointer bytes = new BytePointer(image);
        BytePointer log = new BytePointer(new byte[LOG_BYTES]);
        PointerPointer<Pointer> values =
            new PointerPointer<>(log, DirectBuffers.pointerTo(LOG_BYTES - 1))) {
      device.enter();
      int result = cudart.cuModuleLoadDataEx(module, bytes, 2, options, values);
      String complaint = log.limit(0).getString().strip();
      Driver.check(result, "load " + name + (complaint.isEmpty() ? "" : ": " + complaint));
    }
    return module;
  }
}
