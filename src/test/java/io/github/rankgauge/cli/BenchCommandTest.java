package io.github.rankgauge.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.rankgauge.testing.Job;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The benchmarks check their own results. How fast they are is no test's business. */
class BenchCommandTest {
  @TempDir Path folder;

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

  @Test
  void theProbeIsTimedWhenItIsLoaded() throws Exception {
    Job.Result result =
        Job.in(folder, Job.measured("out"), Job.mpirun(1), Job.RANKGAUGE, "bench", "overhead")
            .run();
    assertThat(result.succeeded().out()).contains("1 open", "100 open", "probe, added to a call");
  }

  @Test
  void aTeamIsTimedBesideOpenMp() throws Exception {
    Job job = Job.in(folder, Job.RANKGAUGE, "bench", "team", "--threads", 1, "--format", "json");
    assertThat(job.run().json().findValuesAsText("name"))
        .containsExactly("team launch, not recorded", "team launch, recorded");
  }

  @Test
  void oneRankIsToldToUseTwo() throws Exception {
    Job.Result result = Job.in(folder, Job.RANKGAUGE, "bench", "binding").run();
    assertThat(result.exitCode()).isEqualTo(2);
    assertThat(result.err()).contains("needs two ranks").hasLineCount(1);
  }
}
