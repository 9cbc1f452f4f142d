package io.github.rankgauge.monitor.internal;

import io.github.rankgauge.internal.Causes;
import io.github.rankgauge.storage.UnreadableFileException;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The files that the nodes of a job have saved while it ran. A normal end leaves none.
 *
 * @param job the job's id
 */
public record Snapshots(String job, List<Path> files) {
  private static final Pattern NAME = Pattern.compile("snapshot-(\\p{XDigit}+)-\\d+\\.json");

  /** Those of each job in a folder, the latest job last. */
  public static List<Snapshots> in(Path folder) throws UnreadableFileException {
    Map<String, List<Path>> jobs = new TreeMap<>();
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder, "snapshot-*")) {
      for (Path entry : entries) {
        Matcher name = NAME.matcher(String.valueOf(entry.getFileName()));
        if (name.matches()) {
          jobs.computeIfAbsent(name.group(1), job -> new ArrayList<>()).add(entry);
        }
      }
    } catch (IOException failure) {
      throw new UnreadableFileException(folder, "cannot be read: " + Causes.of(failure));
    }
    return jobs.entrySet().stream()
        .map(job -> new Snapshots(job.getKey(), job.getValue().stream().sorted().toList()))
        .sorted(Comparator.comparingLong(Snapshots::lastSaved))
        .toList();
  }

  /** Whether they are later than a file, or it is missing. */
  public boolean areLaterThan(Path file) {
    return lastSaved() > file.toFile().lastModified();
  }

  /** Reads them all. */
  public Remains read() throws UnreadableFileException {
    return Remains.of(files);
  }

  private long lastSaved() {
    return files.stream().mapToLong(file -> file.toFile().lastModified()).max().orElse(0);
  }
}
