package io.github.rankgauge.storage;

import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.ThreadLocalRandom;

/** Writes a file that appears whole or not at all. */
public final class WholeFile {
  /** What goes into a file. */
  @FunctionalInterface
  public interface Contents {
    /** Writes it all. */
    void writeTo(Writer out) throws IOException;
  }

  /** What goes into a file that is not text. */
  @FunctionalInterface
  public interface Binary {
    /** Writes it all. */
    void writeTo(OutputStream out) throws IOException;
  }

  private WholeFile() {}

  /** The bytes of some text. */
  public static Binary inUtf8(Contents contents) {
    return bytes -> {
      Writer out = new BufferedWriter(new OutputStreamWriter(bytes, StandardCharsets.UTF_8));
      contents.writeTo(out);
      out.flush();
    };
  }

  /** As {@link #writeBytes}, in UTF-8. */
  public static void write(Path file, Contents contents) throws IOException {
    writeBytes(file, inUtf8(contents));
  }

  /** Writes to a temporary name, and moves that over the file. */
  public static void writeBytes(Path file, Binary contents) throws IOException {
    Path target = Files.isRegularFile(file) ? file.toRealPath() : file;
    if (Files.exists(target) && !Files.isRegularFile(target)) {
      // A move would replace the pipe or the device itself.
      write(target, contents, StandardOpenOption.WRITE);
      return;
    }
    // Not a UUID, whose source of randomness takes a twentieth of a report's time to start.
    Path temporary =
        target.resolveSibling(
            "."
                + ProcessHandle.current().pid()
                + "-"
                + Long.toHexString(ThreadLocalRandom.current().nextLong()));
    try {
      write(temporary, contents, StandardOpenOption.CREATE_NEW);
      Files.move(temporary, target, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(temporary);
    }
  }

  private static void write(Path file, Binary contents, StandardOpenOption how) throws IOException {
    try (OutputStream out = Files.newOutputStream(file, how)) {
      contents.writeTo(out);
    }
  }
}
