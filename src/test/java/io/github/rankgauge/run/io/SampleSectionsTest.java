package io.github.rankgauge.run.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.github.rankgauge.run.Run;
import io.github.rankgauge.run.States;
import io.github.rankgauge.run.Traffic;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The sections {@code states} and {@code traffic}, through the merge of snapshots. */
class SampleSectionsTest {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final String SNAPSHOT =
      """
      {"format": "rankgauge-snapshot", "formatVersion": 1, "rankgaugeVersion": "0", "program": "p",
       "job": "a", "written": "2026-01-01T00:00:00Z", "host": "h", "worldSize": %d, "calls": {},
       "ranks": [{"rank": %d, "lastCall": "MPI_Recv", "inLastCall": true}], "regions": {}, %s}""";
  private static final String SECTIONS =
      """
      "traffic": {"from": [0], "to": [1], "count": [2], "bytes": [16]},
      "states": {"level": 1, "groups": [[]],
        "activities": [{"state": "small", "function": "MPI_Recv", "regions": ["Global"]}],
        "ranks": [{"rank": 0, "first": 7, "groups": [], "peerLists": [[1, 2]],
                   "activity": [0], "peers": [0], "left": [5]}]}""";

  @TempDir Path folder;

  /** Each sample's site and group tell its rank and its parity, and `left` its cell at level 0. */
  @Test
  void ranksOfDifferentLevelsMergeToTheSameInstants() throws Exception {
    Random random = new Random(5);
    for (int round = 0; round < 20; round++) {
      int size = 2 + random.nextInt(4);
      Path job = Files.createDirectory(folder.resolve("job" + round));
      int level = 1 + random.nextInt(4);
      for (int rank = 0; rank < size; rank++) {
        String states = rank == 0 ? noSamplesAt(level) : samplesOf(rank, random);
        Files.writeString(
            job.resolve("snapshot-a-" + rank + ".json"), SNAPSHOT.formatted(size, rank, states));
      }
      States states = RunFile.read(job).states();
      assertThat(states.level()).isEqualTo(level);
      long[] cellOfInstant = new long[1000];
      for (States.Rank rank : states.ranks().subList(1, size)) {
        assertThat(rank.left().length).isBetween((400 >> level) - 1, (400 >> level) + 1);
        for (int i = 0; i < rank.left().length; i++) {
          int instant = (int) rank.first() + i;
          long cell = rank.left()[i];
          assertThat(cell >> level).isEqualTo(instant);
          assertThat(cellOfInstant[instant]).isIn(0L, cell);
          cellOfInstant[instant] = cell;
          assertThat(states.activities().get((int) rank.activity()[i]).site())
              .isEqualTo(rank.rank() + ":" + cell % 2);
          long group = rank.peerLists().get((int) rank.peers()[i])[0] / 2;
          assertThat(states.groups().get((int) group)).containsExactly(rank.rank(), cell % 2);
        }
      }
    }
  }

  @Test
  void aLargeJobKeepsEachRanksLargestPeersAndTheSumOfTheRest() throws Exception {
    List<Integer> peers = new ArrayList<>(IntStream.range(1, 101).boxed().toList());
    Collections.shuffle(peers, new Random(1));
    String traffic =
        "\"traffic\": {\"from\": %s, \"to\": %s, \"count\": %s, \"bytes\": %s}"
            .formatted(Collections.nCopies(100, 0), peers, Collections.nCopies(100, 1), peers);
    List<Traffic> kept = read(SNAPSHOT.formatted(40_000, 0, traffic)).traffic();
    assertThat(kept)
        .hasSize(33)
        .startsWith(new Traffic(0, 69, 1, 69))
        .endsWith(new Traffic(0, Traffic.OTHER_PEERS, 68, 68 * 69 / 2));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          "level": 1       | "level": 41        | states.level is past the limit of 40
          "small"          | "tiny"             | activities[0].state is not one of
          "rank": 0        | "rank": 2          | ranks[0].rank is out of order, or not a rank
          [[1, 2]]         | [[3]]              | peerLists[0] names a rank or a group
          [[1, 2]]         | [[4]]              | peerLists[0] names a rank or a group
          "activity": [0]  | "activity": [1]    | activity[0] is not a whole number from 0 to 0
          "peers": [0]     | "peers": [1]       | peers[0] is not a whole number from 0 to 0
          "left": [5]      | "left": [5, 5]     | has columns of different lengths
          "left": [5]      | "left": [-5]       | left[0] is not a whole number
          "to": [1]        | "to": [3]          | traffic.to[0] is not a whole number from 0 to 2
          "count": [2]     | "count": []        | traffic has columns of different lengths
          """)
  void damageIsNamedWithItsPlace(String right, String wrong, String message) throws Exception {
    assertThat(read(SNAPSHOT.formatted(2, 0, SECTIONS)).states().ranks()).hasSize(1);
    assertThatThrownBy(() -> read(SNAPSHOT.formatted(2, 0, SECTIONS.replace(right, wrong))))
        .hasMessageContainingAll("snapshot-a-0.json", message);
  }

  private Run read(String snapshot) throws Exception {
    return RunFile.read(Files.writeString(folder.resolve("snapshot-a-0.json"), snapshot));
  }

  private static String noSamplesAt(int level) {
    return """
        "states": {"level": %d, "groups": [], "activities": [], "ranks": [{"rank": 0, "first": 1,
          "groups": [], "peerLists": [], "activity": [], "peers": [], "left": []}]}"""
        .formatted(level);
  }

  private static String samplesOf(int rank, Random random) throws Exception {
    long first = 100 + random.nextInt(100);
    long[] cells = LongStream.range(first, first + 400).toArray();
    String parities = JSON.writeValueAsString(LongStream.of(cells).map(cell -> cell % 2).toArray());
    return """
        "states": {"level": 0, "groups": [[%1$d, 0], [%1$d, 1]],
          "activities": [{"state": "small", "site": "%1$d:0"}, {"state": "large", "site": "%1$d:1"}],
          "ranks": [{"rank": %1$d, "first": %2$d, "groups": [0], "peerLists": [[1], [3]],
                     "activity": %3$s, "peers": %3$s, "left": %4$s}]}"""
        .formatted(rank, first, parities, JSON.writeValueAsString(cells));
  }
}
