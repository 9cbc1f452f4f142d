package io.github.rankgauge.cli;

import static io.github.rankgauge.cli.ReportCommandTest.report;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.rankgauge.mpi.Mpi;
import io.github.rankgauge.testing.Job;
import io.github.rankgauge.testing.QuickCases;
import io.github.rankgauge.testing.Site;
import io.github.rankgauge.threads.Team;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class DyingJobTest {
  @TempDir Path folder;

  static Stream<Arguments> deaths() {
    return Site.all().stream()
        .flatMap(
            site ->
                Stream.of(
                    Arguments.of(site, "abort", "Rank 1 called MPI_Abort.", "MPI_Abort"),
                    Arguments.of(
                        site, "exit", "Rank 1 exited with code 7 after .*", "MPI_Allreduce"),
                    Arguments.of(
                        site,
                        "crash",
                        "Rank 1 (was killed by SIGSEGV|crashed) .*",
                        "MPI_Allreduce")));
  }

  @QuickCases(4)
  @ParameterizedTest
  @MethodSource("deaths")
  void aRankThatDiesLeavesARun(Site site, String how, String reason, String last) throws Exception {
    Job.Result result =
        Job.in(folder, Job.measured("out"), site.launch(3), site.compile(folder, "dying"), how)
            .run();
    assertThat(result.exitCode()).isNotZero();
    assertThat(result.err()).contains("did not end normally", "in MPI_Recv", "in MPI_Finalize");
    assertThat(out().toFile().list()).containsOnly("run.json", "report.html");
    JsonNode run = incompleteRun(out(), 3);
    assertThat(run.get("reason").asText()).matches(reason);
    assertThat(run.get("lastCall").valueStream().map(JsonNode::asText))
        .containsExactly("MPI_Recv", last, "MPI_Finalize");
    // The MPI_Abort of MPICH 5 and MVAPICH may return before the launcher has acted.
    if ((site != Site.MPICH_5 && site != Site.MVAPICH) || !how.equals("abort")) {
      assertThat(run.at("/inLastCall/1").asBoolean()).isEqualTo(how.equals("abort"));
    }
  }

  @QuickCases(1)
  @ParameterizedTest
  @ValueSource(strings = {"TERM", "INT"})
  void aSignalIsTheReason(String signal) throws Exception {
    // A shell that starts tests in the background has SIGINT ignored.
    Job job =
        Job.in(
            folder,
            "env",
            "--default-signal",
            Job.measured("out"),
            Job.mpirun(2),
            Job.compile(folder, "dying"),
            "stay");
    long process = job.start();
    await(() -> Files.exists(folder.resolve("ready")));
    // An impatient user sends it again, also while the run is being written.
    String insist = "until [ -e out/run.json ]; do kill -%s %s || exit; sleep 0.02; done";
    Job.in(folder, "sh", "-c", insist.formatted(signal, process)).run().succeeded();
    assertThat(job.await().exitCode()).isNotZero();
    assertThat(incompleteRun(out().resolve("run.json"), 2).get("reason").asText())
        .contains("SIG" + signal);
  }

  @Tag("full")
  @Test
  void whenAllIsKilledAtOnceTheSnapshotsRemainAndOutliveTheNextRun() throws Exception {
    Files.copy(ReportCommandTest.RUN, Files.createDirectory(out()).resolve("run.json"));
    Job job =
        Job.in(folder, Job.measured("out"), Job.mpirun(2), Job.compile(folder, "dying"), "stay");
    ProcessHandle command = ProcessHandle.of(job.start()).orElseThrow();
    await(() -> report(out()).out().contains("in MPI_Recv"));
    // The watcher is nobody's child. Its arguments name this test's folder.
    List<ProcessHandle> all = new ArrayList<>(watchersOf(out()));
    assertThat(all).isNotEmpty();
    all.add(command);
    command.descendants().forEach(all::add);
    all.forEach(ProcessHandle::destroyForcibly);
    job.await();
    assertThat(incompleteRun(out(), 2).get("reason").asText())
        .contains("was killed, or is still running");

    Job.in(folder, Job.measured("out"), Job.mpirun(1), Job.compile(folder, "imbalance"))
        .run()
        .succeeded();
    assertThat(report(out(), "--format", "json").json().get("complete").asBoolean()).isTrue();
    assertThat(out().toFile().list())
        .filteredOn(name -> name.matches("snapshot-.*json"))
        .hasSize(1);
    await(() -> watchersOf(out()).isEmpty());
  }

  @Test
  void aScriptKeepsTheRunOfEachOfItsJobs() throws Exception {
    String dies = String.join(" ", Job.words(Job.mpirun(2), Job.compile(folder, "dying"), "abort"));
    String lives = String.join(" ", Job.words(Job.mpirun(1), Job.compile(folder, "imbalance")));
    Job.in(folder, Job.measured("out"), "sh", "-c", dies + "; " + lives).run().succeeded();
    assertThat(out().toFile().list()).containsOnly("run.json", "run.1.json", "report.html");
    assertThat(report(out()).out()).startsWith("imbalance");
    incompleteRun(out().resolve("run.1.json"), 2);
  }

  @Test
  void aJavaRankThatThrows() throws Exception {
    Job.Result result =
        Job.in(folder, Job.measured("out"), Job.mpirun(2), Job.java(getClass())).run();
    assertThat(result.exitCode()).isEqualTo(1);
    assertThat(result.err()).contains("Rank 1 called MPI_Abort.", "in MPI_Barrier", "4 threads");
  }

  @Test
  void theAgentsFilesDoNotOutliveARankThatDies() throws Exception {
    Path scratch = Files.createDirectory(folder.resolve("scratch"));
    List<String> rank =
        Job.jvm(
            "-javaagent:" + Job.CLI_JAR + "=out",
            "-Djava.io.tmpdir=" + scratch,
            "-cp",
            System.getProperty("java.class.path"),
            getClass().getName());
    assertThat(Job.in(folder, Job.mpirun(2), rank).run().exitCode()).isEqualTo(1);
    await(() -> report(out()).out().contains("Rank 1 called MPI_Abort."));
    await(() -> watchersOf(out()).isEmpty());
    assertThat(scratch).isEmptyDirectory();
  }

  public static void main(String[] arguments) {
    Mpi.run(
        mpi -> {
          // Its worker is recorded, and never calls MPI.
          Team.of(2).run(member -> {});
          if (mpi.world().rank() == 1) {
            Thread.sleep(500);
            throw new IllegalStateException("on purpose");
          }
          mpi.world().barrier();
        });
  }

  static List<ProcessHandle> watchersOf(Path out) {
    return ProcessHandle.allProcesses()
        .filter(
            process ->
                process
                    .info()
                    .arguments()
                    .map(words -> words.length > 0 && words[0].equals(out.toString()))
                    .orElse(false))
        .toList();
  }

  private Path out() {
    return folder.resolve("out");
  }

  private static JsonNode incompleteRun(Path path, int ranks) throws Exception {
    JsonNode run = report(path, "--format", "json").json();
    assertThat(run.get("complete").asBoolean()).isFalse();
    assertThat(run.at("/calls/MPI_Allreduce/count").asInt()).isEqualTo(2 * ranks);
    assertThat(run.get("regions").fieldNames()).toIterable().containsExactly("Global", "open");
    assertThat(run.at("/regions/open/numStillOpen").asInt()).isEqualTo(ranks);
    assertThat(run.at("/regions/open/usefulTime").asDouble()).isBetween(ranks * 0.3e9, 30e9);
    assertThat(run.at("/lastCall/0").asText()).isEqualTo("MPI_Recv");
    return run;
  }

  static void await(Callable<Boolean> condition) throws Exception {
    for (int looks = 0; !condition.call(); looks++) {
      assertThat(looks).as("looks while waiting").isLessThan(600);
      Thread.sleep(50);
    }
  }
}
