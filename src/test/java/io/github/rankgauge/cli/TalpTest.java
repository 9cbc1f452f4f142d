package io.github.rankgauge.cli;

import static io.github.rankgauge.cli.ReportCommandTest.ODD_NAME;
import static io.github.rankgauge.cli.ReportCommandTest.RUN;
import static io.github.rankgauge.cli.ReportCommandTest.assertRefused;
import static io.github.rankgauge.cli.ReportCommandTest.report;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.rankgauge.metrics.Factor;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Two ranks of two threads, for 10 s. The first is in MPI for 1 s, and the second for 5 s. */
class TalpTest {
  private static final String FILE =
      """
      {"dlbVersion": "%s", "timestamp": "2026-01-02T03:04:05",
       "resources": {"numCpus": 4, "numNodes": 1, "numMpiRanks": 2},
       "Application": {"Global": {"numCpus": 4, "numMpiRanks": 2, "numNodes": 1, "cycles": -5,
         "elapsedTime": 10000000000, "usefulTime": 24e9, "ompLoadImbalanceTime": 2e9,
         "parallelEfficiency": 0.01, %s}}}
      """;
  private static final String OLDEST =
      FILE.formatted(
          "3.5.3+x",
          """
          "mpiTime": 6e9, "ompSerializationTime": 8e9, "usefulNormdApp": 6e9,
          "maxUsefulNormdProc": 7.5e9, "maxUsefulNormdNode": 6e9, "mpiNormdOfMaxUseful": 0.5e9
          """);
  private static final String TWICE =
      FILE.formatted(
          "3.7.0",
          """
          "mpiTime": 12e9, "ompSerializationTime": 8e9, "minMpiNormdProc": 1e9, "minMpiNormdNode": 3e9
          """);
  private static final String NEWEST =
      TWICE
          .replace("12e9", "6e9, \"mpiWorkerIdleTime\": 6e9")
          .replace("Serialization", "OutsideParallel");

  @TempDir Path folder;

  @Test
  void eachDialectGivesTalpsOwnFactors() throws Exception {
    assertFactors(OLDEST, 0.6, 6 / 8.0, 7.5 / 8, 6 / 7.5, 30 / 38.0);
    assertFactors(TWICE, 24 / 46.0, 0.7, 0.9, 7 / 9.0, 36 / 44.0);
    assertFactors(NEWEST, 0.6, 0.7, 0.9, 7 / 9.0, 30 / 38.0);
    assertThat(report(file(TWICE)).out()).contains("twice");
    assertThat(report(file(NEWEST)).out()).doesNotContain("Warning");
    assertThat(report(file(NEWEST), "--model", "mpi").out())
        .containsPattern("Communication efficiency +n/a");
  }

  @Test
  void processesBecomeRanks() throws Exception {
    String processes =
        """
        "Process": {"Global": [
          {"rank": 1, "hostname": "b", "numCpus": 2, "elapsedTime": 1e10, "usefulTime": 9e9, "mpiTime": 5e9},
          {"rank": 0, "hostname": "a", "numCpus": 2, "elapsedTime": 1e10, "usefulTime": 15e9, "mpiTime": 1e9}]},
        "Application\"""";
    Path file = file(NEWEST.replace("\"Application\"", processes));
    assertThat(report(file, "--model", "mpi").out())
        .contains("Busiest rank 0 on a")
        .containsPattern("Load balance +0.80");
    assertRefused(report(file(NEWEST), "--format", "csv", "--table", "ranks"), "lists no ranks");

    String whole = NEWEST.replace("\"Application\"", processes);
    assertRefused(report(file(whole.replace("\"rank\": 1", "\"rank\": 0"))), "lists a rank twice");
    assertRefused(report(file(whole.replace("24e9", "5"))), "usefulTime contradicts");
    assertRefused(report(file(whole.replace("10000000000", "1e11"))), "elapsedTime contradicts");
    assertRefused(report(file(OLDEST.replace("7.5e9", "5e9"))), "maxUsefulNormdNode contradicts");
    assertRefused(report(file(OLDEST.replace("Node\": 6e9", "Node\": 6"))), "contradicts");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          "3.7.0"              | "3.4"                 | has dlbVersion 3.4
          "3.7.0"              | "new"                 | dlbVersion is not a version
          "usefulTime": 24e9   | "usefulTime": -1      | Application.Global.usefulTime is not a number from 0 up
          "usefulTime": 24e9   | "usefulTime": 34e9    | Application.Global.usefulTime contradicts
          "usefulTime": 24e9   | "useful": 24e9        | Application.Global.usefulTime is missing
          "mpiTime": 6e9       | "mpiTime": 6e10       | Application.Global.mpiTime contradicts
          "minMpiNormdProc": 1 | "minMpiNormdProc": 4  | minMpiNormdProc contradicts
          IdleTime": 6e9       | IdleTime": 9e9        | mpiWorkerIdleTime contradicts
          "minMpiNormdNode": 3 | "minMpiNormdNode": 0  | is more than minMpiNormdNode
          "cycles": -5         | "gpuUsefulTime": 1e9  | gpuUsefulTime contradicts
          "Global"             | "other"               | Application.Global is missing
          "numMpiRanks": 2}    | "numMpiRanks": 2e9}   | past the limit
          "dlbVersion"         | "version"             | nor one of TALP
          """)
  void damageIsRefusedByNameAndKey(String right, String wrong, String message) throws Exception {
    Path file = file(NEWEST.replace(right, wrong));
    assertRefused(report(file), message);
    assertRefused(ReportCommandTest.execute("compare", RUN, file), file.toString());
  }

  @Test
  void whatIsWrittenHasTheKeysOfTalpPagesAndReadsBack() throws Exception {
    JsonNode talp = report(RUN, "--format", "talp").json();
    assertThat(talp.get("dlbVersion").asText()).startsWith("3.5");
    assertThat(LocalDateTime.parse(talp.get("timestamp").asText()).getYear()).isGreaterThan(2000);
    assertThat(talp.at("/resources/numMpiRanks").asInt()).isEqualTo(2);
    JsonNode solve = talp.at("/Application/solve");
    assertThat(solve.valueStream()).allMatch(JsonNode::isNumber);
    assertThat(solve.fieldNames())
        .toIterable()
        .contains("cycles", "ompSerializationTime", "ompSerializationEfficiency");
    double busiest =
        solve.get("maxUsefulNormdProc").asDouble() + solve.get("mpiNormdOfMaxUseful").asDouble();
    assertThat(solve.get("usefulNormdApp").asDouble() / busiest)
        .isCloseTo(solve.get("mpiParallelEfficiency").asDouble(), within(1e-6));
    assertThat(talp.get("Application").has(ODD_NAME)).isTrue();
    assertReadsBack(RUN, "talp");
  }

  private void assertFactors(String contents, double... expected) throws Exception {
    Path file = file(contents);
    JsonNode global = report(file, "--format", "json").json().at("/regions/Global");
    double[] found =
        Stream.of(
                "parallelEfficiency",
                "mpiParallelEfficiency",
                "mpiCommunicationEfficiency",
                "mpiLoadBalance",
                "ompCoverageEfficiency")
            .mapToDouble(key -> global.get(key).asDouble())
            .toArray();
    assertThat(found).containsExactly(expected, within(1e-9));
    assertThat(global.get("cycles").isNull()).isTrue();
    assertReadsBack(file, "json");
    assertReadsBack(file, "talp");
  }

  private void assertReadsBack(Path file, String format) throws Exception {
    Path copy =
        Files.writeString(
            folder.resolve("copy.json"), report(file, "--format", format).succeeded().out());
    JsonNode before = report(file, "--format", "json").json().at("/regions/Global");
    JsonNode after = report(copy, "--format", "json").json().at("/regions/Global");
    for (Factor factor : Factor.values()) {
      assertThat(after.get(factor.key()).asDouble(-1))
          .isCloseTo(before.get(factor.key()).asDouble(-1), within(1e-6));
    }
  }

  private Path file(String contents) throws Exception {
    return Files.writeString(folder.resolve("talp.json"), contents);
  }
}
