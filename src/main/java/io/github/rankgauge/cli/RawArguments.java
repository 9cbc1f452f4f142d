package io.github.rankgauge.cli;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * The job's command as the shell gave it. The JVM decodes arguments by the locale, and in a batch
 * job's plain C locale that loses every byte beyond ASCII.
 */
final class RawArguments {
  private RawArguments() {}

  /**
   * This process's last arguments, which Java saw as {@code decoded}, each ended by a zero byte.
   */
  static byte[] of(List<String> decoded) throws IOException {
    String joined = String.join("\0", decoded) + "\0";
    if (!StandardCharsets.US_ASCII.newEncoder().canEncode(joined)) {
      String all = Files.readString(Path.of("/proc/self/cmdline"), StandardCharsets.ISO_8859_1);
      int end = all.length() - 1;
      for (int i = 0; i < decoded.size(); i++) {
        end = all.lastIndexOf('\0', end - 1);
      }
      joined = all.substring(end + 1);
    }
    return joined.getBytes(StandardCharsets.ISO_8859_1);
  }
}
