package io.github.rankgauge.monitor.internal;

import static io.github.rankgauge.monitor.internal.Sample.addressOf;

import io.github.rankgauge.environment.Environment;
import io.github.rankgauge.environment.EnvironmentJson;
import io.github.rankgauge.memory.Longs;
import io.github.rankgauge.memory.Memory;
import io.github.rankgauge.memory.Records;
import io.github.rankgauge.metrics.Totals;
import io.github.rankgauge.natives.Recorder;
import io.github.rankgauge.storage.FileFormat;
import io.github.rankgauge.storage.JsonValue;
import io.github.rankgauge.storage.UnreadableFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A job's snapshots, read. From them comes the run that the job itself could not write. */
public final class Remains {
  static final FileFormat FORMAT = new FileFormat("rankgauge-snapshot", 1);

  /** A batch system signals a node's processes one after the other. */
  private static final long SIGNALLING_NANOS = 20_000_000;

  private final JsonValue first;
  private final String[] hostOfRank;
  private final List<Fate> fates = new ArrayList<>();
  private final Map<String, List<RankTable>> regions = new LinkedHashMap<>();
  private final Map<String, List<DeviceUse>> devices = new HashMap<>();
  private final Map<String, Map<CallGroup, CallGroup.Sums>> calls = new TreeMap<>();
  private final List<Environment> environments = new ArrayList<>();
  private String written = "";
  private long signal;
  private long signalledAt = Fate.NEVER;

  private Remains(JsonValue first) throws UnreadableFileException {
    this.first = first;
    long size = first.get("worldSize").count();
    if (size > Run.MOST_RANKS) {
      throw first.get("worldSize").damage("is past the limit of 10,000,000");
    }
    hostOfRank = new String[(int) size];
    regions.put(Run.GLOBAL, new ArrayList<>());
  }

  static Remains of(List<Path> files) throws UnreadableFileException {
    Remains remains = of(FORMAT.read(files.get(0)));
    for (Path file : files.subList(1, files.size())) {
      remains.add(FORMAT.read(file));
    }
    return remains;
  }

  static Remains of(JsonValue snapshot) throws UnreadableFileException {
    Remains remains = new Remains(snapshot);
    remains.add(snapshot);
    return remains;
  }

  /** Whether every rank has ended, so that no snapshot will change any more. */
  public boolean areFinal() {
    return fates.size() == hostOfRank.length && fates.stream().allMatch(Fate::hasEnded);
  }

  /** The run. {@code launchersSignal} is one that is known to have ended the job, or 0. */
  public Run toRun(int launchersSignal) throws UnreadableFileException {
    Map<String, Integer> nodes = new LinkedHashMap<>();
    List<Integer> nodeOfRank =
        Arrays.stream(hostOfRank)
            .map(host -> host == null ? Run.UNKNOWN_HOST : host)
            .map(host -> nodes.computeIfAbsent(host, added -> nodes.size()))
            .toList();
    Map<String, RegionResult> results = new LinkedHashMap<>();
    regions.forEach(
        (name, parts) ->
            results.put(
                name,
                fold(RankTable.join(parts), devices.getOrDefault(name, List.of()), nodeOfRank)));
    Map<String, List<CallGroup>> groups = new LinkedHashMap<>();
    calls.forEach(
        (function, sums) ->
            groups.put(
                function,
                sums.entrySet().stream().map(g -> g.getKey().with(g.getValue())).toList()));
    Ending.LastCall[] lastCalls = new Ending.LastCall[hostOfRank.length];
    Arrays.fill(lastCalls, Ending.LastCall.UNKNOWN);
    fates.forEach(fate -> lastCalls[fate.rank()] = fate.last());
    return new Run(
        new Run.Origin(
            first.get("rankgaugeVersion").text(),
            "",
            false,
            first.get("cpu").textOr(""),
            first.get("job").textOr(""),
            false),
        fates.size() == hostOfRank.length && fates.stream().allMatch(Fate::finalized)
            ? Optional.empty()
            : Optional.of(new Ending(reason(launchersSignal), List.of(lastCalls))),
        first.get("program").text(),
        written,
        List.copyOf(nodes.keySet()),
        nodeOfRank,
        results,
        groups,
        Environment.merge(environments));
  }

  private void add(JsonValue snapshot) throws UnreadableFileException {
    for (JsonValue state : snapshot.get("ranks").elements()) {
      Fate fate = Fate.read(state, hostOfRank.length);
      if (hostOfRank[fate.rank()] != null) {
        throw state.get("rank").damage("has a snapshot already");
      }
      hostOfRank[fate.rank()] = snapshot.get("host").text();
      fates.add(fate);
    }
    for (Map.Entry<String, JsonValue> region : snapshot.get("regions").members().entrySet()) {
      RankTable part = RankTable.read(region.getValue().get("ranks"), hostOfRank.length);
      regions.computeIfAbsent(region.getKey(), name -> new ArrayList<>()).add(part);
      devices
          .computeIfAbsent(region.getKey(), name -> new ArrayList<>())
          .addAll(DeviceUse.read(region.getValue().get("devices"), part));
    }
    environments.add(EnvironmentJson.read(snapshot, hostOfRank.length));
    RunFile.readCalls(snapshot).forEach(this::addCalls);
    String time = snapshot.get("written").text();
    written = time.compareTo(written) > 0 ? time : written;
    if (snapshot.get("signalledAt").countOr(Fate.NEVER) < signalledAt) {
      signalledAt = snapshot.get("signalledAt").count();
      signal = snapshot.get("signal").count();
    }
  }

  private void addCalls(String function, List<CallGroup> groups) {
    Map<CallGroup, CallGroup.Sums> sums =
        calls.computeIfAbsent(function, f -> new LinkedHashMap<>());
    for (CallGroup group : groups) {
      sums.merge(group.with(CallGroup.Sums.NONE), group.sums(), CallGroup.Sums::plus);
    }
  }

  private String reason(int launchersSignal) {
    Optional<Fate> firstEnded = Fate.firstEnded(fates);
    long firstEnd = firstEnded.map(Fate::endedAt).orElse(Fate.NEVER);
    if (launchersSignal > 0) {
      return Fate.endedBy(launchersSignal);
    } else if (signal > 0 && signalledAt - SIGNALLING_NANOS < firstEnd) {
      return Fate.endedBy(signal);
    }
    // A launcher may kill the others before the rank that aborts has ended.
    return fates.stream()
        .filter(Fate::aborts)
        .min(Comparator.comparingLong(Fate::endedAt))
        .or(() -> firstEnded)
        .map(Fate::explain)
        .orElse("It was killed, or is still running: the last snapshot is from " + written + ".");
  }

  private static RegionResult fold(
      RankTable ranks, List<DeviceUse> uses, List<Integer> nodeOfRank) {
    int[] byNode =
        IntStream.range(0, ranks.rows())
            .boxed()
            .sorted(Comparator.comparing(row -> nodeOfRank.get(ranks.rankAt(row))))
            .mapToInt(row -> row)
            .toArray();
    int keys = RankTable.KEYS.size();
    try (Longs records = Memory.host().longs((long) keys * byNode.length);
        Longs nodes = Memory.host().longs(byNode.length);
        Records<UseInRow> inRows =
            inRows(uses, Arrays.stream(byNode).map(ranks::rankAt).toArray());
        Records<Totals> totals = Memory.host().records(Totals.class, 1)) {
      for (int key = 0; key < keys; key++) {
        long[] column = ranks.column(RankTable.KEYS.get(key));
        for (int i = 0; i < byNode.length; i++) {
          records.set((long) i * keys + key, column[byNode[i]]);
        }
      }
      for (int i = 0; i < byNode.length; i++) {
        nodes.set(i, nodeOfRank.get(ranks.rankAt(byNode[i])));
      }
      Recorder.foldRanks(
          addressOf(records),
          addressOf(nodes),
          byNode.length,
          addressOf(inRows),
          uses.size(),
          addressOf(totals));
      return new RegionResult(
          totals.get(0),
          ranks,
          uses.stream().sorted(Comparator.comparingInt(DeviceUse::rank)).toList());
    }
  }

  private static Records<UseInRow> inRows(List<DeviceUse> uses, int[] rankOfRow) {
    Map<Integer, List<DeviceUse>> byRank =
        uses.stream().collect(Collectors.groupingBy(DeviceUse::rank));
    Records<UseInRow> inRows = Memory.host().records(UseInRow.class, uses.size());
    long next = 0;
    for (int row = 0; row < rankOfRow.length; row++) {
      for (DeviceUse use : byRank.getOrDefault(rankOfRow[row], List.of())) {
        inRows.set(next++, new UseInRow(row, use.toRecord()));
      }
    }
    return inRows;
  }
}
