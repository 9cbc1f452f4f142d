package io.github.rankgauge.monitor.internal;

import io.github.rankgauge.environment.EnvironmentJson;
import io.github.rankgauge.memory.internal.Primitive;
import io.github.rankgauge.memory.internal.Struct;
import io.github.rankgauge.metrics.Totals;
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
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** Reads run files. Native code writes them, so that a job needs no Java; see docs/files.md. */
public final class RunFile {
  /** The format of a run. */
  public static final FileFormat FORMAT = new FileFormat("rankgauge-run", 1);

  /** The totals that only some machines can measure: 0 when stored, null when reported. */
  public static final Set<String> COUNTERS = Set.of("cycles", "instructions");

  /** The totals that older files lack, or that a report gives as null. */
  private static final Set<String> OPTIONAL =
      Set.of(
          "cycles",
          "instructions",
          "maxUsefulNormdProc",
          "maxUsefulNormdNode",
          "gcTime",
          "descheduledTime",
          "numWatchedJvms",
          "numUnseenTeams",
          "busiestRankTime",
          "bytesMoved",
          "numUnseenGpuRanks");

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
      return later.get().read().toRun(0);
    }
    String expected = "a " + FORMAT.name() + " file, nor one of TALP";
    JsonValue top = JsonFile.read(file, expected);
    if (FORMAT.describes(top)) {
      return read(top);
    } else if (Remains.FORMAT.describes(top)) {
      return Remains.of(top).toRun(0);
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

  static Map<String, List<CallGroup>> readCalls(JsonValue top) throws UnreadableFileException {
    Map<String, List<CallGroup>> calls = new LinkedHashMap<>();
    for (Map.Entry<String, JsonValue> function : top.get("calls").members().entrySet()) {
      calls.put(function.getKey(), readGroups(function.getValue()));
    }
    return calls;
  }

  private static Run read(JsonValue top) throws UnreadableFileException {
    Run.Origin origin =
        new Run.Origin(
            top.get("rankgaugeVersion").text(),
            top.get(TalpFile.VERSION).textOr(""),
            top.get("countsIdleWorkersTwice").truthOr(false),
            top.get("cpu").textOr(""),
            top.get("job").textOr(""),
            top.get("profiled").truthOr(true));
    List<String> hosts = new ArrayList<>();
    for (JsonValue host : top.get("hosts").elements()) {
      hosts.add(host.text());
    }
    long[] nodeOfRank = top.get("nodeOfRank").counts(hosts.size() - 1);
    Map<String, RegionResult> regions = new LinkedHashMap<>();
    for (Map.Entry<String, JsonValue> region : top.get("regions").members().entrySet()) {
      regions.put(region.getKey(), readRegion(region.getValue(), nodeOfRank.length, origin));
    }
    if (!regions.containsKey(Run.GLOBAL)) {
      throw top.get("regions").get(Run.GLOBAL).damage("is missing");
    }
    return new Run(
        origin,
        top.get("complete").truth()
            ? Optional.empty()
            : Optional.of(readEnding(top, nodeOfRank.length)),
        top.get("program").text(),
        top.get("written").text(),
        hosts,
        Arrays.stream(nodeOfRank).mapToObj(node -> (int) node).toList(),
        regions,
        readCalls(top),
        EnvironmentJson.read(top, nodeOfRank.length));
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
    return new Ending(top.get("reason").textOr("The reason is not known."), lastCalls);
  }

  private static RegionResult readRegion(JsonValue region, int worldSize, Run.Origin origin)
      throws UnreadableFileException {
    Totals totals = readTotals(region);
    RankTable ranks = RankTable.read(region.get("ranks"), worldSize);
    RegionResult result =
        new RegionResult(totals, ranks, DeviceUse.read(region.get("devices"), ranks));
    if (origin.dlbVersion().isEmpty() && result.ranks().rows() != result.totals().numMpiRanks()) {
      throw region.get("ranks").get("rank").damage("does not have numMpiRanks entries");
    }
    Consistency.check(region, result, origin);
    return result;
  }

  private static Totals readTotals(JsonValue region) throws UnreadableFileException {
    Struct layout = Struct.of(Totals.class);
    List<Object> values = new ArrayList<>();
    for (Struct.Field field : layout.fields()) {
      JsonValue value = region.get(field.name());
      boolean unknown = value.isAbsent() && OPTIONAL.contains(field.name());
      if (field.layout() == Primitive.LONG) {
        values.add(unknown ? 0 : value.count());
      } else {
        values.add(unknown ? 0 : value.amount());
      }
    }
    return (Totals) layout.create(values.toArray());
  }

  private static List<CallGroup> readGroups(JsonValue function) throws UnreadableFileException {
    List<CallGroup> groups = new ArrayList<>();
    for (JsonValue group : function.get("groups").elements()) {
      long procNullCount = group.get("procNullCount").countOr(0);
      if (procNullCount > group.get("count").count()) {
        throw group.get("procNullCount").damage("is more than count");
      }
      groups.add(
          new CallGroup(
              group.get("region").text(),
              group.get("maxBytes").count(),
              group.get("commSize").count(),
              new CallGroup.Sums(
                  group.get("count").count(),
                  group.get("time").amount(),
                  group.get("bytes").amount(),
                  procNullCount)));
    }
    return groups;
  }
}
