package io.github.rankgauge.run.io;

import io.github.rankgauge.internal.IoErrors;
import io.github.rankgauge.storage.JsonValue;
import io.github.rankgauge.storage.UnreadableFileException;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The files that the nodes of a job have saved while it ran. A normal end leaves none.
 *
 * @param job the job's id
 * @param writtenAt when the first of them was, in nanoseconds of the wall clock
 * @param spawned whether another world has started this one
 */
public record Snapshots(String job, List<Path> files, long writtenAt, boolean spawned) {
  private static final String BEFORE_HELD = ".before";
  private static final Pattern NAME = Pattern.compile("snapshot-(\\p{XDigit}+)-\\d+\\.json");

  /** Those of each job in a folder whose id begins so, the latest job last. */
  public static List<Snapshots> in(Path folder, String idStart) throws UnreadableFileException {
    Map<String, List<Path>> filesOfJob = new TreeMap<>();
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder, "snapshot-*")) {
      for (Path entry : entries) {
        Matcher name = NAME.matcher(String.valueOf(entry.getFileName()));
        if (name.matches() && name.group(1).startsWith(idStart)) {
          filesOfJob.computeIfAbsent(name.group(1), job -> new ArrayList<>()).add(entry);
        }
      }
    } catch (IOException failure) {
      throw new UnreadableFileException(folder, "cannot be read: " + IoErrors.of(failure));
    }
    List<Snapshots> jobs = new ArrayList<>();
    for (Map.Entry<String, List<Path>> job : filesOfJob.entrySet()) {
      List<Path> files = job.getValue();
      Collections.sort(files);
      JsonValue first = SnapshotMerger.FORMAT.read(files.get(0));
      jobs.add(
          new Snapshots(
              job.getKey(), files, RunFile.writtenAt(first), first.get("spawned").truthOr(false)));
    }
    jobs.sort(Comparator.comparingLong(Snapshots::writtenAt));
    return jobs;
  }

  static boolean exist(Path folder, String job) {
    String[] names = folder.toFile().list((any, name) -> name.startsWith("snapshot-" + job + "-"));
    return names != null && names.length > 0;
  }

  /** Reads them all. */
  public SnapshotMerger read() throws UnreadableFileException {
    return read(files, Optional.of(this));
  }

  /** Removes them, with the places that their nodes have left. */
  public void delete() throws IOException {
    for (Path file : files) {
      for (Path own : List.of(withEnding(file, ".places"), withEnding(file, BEFORE_HELD), file)) {
        Files.deleteIfExists(own);
      }
    }
  }

  /** The same, but with each held rank as it was at its last step. */
  SnapshotMerger readBeforeHeld() throws UnreadableFileException {
    return read(
        files.stream()
            .map(
                file ->
                    Files.exists(withEnding(file, BEFORE_HELD))
                        ? withEnding(file, BEFORE_HELD)
                        : file)
            .toList(),
        Optional.empty());
  }

  /** Damaged places cost only the diagnosis, and {@code status} names them. */
  Optional<WatchedJob> watched() {
    try {
      return WatchedJob.in(files.get(0).resolveSibling("."), job + "-").stream().findAny();
    } catch (UnreadableFileException damaged) {
      return Optional.empty();
    }
  }

  private static SnapshotMerger read(List<Path> files, Optional<Snapshots> job)
      throws UnreadableFileException {
    SnapshotMerger merger = new SnapshotMerger(SnapshotMerger.FORMAT.read(files.get(0)), job);
    for (Path file : files.subList(1, files.size())) {
      merger.add(SnapshotMerger.FORMAT.read(file));
    }
    return merger;
  }

  private static Path withEnding(Path snapshot, String ending) {
    return snapshot.resolveSibling(String.valueOf(snapshot.getFileName()).replace(".json", ending));
  }
}
