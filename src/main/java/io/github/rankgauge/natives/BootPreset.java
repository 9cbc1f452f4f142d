package io.github.rankgauge.natives;

import org.bytedeco.javacpp.annotation.Platform;
import org.bytedeco.javacpp.annotation.Properties;

/** Has JavaCPP generate the class {@code Boot}. */
@Properties(value = @Platform(include = "jni/boot.h"), global = "io.github.rankgauge.natives.Boot")
public class BootPreset extends WordPreset {
  /** JavaCPP's parser makes one. */
  public BootPreset() {}
}
