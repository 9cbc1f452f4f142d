package io.github.rankgauge.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.rankgauge.machine.MachineModel;
import io.github.rankgauge.testing.Job;
import io.github.rankgauge.testing.QuickCases;
import io.github.rankgauge.testing.Site;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** The benchmarks check their own results. How fast they are is no test's business. */
class BenchCommandTest {
  @TempDir Path folder;

  @Test
  void anUnknownBenchmarkListsThoseThatThereAre() throws Exception {
    for (String words : List.of("bench foo", "bench stream foo")) {
      Job.Result result = Job.in(folder, Job.rankgauge(words)).run();
      assertThat(result.exitCode()).isEqualTo(2);
      assertThat(result.err()).contains("'foo' is not one of stream, launch, pingpong", "cuda");
    }
  }

  @QuickCases(1)
  @ParameterizedTest
  @MethodSource("io.github.rankgauge.testing.Site#forSlowTests")
  void theBindingIsTimedBesideAJobInC(Site site) throws Exception {
    JsonNode results =
        Job.in(folder, site.launch(2), Job.rankgauge("bench binding --sizes 12 --format json"))
            .run()
            .json()
            .get("results");
    assertThat(results.findValuesAsText("name").stream().map(name -> name.replaceAll(" \\(.*", "")))
        .containsOnly(
            "round trip",
            "array round trip",
            "exchange",
            "stream of 32",
            "persistent stream of 32",
            "allreduce",
            "array allreduce");
    assertThat(results.get(0).get("yardstick").asText()).endsWith("a C job of its own");
    assertThat(results.findValues("ratio")).allMatch(ratio -> ratio.asDouble() > 0);
  }

  @Tag("full")
  @Test
  void whereNoSecondJobCanStartTheLoopsInCRunWithinTheJvm() throws Exception {
    Job.Result result =
        Job.in(folder, Job.measured("out"), Job.mpirun(2), Job.rankgauge("bench binding --sizes 8"))
            .run();
    assertThat(result.succeeded().err()).contains("this job is being measured");
    assertThat(result.out()).contains("exchange", "in C, within the JVM's process");
  }

  @QuickCases(1)
  @ParameterizedTest
  @CsvSource({"model.json, false", "model.json.partial, true"})
  void anInterruptedBenchKeepsItsTables(String kept, boolean hasEarlier) throws Exception {
    if (hasEarlier) {
      Files.writeString(folder.resolve("model.json"), "earlier");
    }
    Job job = Job.in(folder, Job.rankgauge("bench launch stream --up-to 64M -o model.json"));
    ProcessHandle bench = ProcessHandle.of(job.start()).orElseThrow();
    while (bench.isAlive() && !Files.exists(folder.resolve(kept))) {
      Thread.sleep(10);
    }
    bench.destroy();
    assertThat(job.await().err()).contains("interrupted; the finished tables are in " + kept);
    assertThat(MachineModel.load(folder.resolve(kept)).tables())
        .containsKey("launch")
        .doesNotContainKey("stream.triad");
    assertThat(Files.readString(folder.resolve("model.json")).equals("earlier"))
        .isEqualTo(hasEarlier);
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
    assertThat(folder.resolve("model.json.partial")).doesNotExist();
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
