package io.github.rankgauge.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.rankgauge.testing.Job;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The benchmarks check their own results. How fast they are is no test's business. */
class BenchCommandTest {
  @TempDir Path folder;

  @Tag("full")
  @Test
  void theBindingIsTimedBesideC() throws Exception {
    JsonNode results =
        Job.in(
                folder,
                Job.mpirun(2),
                Job.RANKGAUGE,
                "bench",
                "binding",
                "--sizes",
                "12",
                "--format",
                "json")
            .run()
            .json()
            .get("results");
    assertThat(results.findValuesAsText("bytes")).containsExactly("12", "12", "16");
    assertThat(results.findValues("ratio")).hasSize(3).allMatch(ratio -> ratio.asDouble() > 0);
  }

  @Tag("full")
  @Test
  void theProbeIsTimedWhenItIsLoaded() throws Exception {
    Job.Result result =
        Job.in(folder, Job.measured("out"), Job.mpirun(1), Job.RANKGAUGE, "bench", "overhead")
            .run();
    assertThat(result.succeeded().out()).contains("1 open", "100 open", "probe, added to a call");
  }

  @Tag("full")
  @Test
  void everyAlgorithmIsTimedBesideC() throws Exception {
    Job job =
        Job.in(folder, Job.mpirun(2), Job.rankgauge("bench collectives --sizes 12 --format json"));
    assertThat(job.run().json().findValuesAsText("name"))
        .contains("allgatherv", "allgatherv bruck", "allreduce shared", "barrier two_level");
  }

  @Tag("full")
  @Test
  void aTeamIsTimedBesideOpenMp() throws Exception {
    Job job = Job.in(folder, Job.RANKGAUGE, "bench", "team", "--threads", 1, "--format", "json");
    assertThat(job.run().json().findValuesAsText("name"))
        .containsExactly("team launch, not recorded", "team launch, recorded");
  }

  @Test
  void oneRankSkipsWhatNeedsTwoAndPredictReadsTheFile() throws Exception {
    Job.Result result =
        Job.in(folder, Job.rankgauge("bench --up-to 64 --repetitions 1 -o model")).run();
    assertThat(result.succeeded().err()).contains("timing stream.triad", "skipping pingpong");
    assertThat(Job.in(folder, Job.rankgauge("predict model stream 1M")).run().succeeded().out())
        .matches("[1-9]\\.[0-9]{6}e-[0-9]+ s .*\n");
  }

  @Test
  void anEmptyOrPartialModelReplacesNoFile() throws Exception {
    Path model = Files.writeString(folder.resolve("model.json"), "earlier");
    Job.in(folder, Job.rankgauge("bench pingpong -o model.json")).run().succeeded();
    Job.Result partial =
        Job.in(
                folder,
                Job.rankgauge("bench launch stream --sizes 100T --repetitions 1 -o model.json"))
            .run();
    assertThat(partial.exitCode()).isEqualTo(2);
    assertThat(partial.out()).contains("launch.team");
    assertThat(model).hasContent("earlier");
  }

  @Test
  void tablesAreMadeWithNoMpi() throws Exception {
    Job job = Job.in(folder, Job.rankgauge("bench launch --repetitions 1 --format csv"));
    assertThat(job.with("RANKGAUGE_MPI_LIBRARY", "missing.so").run().succeeded().out())
        .startsWith("table,bytes,seconds,spread")
        .contains("launch.team,0,");
  }

  @Tag("full")
  @ParameterizedTest
  @CsvSource({
    "--sizes 100T, of memory",
    "--repetitions 0, 'repetitions, not 0'",
    "--sizes=-8, negative",
    "nonsense, nonsense",
    "-o missing/model.json, cannot write"
  })
  void aMistakeIsToldOnceAndEndsAllRanks(String arguments, String reason) throws Exception {
    Job.Result result = Job.in(folder, Job.mpirun(2), Job.rankgauge("bench " + arguments)).run();
    assertThat(result.exitCode()).isEqualTo(2);
    assertThat(result.err()).containsOnlyOnce("rankgauge: ").contains(reason);
  }

  @Test
  void oneRankIsToldToUseTwo() throws Exception {
    Job.Result result = Job.in(folder, Job.RANKGAUGE, "bench", "binding").run();
    assertThat(result.exitCode()).isEqualTo(2);
    assertThat(result.err()).contains("needs two ranks").hasLineCount(1);
  }
}
