package io.github.rankgauge.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.rankgauge.testing.Job;
import io.github.rankgauge.testing.Site;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a job inherits through the command, and what the command takes from the job's settings. */
class LauncherTest {
  /** Starts its arguments with much that a shell or a JVM would lose. */
  private static final String ODD_START =
      """
      module() { echo loaded; }; export -f module
      trap '' USR1 CHLD; umask 027; exec 7< /dev/null <&-
      exec env a.b=1 "$(printf 'latin=\\351')" PWD=/elsewhere "$@"
      """;

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theJobInheritsWhatTheCommandDid(boolean throughJava) throws Exception {
    List<String> run =
        throughJava
            ? Job.jvm("-XX:-MaxFDLimit", "-jar", Job.CLI_JAR, "run", "-o", "out", "--")
            : Job.measured("out");
    for (String job :
        List.of(
            "env",
            "ls -l /proc/self/fd/0 /proc/self/fd/7 /proc/self/fd/3 /proc/self/fd/4",
            "ls /proc/self/fd",
            "cat /proc/self/limits",
            // A JVM changes its own signal settings as it starts.
            "grep -E ^(Umask%s) /proc/self/status".formatted(throughJava ? "" : "|Sig[BI]"))) {
      List<String> words = List.of(job.split(" "));
      Job.Result plain = Job.in(folder, "bash", "-c", ODD_START, "bash", words).run();
      Job.Result measured = Job.in(folder, "bash", "-c", ODD_START, "bash", run, words).run();
      assertThat(measured.exitCode()).as(job).isEqualTo(plain.exitCode());
      assertThat(
              UnharmedJobTest.withoutDocumentedVariables(
                  measured.out().replaceAll("\\d+:\\d+", "")))
          .as(job)
          .isNotEmpty()
          .isEqualTo(
              UnharmedJobTest.withoutDocumentedVariables(plain.out().replaceAll("\\d+:\\d+", "")));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS"})
  void theJobsJvmOptionsStopNoCommand(String variable) throws Exception {
    Map<String, String> options = Map.of(variable, "-XX:+UseParallelGC -Xlog:gc");
    Job.Result result =
        Job.in(folder, Job.measured("out"), Job.mpirun(1), Job.compile(folder, "unusual"))
            .with(options)
            .run();
    assertThat(result.succeeded().out()).isEmpty();
    assertThat(result.err()).contains("saved out/run.json").doesNotContain("Picked up");
    Job.in(folder, Job.rankgauge("report out")).with(options).run().succeeded();
  }

  @Test
  void withoutJavaTheJobRunsAndItsRunIsKept() throws Exception {
    Job job = Job.in(folder, Job.measured("out"), Job.mpirun(1), Job.compile(folder, "unusual"));
    assertThat(job.with("JAVA_HOME", "/nowhere").run().succeeded().err())
        .contains("cannot start /nowhere/bin/java", "rankgauge report out");
    assertThat(Job.report(folder.resolve("out")).at("/calls/MPI_Barrier/count").asInt())
        .isEqualTo(3);
  }

  @ParameterizedTest
  @CsvSource({"-v 1000000, saved out/run.json", "-v 300000, out", "-f 100, larger than ulimit -f"})
  void aLimitOnTheWholeCommandLetsTheJobRun(String limit, String message) throws Exception {
    List<String> job =
        Job.words(
            Site.OPEN_MPI_4.launch(1, "--mca", "btl", "self"),
            Job.compile(folder, "unusual"),
            "optional");
    Job.Result result =
        Job.in(
                folder,
                "bash",
                "-c",
                "ulimit " + limit + "; exec \"$@\"",
                "-",
                Job.measured("out"),
                job)
            .with("PMIX_MCA_gds", "hash")
            .with("OMPI_MCA_rtc_hwloc_vmhole", "none")
            .with("MALLOC_ARENA_MAX", 1)
            .run();
    assertThat(result.succeeded().out()).isEqualTo("sessions 0, large counts 1\n");
    assertThat(result.err()).contains(message);
    assertThat(folder.toFile().list()).isSubsetOf("unusual", "out");
  }

  @Test
  void aJobThatASignalEndsEndsTheCommandByThatSignal() throws Exception {
    Job job =
        Job.in(
            folder,
            "bash",
            "-c",
            "\"$@\"; true",
            "-",
            Job.measured("out"),
            "sh",
            "-c",
            "kill -USR2 $$");
    assertThat(job.run().err()).contains("User defined signal 2");
  }

  @ParameterizedTest
  @CsvSource({"-oout", "-o=out", "--output=out", "--output out --profile --counters"})
  void everySpellingOfAnOption(String options) throws Exception {
    Job job = Job.in(folder, Job.rankgauge("run " + options + " printenv RANKGAUGE_OUTPUT"));
    assertThat(job.run().succeeded().out()).isEqualTo(folder.toRealPath() + "/out\n");
  }

  @ParameterizedTest
  @CsvSource({
    "run, COMMAND",
    "run --wrong touch ran, --wrong",
    "run -o -- touch ran, --output",
    "probe, DIR"
  })
  void wrongUsageStartsNothing(String arguments, String named) throws Exception {
    ReportCommandTest.assertRefused(Job.in(folder, Job.rankgauge(arguments)).run(), named);
    assertThat(folder).isEmptyDirectory();
  }

  @ParameterizedTest
  @CsvSource({
    "sbatch, --export=NONE, '', sbatch's --export keeps the probe",
    "sbatch, job.sh, #SBATCH --export=NONE, sbatch's --export keeps the probe",
    "srun, --export=PATH, '', srun's --export keeps the probe",
    "sbatch, job.sh, #SBATCH --export=ALL, the batch job will record into out"
  })
  void anOptionOfSlurmsThatHidesTheRanksIsNamed(
      String program, String argument, String directive, String message) throws Exception {
    Files.copy(Path.of("/bin/true"), folder.resolve(program), StandardCopyOption.COPY_ATTRIBUTES);
    Files.writeString(
        folder.resolve("job.sh"), "#!/bin/sh\r\n\r\n" + directive + "\r\nsrun app\r\n");
    Job job = Job.in(folder, Job.measured("out"), "./" + program, argument);
    assertThat(job.run().succeeded().err()).contains(message).doesNotContain("never started");
  }
}
