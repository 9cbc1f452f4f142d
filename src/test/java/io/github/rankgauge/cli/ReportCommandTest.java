package io.github.rankgauge.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.csv.CsvMapper;
import com.fasterxml.jackson.dataformat.csv.CsvSchema;
import io.github.rankgauge.testing.Job;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReportCommandTest {
  /** As format version 1 stored it: rank 1 works twice as long as rank 0. It must never change. */
  static final Path RUN = Path.of("src/test/resources/run-version-1.json");

  static final String ODD_NAME = "=1+1,\"x\"\033[2J\n";
  private static final ObjectMapper JSON = new ObjectMapper();

  @TempDir Path folder;

  static Job.Result report(Object... arguments) {
    return execute("report", List.of(arguments));
  }

  static Job.Result execute(Object... arguments) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    String[] words = Job.words(arguments).toArray(String[]::new);
    int exitCode = Main.execute(new PrintWriter(out), new PrintWriter(err), words);
    return new Job.Result(exitCode, out.toString(), err.toString());
  }

  @Test
  void theTextHasTheTreeTheExtremesAndAVerdict() {
    assertThat(report(RUN).succeeded().out())
        .contains(
            "`- Load balance                 0.75",
            "MPI_Allreduce",
            "Busiest rank 1 on node1",
            "Idlest  rank 0",
            "1 of 2",
            "Uneven work costs most")
        .doesNotContain("Thread", "GPU", "nodes", "Warning", "\033");
    assertThat(report(RUN, "--region", "solve").out())
        .contains("region solve")
        .doesNotContain("MPI_Barrier");
  }

  @Test
  void everyFormatIsTheSameInEveryLocale() {
    Locale usual = Locale.getDefault();
    for (String format : List.of("text", "json", "csv")) {
      Job.Result expected = report(RUN, "--format", format, "--fail-below", "MPILOADBALANCE=0.9");
      Locale.setDefault(Locale.forLanguageTag("tr-TR-u-nu-arab"));
      try {
        assertThat(report(RUN, "--format", format, "--fail-below", "MPILOADBALANCE=0.9"))
            .isEqualTo(expected);
      } finally {
        Locale.setDefault(usual);
      }
    }
  }

  @Test
  void theJsonHasNullForTheUnknownAndReadsBack() throws Exception {
    JsonNode run = report(RUN, "--format", "JSON").json();
    assertThat(run.at("/regions/solve/mpiLoadBalance").asDouble()).isCloseTo(0.75, within(0.01));
    assertThat(run.at("/regions/solve/nodes/0/loadBalance").asDouble())
        .isCloseTo(0.75, within(0.01));
    assertThat(run.at("/regions/solve/usefulTime").isIntegralNumber()).isTrue();
    assertThat(run.at("/regions/solve/gpuLoadBalance").isNull()).isTrue();
    assertThat(run.at("/regions/solve/cycles").isNull()).isTrue();
    assertThat(run.at("/calls/MPI_Allreduce/count").asInt()).isEqualTo(2);
    assertThat(run.get("regions").has(ODD_NAME)).isTrue();
    assertThat(
            report(RUN, "--format", "json", "--model", "mpi")
                .json()
                .at("/regions/solve/ompLoadBalance")
                .isNull())
        .isTrue();

    Path copy = folder.resolve("copy.json");
    report(RUN, "--format", "json", "-o", copy).succeeded();
    assertThat(report(copy, "--format", "json").json()).isEqualTo(run);
  }

  @ParameterizedTest
  @CsvSource({
    "regions, 3, gpuLoadBalance, ''",
    "calls, 2, commSize, 2",
    "ranks, 5, host, node1",
    "nodes, 3, host, node1"
  })
  void theCsvKeepsNamesAsText(String table, int count, String column, String value)
      throws Exception {
    String csv = report(RUN, "--format", "csv", "--table", table).succeeded().out();
    List<Map<String, String>> rows =
        new CsvMapper()
            .readerForMapOf(String.class)
            .with(CsvSchema.emptySchema().withHeader())
            .<Map<String, String>>readValues(csv)
            .readAll();
    assertThat(rows).hasSize(count).extracting(row -> row.get(column)).containsOnly(value);
    assertThat(rows)
        .extracting(row -> row.get("region"))
        .isSubsetOf("Global", "solve", "'" + ODD_NAME);
  }

  @ParameterizedTest
  @CsvSource({
    "mpiLoadBalance=0.7, 0, ''",
    "' mpiloadbalance = .8', 1, below 0.8",
    "gpuLoadBalance=0.1, 1, has no value",
    "speed=0.5, 2, is not one of parallelEfficiency",
    "mpiLoadBalance=80, 2, from 0 to 1",
    "'mpiLoadBalance=0,8', 2, from 0 to 1",
    "mpiLoadBalance=NaN, 2, from 0 to 1",
    "mpiLoadBalance, 2, METRIC=VALUE"
  })
  void aThresholdSetsTheExitCode(String threshold, int exitCode, String message) {
    Job.Result result = report(RUN, "--fail-below", threshold);
    assertThat(result.exitCode()).isEqualTo(exitCode);
    assertThat(result.err()).contains(message).hasLineCount(Math.min(exitCode, 1));
  }

  @Test
  void wrongUsageIsOneLineAndLosesNothing() throws Exception {
    Path run = Files.copy(RUN, folder.resolve("run.json"));
    assertRefused(report(folder, "-o", run), "is an input itself");
    assertRefused(report(folder, "-o", folder.resolve("missing/x")), "No such file");
    assertRefused(report(RUN, "-o", run), "would replace the results of a run");
    assertRefused(report(folder, "--region", "Solve"), "it has Global, solve");
    assertRefused(report(folder, "--model", "v3"), "hybrid-v2");
    assertRefused(
        report(folder, "--table", "calls", "--format", "json"), "needs --format text or csv");
    assertThat(run).hasSameBinaryContentAs(RUN);
  }

  @Test
  void callsThatTheFactorsDoNotExplainAreNotBlamed() throws Exception {
    ObjectNode run = (ObjectNode) JSON.readTree(RUN.toFile());
    run.withObject("/regions/solve").put("minMpiNormdProc", 1e8);
    ((ObjectNode) run.at("/calls/MPI_Allreduce/groups/0")).put("time", 1000);
    ((ObjectNode) run.at("/calls/MPI_Barrier/groups/0")).put("time", 1e9);
    JSON.writeValue(folder.resolve("run.json").toFile(), run);
    assertThat(report(folder, "--region", "solve").out())
        .contains("Communication costs most")
        .doesNotContain("longest");
    assertThat(report(folder).out()).contains("Warning: Other threads spent");
  }

  @Test
  void twentyThousandHybridRanksFitOneScreen() throws Exception {
    int ranks = 20_000;
    ObjectNode run = (ObjectNode) JSON.readTree(RUN.toFile());
    ArrayNode hosts = run.put("complete", false).putArray("hosts");
    IntStream.range(0, ranks / 100)
        .forEach(node -> hosts.add("a-very-long-host-name.in.some.domain." + node));
    IntStream.range(0, ranks).map(rank -> rank / 100).forEach(run.putArray("nodeOfRank")::add);
    ObjectNode global = run.withObject("/regions/Global");
    global
        .put("numMpiRanks", ranks)
        .put("numCpus", 4 * ranks)
        .put("numNodes", ranks / 100)
        .put("numGpus", 800)
        .put("numSharedGpus", 800);
    ObjectNode columns = global.putObject("ranks");
    IntStream.range(0, ranks).forEach(columns.putArray("rank")::add);
    IntStream.range(0, ranks).map(rank -> 1_000_000).forEach(columns.putArray("elapsedTime")::add);
    IntStream.range(0, ranks).map(rank -> 900_000).forEach(columns.putArray("usefulTime")::add);
    global.put("elapsedTime", 1_000_000).put("usefulTime", 900_000L * ranks).put("idleTime", 0);
    global.put("maxUsefulNormdProc", 225_000).put("maxUsefulNormdNode", 225_000);
    global.put("mpiTime", IntStream.range(0, ranks).map(rank -> Math.abs(rank - 12_345)).sum());
    global.put("minMpiNormdProc", 0).put("minMpiNormdNode", 0);
    IntStream.range(0, ranks).map(rank -> 4).forEach(columns.putArray("numCpus")::add);
    IntStream.range(0, ranks)
        .map(rank -> Math.abs(rank - 12_345))
        .forEach(columns.putArray("mpiTime")::add);
    for (int i = 0; i < 50; i++) {
      run.withObject("/regions")
          .set("a region with a rather long name " + i, run.at("/regions/solve"));
      run.withObject("/calls").set("MPI_Function" + i, run.at("/calls/MPI_Barrier"));
    }
    JSON.writeValue(folder.resolve("run.json").toFile(), run);

    String text = report(folder).succeeded().out();
    assertThat(text)
        .contains(
            "20,000 ranks",
            "between nodes",
            "Thread efficiency",
            "Busiest rank 12345",
            "upper bounds",
            "did not end normally");
    assertThat(text.lines()).hasSizeLessThanOrEqualTo(40).allMatch(line -> line.length() <= 80);
  }

  static void assertRefused(Job.Result result, String message) {
    assertThat(result.exitCode()).as(result.err()).isEqualTo(2);
    assertThat(result.out()).isEmpty();
    assertThat(result.err()).contains(message).hasLineCount(1);
  }
}
