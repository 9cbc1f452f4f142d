package io.github.rankgauge.cli;

import io.github.rankgauge.internal.IoErrors;
import io.github.rankgauge.storage.WholeFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Keeps what {@code bench} has finished, in case it is interrupted. A file is written after every
 * table, since a launcher may kill its ranks; standard output only when the JVM is told to end.
 */
final class FinishedTables implements AutoCloseable {
  private final Output output;
  private final Consumer<String> tell;
  private final @Nullable Path file;
  private WholeFile.@Nullable Contents latest;

  FinishedTables(Output output, Consumer<String> tell) {
    this.output = output;
    this.tell = tell;
    // An earlier model stays until the new one is whole.
    file =
        output
            .file()
            .filter(path -> Files.isRegularFile(path) || !Files.exists(path))
            .map(path -> Files.exists(path) ? Path.of(path + ".partial") : path)
            .orElse(null);
    Runtime.getRuntime().addShutdownHook(new Thread(this::handOver, "rankgauge-bench-exit"));
  }

  synchronized void keep(WholeFile.Contents tables) {
    try {
      if (file != null) {
        WholeFile.write(file, tables);
      }
      latest = tables;
    } catch (IOException failure) {
      tell.accept("cannot keep the tables so far in " + file + ": " + IoErrors.of(failure));
    }
  }

  /** For a command that has come to its end, and will write the result itself. */
  @Override
  public synchronized void close() {
    if (file != null && latest != null) {
      file.toFile().delete();
    }
    latest = null;
  }

  private synchronized void handOver() {
    WholeFile.Contents tables = latest;
    if (tables != null && file == null) {
      output.write(tables);
    }
    if (tables != null) {
      tell.accept(
          "interrupted; the finished tables are " + (file == null ? "above" : "in " + file));
    }
  }
}
