package io.github.rankgauge.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.rankgauge.internal.Host;
import io.github.rankgauge.mpi.Mpi;
import io.github.rankgauge.testing.Job;
import io.github.rankgauge.testing.QuickCases;
import io.github.rankgauge.testing.Ranks;
import io.github.rankgauge.testing.Site;
import io.github.rankgauge.threads.Team;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Real jobs with a planted fault, whose first finding names it. DelaysTest plants a collector's.
 */
class DiagnosisTest {
  @TempDir static Path folder;
  private static Path faults;

  @BeforeAll
  static void compile() throws Exception {
    faults = Job.compile(folder, "faults", "-pthread");
  }

  @QuickCases(4)
  @ParameterizedTest
  @CsvSource({
    "uneven, uneven-work, It shows in the region 'step'",
    "hog, slow-core, rank 1 was descheduled",
    "alone, serial-section, Only that rank runs the region 'read input'",
    "small, small-messages, '800,000 calls to MPI_Allreduce with 8 B'",
    "blocks, small-messages, MPI_Alltoall with 12 KiB",
    "large, bandwidth, 240 calls to MPI_Isend with 16 MiB",
    "turns, serialization, take turns"
  })
  void theFirstFindingNamesTheFault(String fault, String id, String words) throws Exception {
    String text = measure(fault, Site.OPEN_MPI_4.launch(2, "--bind-to", "core"), faults, fault);
    JsonNode first = firstFinding(fault);
    assertThat(first.get("id").asText()).as(text).isEqualTo(id);
    assertThat(text).contains(words, "Next (" + id + "): " + first.get("nextStep").asText());
    assertThat(first.get("seconds").asDouble()).isPositive();
  }

  @Test
  void aHealthyRunHasNothingToFix() throws Exception {
    assertThat(measure("none", Job.mpirun(2), faults, "none"))
        .contains("nothing to fix")
        .doesNotContain("Warning");
    assertThat(Job.report(folder.resolve("none")).get("findings")).isEmpty();
  }

  @Tag("full")
  @Test
  void ranksOnOneCoreAreToldToRebind() throws Exception {
    String cpu = Host.allowedCpus().get(0).toString();
    measure(
        "bound",
        Site.OPEN_MPI_4.launch(2, "--bind-to", "none"),
        "taskset",
        "-c",
        cpu,
        faults,
        "even");
    JsonNode first = firstFinding("bound");
    assertThat(first.get("id").asText()).isEqualTo("slow-core");
    assertThat(first.get("evidence").asText()).contains("Bound to the same core: ranks 0-1");
    assertThat(first.get("nextStep").asText()).contains("--bind-to core");
  }

  @Tag("full")
  @Test
  void tooManyRanksAreToldToBeFewer() throws Exception {
    measure(
        "many",
        Site.OPEN_MPI_4.launch(2 * Host.allowedCpus().size(), "--bind-to", "none"),
        faults,
        "even");
    JsonNode first = firstFinding("many");
    assertThat(first.get("id").asText()).isEqualTo("slow-core");
    assertThat(first.get("nextStep").asText()).contains("fewer ranks");
  }

  @Tag("full")
  @Test
  void theWaitForADeadRankIsNoLoss() throws Exception {
    Job.Result result = Job.in(folder, Job.measured("crash"), Job.mpirun(2), faults, "crash").run();
    assertThat(result.err())
        .contains("did not end normally")
        .doesNotContain("take turns", "nothing to judge");
    // The launcher lets rank 0 wait for a second.
    assertThat(Job.report(folder.resolve("crash")).get("findings"))
        .allMatch(finding -> finding.get("seconds").asDouble() < 0.5);
  }

  @Tag("full")
  @Test
  void aTeamThatIdlesHasASerialSection() throws Exception {
    measure("team", Site.OPEN_MPI_4.launch(1, "--bind-to", "none"), Job.java(getClass()));
    assertThat(firstFinding("team").get("id").asText()).isEqualTo("serial-section");
  }

  @Tag("full")
  @Test
  void theProfileNamesTheFunction() throws Exception {
    Job.in(
            folder,
            Job.rankgauge("run -o profiled --profile --"),
            Job.mpirun(2),
            Job.java(getClass(), "uneven"))
        .run()
        .succeeded();
    assertThat(firstFinding("profiled").get("evidence").asText())
        .containsPattern("Balancing .*(work|heavyPart)");
    assertThat(folder.resolve("profiled/report.html"))
        .content()
        .contains("Flame graph", "heavyPart")
        .doesNotContain("mixed-settings");

    Files.setLastModifiedTime(folder.resolve("profiled/profile.json"), FileTime.fromMillis(0));
    assertThat(firstFinding("profiled").get("evidence").asText()).contains("Balancing");

    Path file = folder.resolve("profiled/run.json");
    ObjectNode ofFirstRelease = (ObjectNode) new ObjectMapper().readTree(file.toFile());
    Files.writeString(file, ofFirstRelease.remove(List.of("job", "profiled")).toString());
    assertThat(firstFinding("profiled").get("evidence").asText())
        .as("an earlier run's profile")
        .doesNotContain("Balancing");
  }

  @Tag("full")
  @Test
  void aLowerClockIsASlowCoreAndAModelIsEvidence() throws Exception {
    measure("clock", Job.mpirun(2), faults, "uneven");
    ObjectNode run =
        (ObjectNode) new ObjectMapper().readTree(folder.resolve("clock/run.json").toFile());
    // As many cycles on both, so rank 1 has taken longer for the same work.
    run.withObject("/regions/Global/ranks").putArray("cycles").add(600_000_000).add(600_000_000);
    Files.writeString(folder.resolve("clock/run.json"), run.toString());
    assertThat(firstFinding("clock").get("message").asText())
        .startsWith("A slow core")
        .contains("rank 1 runs at");

    Files.writeString(
        folder.resolve("machine.json"),
        """
        {"format": "rankgauge-machine", "formatVersion": 1,
         "tables": {"pingpong": {"points": [{"bytes": 8, "seconds": 3e-6}]}}}""");
    Job.Result result =
        Job.in(
                folder,
                Job.rankgauge("run -o modelled --machine machine.json --"),
                Job.mpirun(2),
                faults,
                "small")
            .run();
    assertThat(result.succeeded().err().replaceAll("\\s+", " "))
        .contains("such a message needs 3 us here");
  }

  public static void main(String[] arguments) {
    Mpi.run(
        mpi -> {
          if (arguments.length > 0) {
            heavyPart(mpi.world().rank());
            mpi.world().barrier();
            return;
          }
          try (Team team = Team.of(2)) {
            team.run(member -> Ranks.work(200));
            Ranks.work(800);
            team.run(member -> Ranks.work(200));
          }
        });
  }

  private static void heavyPart(int rank) {
    double sum = 0;
    for (long end = System.nanoTime() + rank * 1_500_000_000L; System.nanoTime() < end; ) {
      for (int i = 0; i < 100_000; i++) {
        sum = sum * 0.5 + i;
      }
    }
    assertThat(sum).isNotNegative();
  }

  private static String measure(String name, Object... job) throws Exception {
    return Job.in(folder, Job.measured(name), List.of(job))
        .run()
        .succeeded()
        .err()
        .replaceAll("\\s+", " ");
  }

  private static JsonNode firstFinding(String run) throws Exception {
    return Job.report(folder.resolve(run)).at("/findings/0");
  }
}
