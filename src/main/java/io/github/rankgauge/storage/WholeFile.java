package io.github.rankgauge.storage;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.UUID;

/** Writes a text file that appears whole or not at all. */
public final class WholeFile {
  /** What goes into a file. */
  @FunctionalInterface
  public interface Contents {
    /** Writes it all. */
    void writeTo(Writer out) throws IOException;
  }

  private WholeFile() {}

  /** Writes to a temporary name, and moves that over the file. */
  public static void write(Path file, Contents contents) throws IOException {
    Path target = Files.isRegularFile(file) ? file.toRealPath() : file;
    if (Files.exists(target) && !Files.isRegularFile(target)) {
      // A move would replace the pipe or the device itself.
      write(target, contents, StandardOpenOption.WRITE);
      return;
    }
    Path temporary = target.resolveSibling("." + UUID.randomUUID());
    try {
      write(temporary, contents, StandardOpenOption.CREATE_NEW);
      Files.move(temporary, target, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(temporary);
    }
  }

  private static void write(Path file, Contents contents, StandardOpenOption how)
      throws IOException {
    try (Writer out = Files.newBufferedWriter(file, how)) {
      contents.writeTo(out);
    }
  }
}
