package io.github.rankgauge.run.io;

import io.github.rankgauge.environment.EnvironmentJson;
import io.github.rankgauge.run.Ending;
import io.github.rankgauge.run.Run;
import io.github.rankgauge.storage.FileFormat;
import io.github.rankgauge.storage.JsonFile;
import io.github.rankgauge.storage.JsonValue;
import io.github.rankgauge.storage.UnreadableFileException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/** Reads run files, which run/run_part.cpp writes; see docs/files.md. */
public final class RunFile {
  /** The format of a run. */
  public static final FileFormat FORMAT = new FileFormat("rankgauge-run", 1);

  private RunFile() {}

  /** The file that a path means: itself, or the run file in that folder. */
  public static Path locate(Path path) {
    return Files.isDirectory(path) ? path.resolve("run.json") : path;
  }

  /**
   * Reads a run of Rankgauge or of TALP, or one snapshot. A folder means its run file, or the
   * snapshots of a job that came later.
   */
  public static Run read(Path path) throws UnreadableFileException {
    Path file = locate(path);
    Optional<Snapshots> later =
        supersededBy(file, Files.isDirectory(path) ? Snapshots.in(path, "") : List.of());
    if (later.isPresent()) {
      return later.get().read().toRun();
    } else if (!file.equals(path) && Files.notExists(file)) {
      throw new UnreadableFileException(
          path,
          "has no run.json, and no snapshot of a job. Give the folder that rankgauge run has named");
    }
    String expected = "a " + FORMAT.name() + " file, nor one of TALP";
    JsonValue top = JsonFile.read(file, expected);
    if (FORMAT.describes(top)) {
      Run run = read(top);
      ConsistencyChecks.check(top.get("regions"), run);
      return run;
    } else if (SnapshotMerger.FORMAT.describes(top)) {
      return new SnapshotMerger(top, Optional.empty()).toRun();
    } else if (top.get(TalpFile.VERSION).isAbsent()) {
      throw top.refusal("is not " + expected + ": no key format or dlbVersion says so");
    }
    return TalpFile.read(top, String.valueOf(file.getFileName()));
  }

  /**
   * The last of some jobs, if it came after the run in a file. The files' own times tell nothing,
   * since copying changes them.
   */
  public static Optional<Snapshots> supersededBy(Path file, List<Snapshots> jobs) {
    return jobs.stream()
        .filter(job -> !job.spawned())
        .reduce((earlier, later) -> later)
        .filter(job -> isLater(job, file));
  }

  private static boolean isLater(Snapshots job, Path file) {
    try {
      JsonValue run = FORMAT.read(file);
      return !run.get("job").is(job.job()) && job.writtenAt() > writtenAt(run);
    } catch (UnreadableFileException noRun) {
      return true;
    }
  }

  /** In nanoseconds of the wall clock. Some files have only whole seconds. */
  static long writtenAt(JsonValue top) throws UnreadableFileException {
    if (!top.get("writtenAt").isAbsent()) {
      return top.get("writtenAt").count();
    }
    try {
      return TimeUnit.SECONDS.toNanos(Instant.parse(top.get("written").text()).getEpochSecond());
    } catch (DateTimeParseException wrong) {
      throw top.get("written").damage("is not a time");
    }
  }

  static Run read(JsonValue top) throws UnreadableFileException {
    Run.Origin origin =
        new Run.Origin(
            top.get("rankgaugeVersion").text(),
            top.get(TalpFile.VERSION).textOr(""),
            top.get("countsIdleWorkersTwice").truthOr(false),
            top.get("cpu").textOr(""),
            top.get("job").textOr(""),
            top.get("profiled").truthOr(true));
    List<String> hosts = top.get("hosts").texts();
    long[] nodeOfRank = top.get("nodeOfRank").counts(hosts.size() - 1);
    return new Run(
        origin,
        top.get("complete").truth()
            ? Optional.empty()
            : Optional.of(readEnding(top, nodeOfRank.length)),
        top.get("program").text(),
        top.get("written").text(),
        hosts,
        Arrays.stream(nodeOfRank).mapToObj(node -> (int) node).toList(),
        RegionsSection.read(top.get("regions"), nodeOfRank.length),
        CallsSection.read(top.get("calls")),
        EnvironmentJson.read(top, nodeOfRank.length),
        StatesSection.read(top.get("states"), nodeOfRank.length),
        TrafficSection.read(top, nodeOfRank.length),
        IoSection.read(top, nodeOfRank.length),
        MemorySection.read(top.get("memory"), nodeOfRank.length));
  }

  private static Ending readEnding(JsonValue top, int worldSize) throws UnreadableFileException {
    List<Ending.LastCall> lastCalls = new ArrayList<>();
    if (!top.get("lastCall").isAbsent()) {
      List<JsonValue> functions = top.get("lastCall").elements();
      List<JsonValue> inside = top.get("inLastCall").elements();
      if (functions.size() != worldSize || inside.size() != worldSize) {
        throw top.get("lastCall").damage("or inLastCall does not have an entry for each rank");
      }
      for (int rank = 0; rank < worldSize; rank++) {
        lastCalls.add(
            new Ending.LastCall(functions.get(rank).textOr(""), inside.get(rank).truth()));
      }
    }
    long killed = top.get("killedForMemory").countOr(-1);
    if (killed >= worldSize) {
      throw top.get("killedForMemory").damage("is not a rank of the job");
    }
    return new Ending(
        top.get("reason").textOr("The reason is not known."),
        lastCalls,
        Optional.of((int) killed).filter(rank -> rank >= 0),
        top.get("hang").isAbsent()
            ? Optional.empty()
            : Optional.of(WatchedJob.verdictOf(top.get("hang"))));
  }
}
