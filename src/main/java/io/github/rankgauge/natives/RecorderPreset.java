package io.github.rankgauge.natives;

import org.bytedeco.javacpp.annotation.Platform;
import org.bytedeco.javacpp.annotation.Properties;

/** Has JavaCPP generate the class {@code Recorder}. */
@Properties(
    value = @Platform(include = {"recorder/control.h", "gpu/tracing_control.h", "jni/recording.h"}),
    global = "io.github.rankgauge.natives.Recorder")
public class RecorderPreset extends WordPreset {
  /** JavaCPP's parser makes one. */
  public RecorderPreset() {}
}
