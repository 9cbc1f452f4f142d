package io.github.rankgauge.cli;

import static io.github.rankgauge.cli.ReportCommandTest.ODD_NAME;
import static io.github.rankgauge.cli.ReportCommandTest.RUN;
import static io.github.rankgauge.cli.ReportCommandTest.assertRefused;
import static io.github.rankgauge.cli.ReportCommandTest.execute;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.github.rankgauge.testing.Job;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CompareCommandTest {
  @TempDir Path folder;

  @Test
  void strongScalingIsToldFromInstructionsAndRunsAreSorted() throws Exception {
    JsonNode all = json(run(4, 4, 12, 24, 30), run(1, 10, 10, 25, 25));
    assertThat(all.get("scaling").asText()).isEqualTo("strong");
    assertThat(all.at("/notes/0").asText()).contains("Assuming strong", "instructions");
    assertThat(factors(all.at("/runs/1/regions/Global")))
        .containsExactly(
            new double[] {2.5, 10 / 16.0, 10 / 12.0, 25 / 30.0, 1.25, 0.8}, within(1e-9));
  }

  @Test
  void weakScalingIsPerCpuAndCountersMayBeMissing() throws Exception {
    List<Path> runs = List.of(run(2, 10, 20, 0, 0), run(8, 16, 100, 0, 0));
    JsonNode all = json(runs);
    assertThat(all.get("scaling").asText()).isEqualTo("weak");
    assertThat(factors(all.at("/runs/1/regions/Global")))
        .containsExactly(new double[] {10 / 16.0, 10 / 16.0, 0.8, -1, -1, -1}, within(1e-9));
    JsonNode told = json(runs, "--scaling", "Strong");
    assertThat(told.at("/runs/1/regions/Global/computationScalability").asDouble()).isEqualTo(0.2);
    assertThat(told.get("notes")).isEmpty();
  }

  @Test
  void theFactorsMultiplyAndTheChangesAddUp() throws Exception {
    Random random = new Random(8);
    for (int trial = 0; trial < 40; trial++) {
      Path[] runs = new Path[2];
      int cpus = 1 + random.nextInt(64);
      for (int i = 0; i < 2; i++) {
        int elapsed = 1 + random.nextInt(100);
        runs[i] =
            run(
                cpus,
                elapsed,
                1 + random.nextInt(cpus * elapsed),
                1 + random.nextInt(99),
                1 + random.nextInt(99));
      }
      JsonNode all = json(runs[0], runs[1], "--scaling", trial % 2 == 0 ? "weak" : "strong");
      double[] factors = factors(all.at("/runs/1/regions/Global"));
      assertThat(factors[3] * factors[4] * factors[5] / factors[2]).isCloseTo(1, within(1e-9));
      double parts =
          all.at("/changes/0/parts")
              .valueStream()
              .mapToDouble(part -> part.get("after").asDouble() - part.get("before").asDouble())
              .sum();
      assertThat(parts).isCloseTo(all.at("/changes/0/elapsedTime").asDouble(), within(10.0));
    }
  }

  @Test
  void theTextOpensWithWhatLimitsScalingOrHasChanged() throws Exception {
    Path first = run(1, 12, 12, 0, 0);
    assertThat(openingOf(first, run(4, 6, 12, 0, 0)))
        .isEqualTo(
            "From 1 to 4 CPUs the speedup is 2.00 of an ideal 4.00, and load balance limits it most, falling from 1.00 to 0.67.");
    assertThat(openingOf(first, run(4, 6, 24, 0, 0)))
        .contains("computation scalability", "from 1.00 to 0.50");
    assertThat(openingOf(first, run(4, 3, 12, 0, 0))).endsWith("nothing limits it yet.");
    assertThat(openingOf(run(1, 99, 99, 0, 0), run(4, 25, 99, 0, 0)))
        .endsWith("no factor falls by as much as 5%.");
    assertThat(openingOf(first, Job.PROJECT.resolve("src/test/resources/snapshots-version-1")))
        .startsWith("Run [2] did not end normally");
    assertThat(openingOf(first, run(1, 9, 9, 0, 0)))
        .isEqualTo(
            "Run [2] takes 3 s (25%) less than run [1], most of all through useful work (-3 s).");
    assertThat(openingOf(first, first)).contains("as long as run [1]");
  }

  private static String openingOf(Path... runs) throws Exception {
    String text = execute("compare", List.of(runs)).succeeded().out();
    return text.substring(0, text.indexOf("\n\n")).replace('\n', ' ');
  }

  @Test
  void theTextTellsWhatChangedAndWhichRegionsAreLeftOut() throws Exception {
    String text = execute("compare", RUN, run(2, 1, 1, 0, 0)).succeeded().out();
    assertThat(text)
        .contains("What changed", "Communication", "The regions differ", "'solve'")
        .doesNotContain("\033", "MPI_Allreduce");
    assertRefused(
        execute("compare", RUN, run(2, 1, 1, 0, 0), "--region", "solve"), "not every run has");
    assertRefused(
        execute("compare", RUN, "--format", "talp"), "'talp' is not one of text, json, csv, html");
    Path own = run(1, 1, 1, 0, 0);
    assertRefused(execute("compare", RUN, own, "-o", own), "is an input itself");
  }

  @Test
  void anyNameAndManyRunsFitEveryFormat() throws Exception {
    List<Path> runs = Collections.nCopies(7, RUN);
    Job.Result text = execute("compare", runs).succeeded();
    assertThat(text.out().lines()).allMatch(line -> line.length() <= 80);
    assertThat(text.out()).contains("[7]").doesNotContain("\033");
    assertThat(json(runs).at("/runs/6/regions").has(ODD_NAME)).isTrue();
    assertThat(execute("compare", runs, "--format", "csv").out())
        .startsWith("region,file,speedup,")
        .contains("\"'=1+1,\"\"x\"\"");
  }

  private static double[] factors(JsonNode region) {
    return Stream.of(
            "speedup",
            "globalEfficiency",
            "computationScalability",
            "instructionScaling",
            "ipcScaling",
            "frequencyScaling")
        .mapToDouble(key -> region.get(key).asDouble(-1))
        .toArray();
  }

  private static JsonNode json(Object... arguments) throws Exception {
    return execute("compare", List.of(arguments), "--format", "json").json();
  }

  /** A file of TALP, from seconds and billions. */
  private Path run(int cpus, int elapsed, int useful, int cycles, int instructions)
      throws Exception {
    double mpi = 1e9 * (cpus * elapsed - useful);
    Map<String, Number> global =
        Map.of(
            "numCpus",
            cpus,
            "numMpiRanks",
            cpus,
            "elapsedTime",
            elapsed * 1e9,
            "usefulTime",
            useful * 1e9,
            "mpiTime",
            mpi,
            "minMpiNormdProc",
            mpi / cpus / 2,
            "minMpiNormdNode",
            mpi / cpus,
            "cycles",
            cycles * 1e9,
            "instructions",
            instructions * 1e9);
    Path file = Files.createTempFile(folder, "talp", ".json");
    new ObjectMapper()
        .writeValue(
            file.toFile(), Map.of("dlbVersion", "3.6.0", "Application", Map.of("Global", global)));
    return file;
  }
}
