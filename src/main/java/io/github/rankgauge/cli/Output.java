package io.github.rankgauge.cli;

import io.github.rankgauge.internal.IoErrors;
import io.github.rankgauge.storage.WholeFile;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The options that say in which form a result goes where. */
final class Output {
  private static final Pattern RUN_FILE =
      Pattern.compile("(run(\\.[0-9]+)?|snapshot-\\p{XDigit}+-[0-9]+)\\.json");

  enum Format {
    TEXT,
    JSON,
    CSV,
    TALP,
    TRACE,
    HTML,
    COLLAPSED,
    SPEEDSCOPE,
    PPROF;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  private final List<Format> formats;

  @Spec(Spec.Target.MIXEE)
  private CommandSpec command;

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "One of those named above. Default: as FILE ends, or text.")
  private @Nullable Format format;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FILE",
      description = "Write to this file, not to standard output.")
  private @Nullable Path file;

  /** For a command that has those formats. */
  Output(Format... formats) {
    this.formats = List.of(formats);
  }

  List<Format> formats() {
    return formats;
  }

  Format format() {
    return formatOr(Format.TEXT);
  }

  /** {@code forFile} is for a file whose name does not tell. */
  Format formatOr(Format forFile) {
    if (format != null || file().isEmpty()) {
      return format == null ? Format.TEXT : format;
    }
    if (misnamed().isPresent()) {
      throw CommandException.wrongUsage(misnamed().orElseThrow());
    }
    return namedBy(file().get().toString()).orElse(forFile);
  }

  /** The format that a file's name promises, of any command. */
  static Optional<Format> namedBy(String file) {
    String name =
        file.toLowerCase(Locale.ROOT)
            .replaceAll("\\.txt$", ".text")
            .replaceAll("\\.htm$", ".html")
            .replaceAll("\\.pb\\.gz$", ".pprof");
    return Stream.of(Format.values()).filter(any -> name.endsWith("." + any)).findAny();
  }

  private Optional<String> misnamed() {
    return file()
        .flatMap(path -> namedBy(path.toString()))
        .filter(named -> format == null && !formats.contains(named))
        .map(
            named ->
                "%s is named like %s, which this command does not write. Rename it, or give --format, one of %s"
                    .formatted(file, named, formats));
  }

  /** For a partial result: if the file exists, the result goes to standard output. */
  void spareExistingFile() {
    if (file().filter(Files::exists).isPresent()) {
      Main.tell(
          command.commandLine().getErr(),
          file + " stays as it is, and the partial result is printed");
      file = null;
    }
  }

  /** Refuses to write over an input. */
  void protect(Path input) throws IOException {
    Path target = file().filter(Files::exists).orElse(null);
    if (target != null && Files.exists(input) && Files.isSameFile(target, input)) {
      throw CommandException.wrongUsage("the output " + target + " is an input itself");
    }
  }

  Optional<Path> file() {
    return Optional.ofNullable(file).filter(path -> !path.toString().equals("-"));
  }

  /** Why the file will not be writable, for a command that would find out only after long work. */
  Optional<String> obstacle() {
    return file()
        .filter(
            path ->
                Files.isDirectory(path)
                    || !Files.isWritable(
                        Files.exists(path) ? path : path.toAbsolutePath().resolveSibling(".")))
        .map(path -> "cannot write " + path + ": it is a folder, or not in a writable one")
        .or(this::misnamed);
  }

  void write(WholeFile.Contents contents) {
    if (file().isPresent()) {
      writeFile(WholeFile.inUtf8(contents));
      return;
    }
    PrintWriter out = command.commandLine().getOut();
    try {
      contents.writeTo(out);
    } catch (IOException failure) {
      throw CommandException.failed("cannot write to standard output: " + IoErrors.of(failure));
    }
    if (out.checkError()) {
      throw CommandException.failed("cannot write to standard output");
    }
  }

  void writeBytes(WholeFile.Binary contents) {
    if (file().isPresent()) {
      writeFile(contents);
      return;
    }
    try {
      contents.writeTo(new FileOutputStream(FileDescriptor.out));
    } catch (IOException failure) {
      throw CommandException.failed("cannot write to standard output: " + IoErrors.of(failure));
    }
  }

  private void writeFile(WholeFile.Binary contents) {
    Path file = file().orElseThrow();
    try {
      boolean replaces = Files.isRegularFile(file) && Files.size(file) > 0;
      if (replaces && RUN_FILE.matcher(String.valueOf(file.getFileName())).matches()) {
        throw CommandException.wrongUsage(
            "the output " + file + " would replace the results of a run");
      }
      WholeFile.writeBytes(file, contents);
      if (replaces) {
        Main.tell(command.commandLine().getErr(), "replaced " + file);
      }
    } catch (IOException failure) {
      throw CommandException.wrongUsage("cannot write " + file + ": " + IoErrors.of(failure));
    }
  }
}
