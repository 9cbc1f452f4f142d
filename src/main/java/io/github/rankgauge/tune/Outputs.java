package io.github.rankgauge.tune;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.github.rankgauge.internal.IoErrors;
import io.github.rankgauge.natives.Boot;
import io.github.rankgauge.storage.FileFormat;
import io.github.rankgauge.storage.WholeFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The tuner's files. Nothing that exists is ever overwritten, but its own checkpoint. */
final class Outputs {
  private static final FileFormat CHECKPOINT = new FileFormat("rankgauge-tuning", 1);
  private static final ObjectMapper RECORDS = new ObjectMapper();

  final Path xml;
  final Optional<Path> rules;

  private final Path checkpoint;
  private final Consumer<String> tell;

  /** {@code request} is the signature that a later run must match to resume. */
  record Saved(String format, int formatVersion, String request, List<Result> results) {}

  /** Throws {@link IllegalArgumentException} for a file that will not be writable. */
  Outputs(Options options, Optional<Path> rules, Consumer<String> tell) {
    Options.Value output =
        options.get("output_file").orElse(new Options.Value("pami_tune_results.xml", "-o"));
    try {
      xml = Path.of(output.text());
    } catch (InvalidPathException wrong) {
      throw output.wrong(String.valueOf(wrong.getMessage()));
    }
    this.rules = rules;
    this.tell = tell;
    checkpoint = Path.of(xml + ".partial");
    check(xml, output.place());
    check(checkpoint, output.place());
    rules.ifPresent(file -> check(file, "--rules"));
    List<Path> all =
        Stream.concat(Stream.of(xml, checkpoint), rules.stream())
            .map(file -> file.toAbsolutePath().normalize())
            .toList();
    if (Set.copyOf(all).size() < all.size()) {
      throw new IllegalArgumentException(
          "--rules cannot be the same file as " + xml + " or " + checkpoint);
    }
  }

  /** What an interrupted run of the same request has measured. */
  List<Result> resume(String request, List<MeasurementSeries> series) throws IOException {
    if (!Files.exists(checkpoint)) {
      return List.of();
    }
    String reason = "is of other settings or another machine";
    try {
      CHECKPOINT.read(checkpoint);
      Saved saved = RECORDS.readValue(checkpoint.toFile(), Saved.class);
      if (request.equals(saved.request()) && fits(saved.results(), series)) {
        return saved.results();
      }
    } catch (IOException damaged) {
      reason = "is damaged";
    }
    tell.accept(checkpoint + " " + reason + ", so this run starts afresh");
    renameEarlier(checkpoint);
    return List.of();
  }

  void save(String request, List<Result> results) throws IOException {
    Saved saved = new Saved(CHECKPOINT.name(), CHECKPOINT.version(), request, results);
    WholeFile.write(checkpoint, out -> out.write(RECORDS.writeValueAsString(saved)));
  }

  void finish(WholeFile.Contents ofXml, WholeFile.Contents ofRules) throws IOException {
    renameEarlier(xml);
    WholeFile.write(xml, ofXml);
    if (rules.isPresent()) {
      renameEarlier(rules.get());
      WholeFile.write(rules.get(), ofRules);
    }
    Files.deleteIfExists(checkpoint);
  }

  private static boolean fits(@Nullable List<Result> results, List<MeasurementSeries> series) {
    return results != null
        && results.size() <= series.size()
        && IntStream.range(0, results.size())
            .allMatch(
                i ->
                    series.get(i).equals(results.get(i).series())
                        && results.get(i).points().size() == series.get(i).sizes().size());
  }

  private static void renameEarlier(Path file) throws IOException {
    int error = Boot.renameEarlier(file.toString());
    if (error != 0) {
      throw new IOException("cannot rename " + file + ": " + Boot.errorText(error));
    }
  }

  private static void check(Path file, String place) {
    if (Files.exists(file) && !Files.isRegularFile(file)) {
      throw new IllegalArgumentException(place + ": '" + file + "' is not a regular file");
    }
    // Trying tells more than permissions do, as on a read-only mount or with a long name.
    try {
      Files.delete(
          Files.createFile(Path.of(file + "." + UUID.randomUUID().toString().substring(0, 8))));
    } catch (IOException failure) {
      throw new IllegalArgumentException(
          place + ": cannot write " + file + ": " + IoErrors.of(failure), failure);
    }
  }
}
