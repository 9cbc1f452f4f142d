package io.github.rankgauge.natives;

import org.bytedeco.javacpp.annotation.Platform;
import org.bytedeco.javacpp.annotation.Properties;

/** Has JavaCPP generate the class {@code Kernels}. */
@Properties(
    value = @Platform(include = "kernels/kernels.h"),
    global = "io.github.rankgauge.natives.Kernels")
public class KernelsPreset extends WordPreset {
  /** JavaCPP's parser makes one. */
  public KernelsPreset() {}
}
