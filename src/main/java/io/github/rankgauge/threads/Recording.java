package io.github.rankgauge.threads;

import io.github.rankgauge.natives.DirectBuffers;
import io.github.rankgauge.natives.Recorder;
import java.nio.ByteBuffer;

/** Whether measurement is on, for less than a native call costs. The recorder must be loaded. */
final class Recording {
  private static final ByteBuffer FLAG = DirectBuffers.at(Recorder.addressOfMeasuring(), 1);

  private Recording() {}

  static boolean isOn() {
    return FLAG.get(0) != 0;
  }
}
