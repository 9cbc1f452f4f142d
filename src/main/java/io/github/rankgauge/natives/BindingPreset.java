package io.github.rankgauge.natives;

import org.bytedeco.javacpp.annotation.Platform;
import org.bytedeco.javacpp.annotation.Properties;

/** Has JavaCPP generate the class {@code Binding}. */
@Properties(
    value = @Platform(include = "mpi/binding.h"),
    global = "io.github.rankgauge.natives.Binding")
public class BindingPreset extends WordPreset {
  /** JavaCPP's parser makes one. */
  public BindingPreset() {}
}
