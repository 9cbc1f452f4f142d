package io.github.rankgauge.storage;

import java.io.IOException;
import java.nio.file.Path;

/** A file is missing, foreign or damaged. The message is one line that names it and the cause. */
public final class UnreadableFileException extends IOException {
  private static final long serialVersionUID = 1;

  /** {@code problem} continues a sentence that begins with the file's name. */
  public UnreadableFileException(Path file, String problem) {
    super(file + " " + problem);
  }
}
