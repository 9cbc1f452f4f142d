package io.github.rankgauge.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.rankgauge.testing.Job;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RunCommandTest {
  @TempDir Path folder;

  @Test
  void aMissingCommandIsOneLineAndLeavesNothing() throws Exception {
    Job.Result result = Job.in(folder, Job.RANKGAUGE, "run", "no-such-program", "-o", "x").run();
    assertThat(result)
        .isEqualTo(
            new Job.Result(
                2, "", "rankgauge: cannot run no-such-program: No such file or directory\n"));
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void theJobKeepsItsInputOutputAndExitCode() throws Exception {
    Job.Result result = shell("cat; echo wrong >&2; exit 42").input("text\n").run();
    assertThat(result.exitCode()).isEqualTo(42);
    assertThat(result.out()).isEqualTo("text\n");
    assertThat(result.err().lines())
        .hasSize(2)
        .startsWith("wrong")
        .last()
        .asString()
        .contains("never started MPI");
  }

  @Test
  void theJobGetsItsArgumentsAsTheyWereInAnyLocale() throws Exception {
    String script =
        "exec \"$0\" run -- printf '[%s]' '' '@file' '--help' -- 'a  b' \"$(printf '\\303\\251')\" ''";
    Job.Result result = Job.in(folder, "sh", "-c", script, Job.RANKGAUGE).with("LC_ALL", "C").run();
    assertThat(result.succeeded().out()).isEqualTo("[][@file][--help][--][a  b][é][]");
  }

  @Test
  void theCommandTakesNoCpuFromTheJob() throws Exception {
    String ticks = "$(($(cut -d' ' -f14,15 /proc/$PPID/stat | tr ' ' +)))";
    Job job = shell("before=" + ticks + "; sleep 0.2; echo $((" + ticks + " - before))");
    assertThat(Integer.parseInt(job.run().succeeded().out().strip())).isLessThan(4);
  }

  @ParameterizedTest
  @ValueSource(strings = {"TERM", "HUP", "USR1", "USR2"})
  void aSignalReachesTheJob(String signal) throws Exception {
    String script = "trap 'exit 9' " + signal + "; touch ready; while :; do sleep 0.05; done";
    // Under nohup SIGHUP is ignored, and a shell cannot trap it.
    Job job = Job.in(folder, "env", "--default-signal", Job.measured("out"), "sh", "-c", script);
    long process = job.start();
    while (!Files.exists(folder.resolve("ready"))) {
      Thread.sleep(20);
    }
    Job.in(folder, "sh", "-c", "kill -" + signal + " " + process).run().succeeded();
    assertThat(job.await().exitCode()).isEqualTo(9);
  }

  @ParameterizedTest
  @ValueSource(strings = {"USR1 -%s", "USR1 %s", "CONT %s"})
  void aSignalArrivesOnceWhetherSentToTheGroupOrTheCommand(String target) throws Exception {
    String counting =
        """
        import os, signal
        wanted = {signal.SIGUSR1, signal.SIGCONT}
        signal.pthread_sigmask(signal.SIG_BLOCK, wanted)
        open("ready", "w").close()
        count = 0
        while signal.sigtimedwait(wanted, 0.5 if count else 20):
            count += 1
        print(count)""";
    Job job = Job.in(folder, "setsid", Job.measured("out"), "python3", "-c", counting);
    long process = job.start();
    DyingJobTest.await(() -> Files.exists(folder.resolve("ready")));
    Job.in(folder, "sh", "-c", "kill -" + target.formatted(process)).run().succeeded();
    assertThat(job.await().succeeded().out()).isEqualTo("1\n");
  }

  @Test
  void stoppingOrKillingTheCommandDoesSoToTheJob() throws Exception {
    // In a group of its own, whose parent is in the session: other groups ignore SIGTSTP.
    String script =
        """
        set -m
        "$@" sh -c 'echo $$ > job; exec sleep 60' &
        until [ -s job ]; do sleep 0.02; done
        is() { until grep -q "^State:.$2" /proc/$1/status; do sleep 0.02; done; }
        kill -TSTP $!; is $(cat job) T; is $! T
        kill -CONT $!; is $(cat job) S
        kill -KILL $!
        while grep -qs "^State:.S" /proc/$(cat job)/status; do sleep 0.02; done""";
    Job.in(folder, "bash", "-c", script, "bash", Job.measured("out")).run().succeeded();
  }

  @Test
  void aJobThatOutlivesTheCommandKeepsItsProbe() throws Exception {
    String later = "(until [ -e go ]; do sleep 0.02; done; \"$@\"; echo $? > code) > log 2>&1 &";
    Job job =
        Job.in(
            folder,
            Job.measured("out"),
            "sh",
            "-c",
            later,
            "sh",
            Job.mpirun(2),
            Job.compile(folder, "unusual"));
    assertThat(job.run().succeeded().err()).contains("has left processes running").hasLineCount(1);
    Files.createFile(folder.resolve("go"));
    DyingJobTest.await(() -> folder.resolve("code").toFile().length() > 0);
    assertThat(folder.resolve("code")).hasContent("0");
    assertThat(folder.resolve("log")).isEmptyFile();
    assertThat(ReportCommandTest.report(folder.resolve("out")).out()).contains("on 2 ranks");
  }

  @Test
  void insideTheLauncherItSaysWhereItBelongs() throws Exception {
    Job job = Job.in(folder, Job.mpirun(2), Job.measured("out"), Job.compile(folder, "unusual"));
    assertThat(job.run().succeeded().err()).containsOnlyOnce("Put it before the launcher");
  }

  @Test
  void aJobThatIsKilledGivesTheShellsCode() throws Exception {
    assertThat(shell("kill -KILL $$").run().exitCode()).isEqualTo(137);
  }

  @ParameterizedTest
  @ValueSource(strings = {"file", "file/below", "/proc/rankgauge", "/proc"})
  void anUnwritableFolderStopsTheJobFromStarting(String output) throws Exception {
    Files.createFile(folder.resolve("file"));
    Job.Result result = Job.in(folder, Job.measured(output), "touch", "ran").run();
    assertThat(result.exitCode()).isEqualTo(2);
    assertThat(result.err().lines())
        .singleElement()
        .asString()
        .contains("cannot write to " + output);
    assertThat(folder.resolve("ran")).doesNotExist();
  }

  @Test
  void anEarlierRunIsKeptAndNeverShownAsNew() throws Exception {
    Path earlier = Files.createDirectory(folder.resolve("out")).resolve("run.json");
    Files.writeString(earlier, "earlier");
    assertThat(shell("true").run().succeeded().err()).contains("never started MPI").hasLineCount(1);
    assertThat(imbalance("out", "meet").succeeded().err())
        .contains("run.json is now", "Load balance");
    assertThat(earlier.resolveSibling("run.1.json")).hasContent("earlier");
  }

  @Tag("full")
  @Test
  void aJobThatDiesWithoutSnapshotsKeepsItsCodeAndIsNamedAsSuch() throws Exception {
    List<String> job = Job.words(Job.mpirun(2), Job.compile(folder, "imbalance"), "die");
    Job.Result result =
        Job.in(folder, Job.measured("out"), job).with("RANKGAUGE_SNAPSHOTS", "OFF").run();
    assertThat(result.exitCode()).isEqualTo(7);
    assertThat(result.err()).contains("ended with code 7 and wrote no run");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "RANKGAUGE_SNAPSHOTS",
        "RANKGAUGE_ALIGN_CLOCKS",
        "RANKGAUGE_COUNTERS",
        "RANKGAUGE_LIBOMP"
      })
  void aWrongSettingStopsTheJobFromStarting(String variable) throws Exception {
    Job job =
        Job.in(folder, Job.RANKGAUGE, "run", "--libomp", "touch", "ran").with(variable, "0.5");
    ReportCommandTest.assertRefused(job.run(), variable);
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void aFolderThatNoPreloadPathCanNameStillGetsItsRun() throws Exception {
    assertThat(imbalance("my runs: $1", "meet").succeeded().err())
        .contains("only ranks on this node");
    assertThat(folder.resolve("my runs: $1").toFile().list())
        .containsOnly("run.json", "report.html");
  }

  private Job.Result imbalance(String output, String ending) throws Exception {
    List<String> job = Job.words(Job.mpirun(2), Job.compile(folder, "imbalance"), ending);
    return Job.in(folder, Job.measured(output), job).run();
  }

  private Job shell(String script) throws Exception {
    return Job.in(folder, Job.measured("out"), "sh", "-c", script);
  }
}
