package io.github.rankgauge.run.io;

import io.github.rankgauge.environment.EnvironmentJson;
import io.github.rankgauge.natives.Boot;
import io.github.rankgauge.natives.DirectBuffers;
import io.github.rankgauge.natives.NativeLibraries;
import io.github.rankgauge.natives.Recorder;
import io.github.rankgauge.run.Run;
import io.github.rankgauge.storage.Fields;
import io.github.rankgauge.storage.FileFormat;
import io.github.rankgauge.storage.JsonFile;
import io.github.rankgauge.storage.JsonValue;
import io.github.rankgauge.storage.UnreadableFileException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;

/**
 * Makes the run of a job that did not write one, from its snapshots. This class checks them, and
 * adds why the job ended. The native code that writes every run merges their sections.
 */
public final class SnapshotMerger {
  static final FileFormat FORMAT = new FileFormat("rankgauge-snapshot", 1);

  private final ByteArrayOutputStream snapshots = new ByteArrayOutputStream();
  private final Map<Integer, RankExit> exits = new TreeMap<>();
  private final Optional<Snapshots> job;
  private final Path firstFile;
  private final int worldSize;
  private String written = "";
  private long signal;
  private long signalledAt = RankExit.NEVER;

  /** Without {@code job}, the files beside the snapshots are not looked at. */
  SnapshotMerger(JsonValue first, Optional<Snapshots> job) throws UnreadableFileException {
    if (first.get("worldSize").count() > Run.MOST_RANKS || first.get("worldSize").count() == 0) {
      throw first.get("worldSize").damage("is 0, or past the limit of 10,000,000");
    }
    this.job = job;
    firstFile = first.file();
    worldSize = (int) first.get("worldSize").count();
    add(first);
  }

  /** Whether every rank has ended, so that no snapshot will change any more. */
  public boolean areFinal() {
    return holdsForAllRanks(RankExit::hasEnded);
  }

  /**
   * Writes the run into a folder: as {@code run.json} if it is the latest, or else under a number.
   */
  public void writeRun(Path folder, boolean isLatest, LaunchEnd end) throws IOException {
    byte[] parts = withReason(end);
    int error = Recorder.writeRunOfSnapshots(parts, parts.length, folder.toString(), isLatest);
    if (error != 0) {
      throw new IOException(Boot.errorText(error));
    }
  }

  Run toRun() throws UnreadableFileException {
    byte[] parts = withReason(LaunchEnd.UNKNOWN);
    long[] text = new long[2];
    int error = Recorder.mergeSnapshots(parts, parts.length, text);
    if (error != 0) {
      throw new UnreadableFileException(firstFile, "cannot be merged: " + Boot.errorText(error));
    }
    return RunFile.read(JsonFile.parse(firstFile, DirectBuffers.takeBytes(text[0], text[1])));
  }

  void add(JsonValue snapshot) throws UnreadableFileException {
    for (JsonValue state : snapshot.get("ranks").elements()) {
      RankExit exit = RankExit.read(state, worldSize);
      if (exits.put(exit.rank(), exit) != null) {
        throw state.get("rank").damage("has a snapshot already");
      }
      state.get("host").textOr("");
    }
    // Reading them here lets an error name the file and the key.
    for (String key : List.of("rankgaugeVersion", "program", "host")) {
      snapshot.get(key).text();
    }
    for (String key : List.of("cpu", "job", "reason")) {
      snapshot.get(key).textOr("");
    }
    RegionsSection.checkSnapshot(snapshot.get("regions"), worldSize);
    CallsSection.read(snapshot.get("calls"));
    EnvironmentJson.read(snapshot, worldSize);
    StatesSection.read(snapshot.get("states"), worldSize);
    TrafficSection.read(snapshot, worldSize);
    IoSection.read(snapshot, worldSize);
    MemorySection.read(snapshot.get("memory"), worldSize);
    String time = snapshot.get("written").text();
    written = time.compareTo(written) > 0 ? time : written;
    if (snapshot.get("signalledAt").countOr(RankExit.NEVER) < signalledAt) {
      signalledAt = snapshot.get("signalledAt").count();
      signal = snapshot.get("signal").count();
    }
    snapshots.writeBytes((snapshot.toJson() + "\0").getBytes(StandardCharsets.UTF_8));
  }

  /** The snapshots, and a last part that holds only the reason, unless the job ended normally. */
  private byte[] withReason(LaunchEnd launch) throws UnreadableFileException {
    NativeLibraries.loadCore();
    if (holdsForAllRanks(RankExit::finalized)) {
      return snapshots.toByteArray();
    }
    List<RankExit> all = List.copyOf(exits.values());
    JobEnd end =
        JobEnd.of(
            new JobEnd.Facts(all, worldSize, signal, signalledAt, written),
            job.flatMap(Snapshots::watched),
            launch);
    Fields last = Fields.of("reason", end.reason()).with("hang", end.hang().orElse(null));
    RankExit.firstEnded(all)
        .filter(RankExit::wasKilledForMemory)
        .ifPresent(exit -> last.put("killedForMemory", exit.rank()));
    ByteArrayOutputStream parts =
        end.hang().isPresent() ? job.orElseThrow().readBeforeHeld().snapshots : snapshots;
    parts.writeBytes((last.toJson() + "\0").getBytes(StandardCharsets.UTF_8));
    return parts.toByteArray();
  }

  private boolean holdsForAllRanks(Predicate<RankExit> condition) {
    return exits.size() == worldSize && exits.values().stream().allMatch(condition);
  }
}
