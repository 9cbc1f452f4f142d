package io.github.rankgauge.machine;

import io.github.rankgauge.memory.Buffer;
import io.github.rankgauge.memory.Bytes;

/** The last byte of a message, in any memory, which shows where the message has come from. */
final class SenderTags {
  private SenderTags() {}

  static void set(Bytes message, int mark) {
    if (message.size() > 0) {
      Buffer.of(new byte[] {(byte) mark}).copyTo(message.slice(message.size() - 1, 1));
    }
  }

  /** An empty message matches any tag. */
  static boolean has(Bytes message, int mark) {
    byte[] last = {(byte) mark};
    if (message.size() > 0) {
      message.slice(message.size() - 1, 1).copyTo(Buffer.of(last));
    }
    return last[0] == (byte) mark;
  }
}
