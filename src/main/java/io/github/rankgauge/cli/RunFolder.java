package io.github.rankgauge.cli;

import io.github.rankgauge.internal.Causes;
import io.github.rankgauge.monitor.internal.RunFile;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The folder that a job's probe writes into, and what it tells of the job afterwards. */
final class RunFolder implements AutoCloseable {
  /** The probe keeps this file from the start of MPI until it has written the run. */
  private static final String START_MARKER = "started";

  private static final DateTimeFormatter NAME =
      DateTimeFormatter.ofPattern("'rankgauge-'uuuuMMdd-HHmmss", Locale.ROOT);

  private final Path path;
  private final boolean made;
  private final Optional<Object> earlierRun;

  private RunFolder(Path path, boolean made) throws IOException {
    this.path = path;
    this.made = made;
    Path run = RunFile.locate(path);
    if (Files.exists(run) && !Files.isRegularFile(run)) {
      throw new IOException(run.getFileName() + " in it is not a regular file");
    }
    if (Files.isRegularFile(marker()) && Files.size(marker()) == 0) {
      Files.delete(marker());
    }
    // Trying tells more than permissions do, as on a read-only mount. The marker's name must be
    // free.
    Files.delete(Files.createFile(marker()));
    earlierRun = runIdentity();
  }

  /** Makes the folder, by default a new one, and checks that it can be written. */
  static RunFolder prepare(@Nullable Path wanted) {
    try {
      if (wanted == null) {
        return new RunFolder(newFolder(), true);
      }
      boolean missing = !Files.isDirectory(wanted);
      if (missing) {
        Files.createDirectories(wanted);
      }
      return new RunFolder(wanted, missing);
    } catch (IOException failure) {
      throw CommandException.wrongUsage(
          "cannot write to "
              + (wanted == null ? "this folder (choose one with -o)" : wanted)
              + ": "
              + Causes.of(failure));
    }
  }

  Path path() {
    return path;
  }

  boolean hasNewRun() {
    return runIdentity().isPresent() && !runIdentity().equals(earlierRun);
  }

  boolean hasUnfinishedJob() {
    return Files.exists(marker());
  }

  /** Removes the marker, and the folder if it was made for nothing. */
  @Override
  public void close() {
    marker().toFile().delete();
    if (made) {
      path.toFile().delete();
    }
  }

  private Path marker() {
    return path.resolve(START_MARKER);
  }

  // The probe renames an earlier run and never rewrites it, so a new one is a different file.
  private Optional<Object> runIdentity() {
    try {
      return Optional.ofNullable(
          Files.readAttributes(RunFile.locate(path), BasicFileAttributes.class).fileKey());
    } catch (IOException absent) {
      return Optional.empty();
    }
  }

  private static Path newFolder() throws IOException {
    String name = NAME.format(LocalDateTime.now(ZoneId.systemDefault()));
    for (int number = 1; ; number++) {
      try {
        return Files.createDirectory(Path.of(number == 1 ? name : name + "-" + number));
      } catch (FileAlreadyExistsException taken) {
        // Another run began in the same second.
      }
    }
  }
}
