package io.github.rankgauge.natives;

import org.bytedeco.javacpp.tools.Info;
import org.bytedeco.javacpp.tools.InfoMap;
import org.bytedeco.javacpp.tools.InfoMapper;

/** Maps our headers' types to primitives, arrays and strings, so that no call needs a Pointer. */
public class WordPreset implements InfoMapper {
  /** JavaCPP's parser makes one. */
  public WordPreset() {}

  @Override
  public void map(InfoMap infoMap) {
    infoMap
        .put(new Info("int64_t").cast().valueTypes("long").pointerTypes("long[]"))
        .put(new Info("int").valueTypes("int").pointerTypes("int[]"))
        .put(new Info("signed char").valueTypes("byte").pointerTypes("byte[]"))
        .put(new Info("const char").valueTypes("byte").pointerTypes("String"));
  }
}
