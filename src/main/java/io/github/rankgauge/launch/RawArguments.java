package io.github.rankgauge.launch;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * The command line as the shell gave it. The JVM decodes arguments by the locale, and in a batch
 * job's plain C locale that loses every byte beyond ASCII.
 */
final class RawArguments {
  private RawArguments() {}

  /**
   * Some words, and then this process's last arguments, which Java saw as {@code decoded}. Each is
   * ended by a zero byte.
   */
  static byte[] after(List<String> words, List<String> decoded) throws IOException {
    String joined = String.join("\0", decoded) + "\0";
    if (!StandardCharsets.US_ASCII.newEncoder().canEncode(joined)) {
      String line = Files.readString(Path.of("/proc/self/cmdline"), StandardCharsets.ISO_8859_1);
      int end = line.length() - 1;
      for (int i = 0; i < decoded.size(); i++) {
        end = line.lastIndexOf('\0', end - 1);
      }
      joined = line.substring(end + 1);
    }
    ByteArrayOutputStream all = new ByteArrayOutputStream();
    all.writeBytes((String.join("\0", words) + "\0").getBytes(Charset.defaultCharset()));
    all.writeBytes(joined.getBytes(StandardCharsets.ISO_8859_1));
    return all.toByteArray();
  }
}
