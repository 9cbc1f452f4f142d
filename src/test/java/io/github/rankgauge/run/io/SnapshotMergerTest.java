package io.github.rankgauge.run.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.rankgauge.internal.Ranges;
import io.github.rankgauge.run.CallGroup;
import io.github.rankgauge.run.CallSums;
import io.github.rankgauge.run.Run;
import io.github.rankgauge.testing.Job;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.assertj.core.data.Offset;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SnapshotMergerTest {
  private static final Path STORED = Job.PROJECT.resolve("src/test/resources/snapshots-version-1");
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final List<String> NAMES =
      List.of(
          "Global", "", " a b", "\"\\/", "\n\t\u0000\u001f", "né \uD83D\uDE00", "null", "ranks");

  @TempDir Path folder;

  /** The stored report is the one that the same release made of those snapshots. */
  @Test
  void theSnapshotsOfVersion1GiveTheSameFigures() throws Exception {
    JsonNode then = JSON.readTree(STORED.resolve("report.json").toFile());
    JsonNode now = Job.report(STORED);
    assertThat(now.get("reason").asText()).contains("MPI_Abort");
    // Findings are no measurements, and follow the rules of the release that reads them.
    assertHolds(now, ((ObjectNode) then).without("findings"), "");
  }

  @Test
  void randomSnapshotsMergeToTheirSums() throws Exception {
    Random random = new Random(3);
    for (int round = 0; round < 40; round++) {
      int size = 1 + random.nextInt(9);
      Path job = Files.createDirectory(folder.resolve("job" + round));
      Map<String, Long> useful = new HashMap<>();
      Map<Integer, List<Integer>> nodes =
          IntStream.range(0, size)
              .boxed()
              .collect(Collectors.groupingBy(rank -> random.nextInt(3)));
      for (List<Integer> ranks : nodes.values()) {
        Map<String, Object> snapshot = snapshotOf(ranks, size, random, useful);
        Files.writeString(
            job.resolve("snapshot-a-" + ranks.get(0) + ".json"),
            "\uFEFF"
                + JSON.writerWithDefaultPrettyPrinter()
                    .writeValueAsString(shuffled(snapshot, random))
                    .replace("\n", "\r\n"));
      }
      Run run = RunFile.read(job);
      assertThat(run.hosts()).hasSize(nodes.size());
      nodes
          .values()
          .forEach(
              ranks ->
                  ranks.forEach(
                      rank -> assertThat(run.hostOf(rank)).isEqualTo("node \"" + ranks.get(0))));
      assertThat(run.regions()).containsOnlyKeys(useful.keySet());
      useful.forEach(
          (name, sum) ->
              assertThat(run.region(name).totals().usefulTime()).isEqualTo((double) sum));
      assertThat(run.calls().get("MPI_Send"))
          .containsExactly(
              new CallGroup("\"", 8, 0, new CallSums(size, 1e20 * nodes.size(), 0, 0)));
      assertThat(run.environment().facts().get("A"))
          .singleElement()
          .matches(value -> value.ranks().size() == size);

      Snapshots.in(job, "").get(0).read().writeRun(job, true, LaunchEnd.UNKNOWN);
      assertThat(RunFile.read(job.resolve("run.json")))
          .usingRecursiveComparison()
          .ignoringFields("environment")
          .isEqualTo(run);
    }
  }

  @Test
  void damageIsNamedByFileAndKey() throws Exception {
    Map<String, Object> snapshot = snapshotOf(List.of(0), 1, new Random(1), new HashMap<>());
    for (String key :
        List.of(
            "regions",
            "calls",
            "ranks",
            "worldSize",
            "host",
            "program",
            "cpu",
            "job",
            "reason",
            "environment")) {
      Map<String, Object> damaged = new HashMap<>(snapshot);
      damaged.put(key, List.of(-1));
      Path file =
          Files.writeString(folder.resolve("snapshot-a-0.json"), JSON.writeValueAsString(damaged));
      assertThatThrownBy(() -> RunFile.read(file))
          .as(key)
          .hasMessageContainingAll("snapshot-a-0.json", key);
    }
    snapshot.put(
        "ranks", List.of(Map.of("rank", 0, "lastCall", "", "inLastCall", true, "host", 1)));
    Path file = Files.writeString(folder.resolve("one.json"), JSON.writeValueAsString(snapshot));
    assertThatThrownBy(() -> RunFile.read(file)).hasMessageContaining("ranks[0].host");
  }

  private static Map<String, Object> snapshotOf(
      List<Integer> ranks, int size, Random random, Map<String, Long> useful) {
    Map<String, Object> regions = new HashMap<>();
    for (String name : NAMES) {
      if (name.equals("Global") || random.nextBoolean()) {
        long[] times = random.longs(ranks.size(), 0, 1L << 45).toArray();
        useful.merge(name, LongStream.of(times).sum(), Long::sum);
        regions.put(
            name,
            Map.of(
                "ranks",
                Map.of(
                    "rank",
                    ranks,
                    "numCpus",
                    Collections.nCopies(ranks.size(), 1.0),
                    "elapsedTime",
                    times,
                    "usefulTime",
                    times,
                    "ofALaterRelease",
                    List.of(Map.of("a", "]")))));
      }
    }
    Map<String, Object> snapshot =
        new HashMap<>(
            Map.of(
                "format",
                "rankgauge-snapshot",
                "formatVersion",
                1,
                "rankgaugeVersion",
                "0.1.0",
                "program",
                "p",
                "job",
                "a",
                "written",
                "2026-01-01T00:00:00Z",
                "host",
                "node \"" + ranks.get(0),
                "worldSize",
                size,
                "regions",
                regions));
    snapshot.put("cpu", null);
    snapshot.put(
        "ranks",
        ranks.stream()
            .map(rank -> Map.of("rank", rank, "lastCall", "MPI_Recv", "inLastCall", true))
            .toList());
    snapshot.put("calls", Map.of("MPI_Send", Map.of("groups", List.of(groupOf(ranks.size())))));
    snapshot.put(
        "environment",
        Map.of(
            "facts",
            Map.of(
                "A",
                List.of(Map.of("ranks", Ranges.textOf(ranks).replace(",", " , "), "value", "x")))));
    return snapshot;
  }

  private static Map<String, Object> groupOf(int count) {
    return Map.of(
        "region", "\"", "maxBytes", 8, "commSize", 0, "count", count, "time", 1e20, "bytes", 0);
  }

  private static Object shuffled(Object value, Random random) {
    if (!(value instanceof Map<?, ?> members)) {
      return value;
    }
    List<Object> keys =
        new ArrayList<>(members.keySet().stream().map(String::valueOf).sorted().toList());
    Collections.shuffle(keys, random);
    Map<Object, Object> result = new LinkedHashMap<>();
    keys.forEach(key -> result.put(key, shuffled(members.get(key), random)));
    return result;
  }

  /** Later releases may add keys. */
  private static void assertHolds(JsonNode now, JsonNode then, String place) {
    if (then.isObject()) {
      then.properties()
          .forEach(
              member ->
                  assertHolds(
                      now.path(member.getKey()), member.getValue(), place + "/" + member.getKey()));
    } else if (then.isArray()) {
      assertThat(now.size()).as(place).isEqualTo(then.size());
      IntStream.range(0, then.size())
          .forEach(i -> assertHolds(now.get(i), then.get(i), place + "/" + i));
    } else if (then.isFloatingPointNumber()
        ? now.isNumber()
        : then.isNumber() && now.isFloatingPointNumber()) {
      assertThat(now.asDouble()).as(place).isCloseTo(then.asDouble(), Offset.offset(1e-9));
    } else {
      assertThat(now).as(place).isEqualTo(then);
    }
  }
}
