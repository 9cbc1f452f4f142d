package io.github.rankgauge.natives;

import org.bytedeco.javacpp.annotation.Platform;
import org.bytedeco.javacpp.annotation.Properties;

/** Has JavaCPP generate the class {@code Binding}. */
@Properties(
    value =
        @Platform(
            include = {
              "abi/predefined.h",
              "collectives/algorithms.h",
              "jni/binding.h",
              "bench/mpi_loops.h"
            }),
    global = "io.github.rankgauge.natives.Binding")
public class BindingPreset extends WordPreset {
  /** JavaCPP's parser makes one. */
  public BindingPreset() {}
}
