package io.github.rankgauge.launch;

import io.github.rankgauge.run.Run;
import io.github.rankgauge.run.io.RunFile;
import io.github.rankgauge.run.io.Snapshots;
import io.github.rankgauge.storage.UnreadableFileException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What the jobs of one {@code rankgauge run} have left in its folder, which others may share.
 *
 * @param id how the id of each of those jobs begins
 */
public record LaunchedJobs(Path folder, String id) {
  private static final Comparator<String> LATEST_FIRST =
      Comparator.comparing(String::length).thenComparing(Comparator.naturalOrder()).reversed();

  /** The latest job's last. */
  List<Snapshots> snapshots() throws UnreadableFileException {
    return Snapshots.in(folder, id);
  }

  /** The jobs that have begun to start MPI, and whose ranks have not written a run. */
  List<String> unfinishedJobs() {
    return names()
        .filter(name -> name.matches("\\.job-" + id + "\\p{XDigit}+"))
        .map(name -> name.substring(".job-".length()))
        .toList();
  }

  /** Among {@code STEM.json} and the earlier ones, which have numbers. */
  public Optional<Map.Entry<Path, Run>> latestRun(String stem) {
    // Listed only after STEM.json was tried: another job may give it a number meanwhile.
    return ownRun(stem + ".json")
        .or(
            () ->
                names()
                    .filter(name -> name.matches(stem + "\\.[0-9]+\\.json"))
                    .sorted(LATEST_FIRST)
                    .flatMap(name -> ownRun(name).stream())
                    .findFirst());
  }

  private Stream<String> names() {
    return Arrays.stream(Objects.requireNonNullElse(folder.toFile().list(), new String[0]));
  }

  private Optional<Map.Entry<Path, Run>> ownRun(String name) {
    Path file = folder.resolve(name);
    try {
      return (Files.isRegularFile(file) ? Optional.of(RunFile.read(file)) : Optional.<Run>empty())
          .filter(run -> run.origin().job().startsWith(id))
          .map(run -> Map.entry(file, run));
    } catch (UnreadableFileException anothersFile) {
      return Optional.empty();
    }
  }
}
