package io.github.rankgauge.cli;

import static io.github.rankgauge.cli.ReportCommandTest.report;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.rankgauge.mpi.Mpi;
import io.github.rankgauge.testing.Job;
import io.github.rankgauge.testing.Site;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A report is of its own job, whatever else lies in the folder. */
class OwnJobTest {
  @TempDir Path folder;

  @Test
  void anEarlierJobsProfileStaysWithItsRun() throws Exception {
    List<String> job = Job.words(Job.mpirun(2), Job.compile(folder, "imbalance"));
    Job.in(folder, probed("--profile out"), job).run().succeeded();
    Job.Result next = Job.in(folder, Job.measured("out"), job).run().succeeded();
    assertThat(next.err()).doesNotContain("whole profile");
    assertThat(out().resolve("profile.json")).doesNotExist();
    assertThat(report(out().resolve("run.1.json"), "--format", "html").out())
        .contains("id=\"flame-graph\"");

    Files.copy(out().resolve("stacks.1.bin"), out().resolve("stacks.bin"));
    assertThat(report(out(), "--format", "html").out()).doesNotContain("id=\"flame-graph\"");
  }

  @Test
  void aCopiedFolderGivesItsLatestJobWhateverItsFilesTimes() throws Exception {
    List<String> lives = Job.words(Job.mpirun(1), Job.compile(folder, "unusual"));
    Job.in(folder, probed("out"), lives).run().succeeded();
    Job.in(folder, probed("out"), Job.mpirun(2), Job.compile(folder, "dying"), "abort").run();
    DyingJobTest.await(() -> report(out()).out().contains("called MPI_Abort"));
    DyingJobTest.await(() -> DyingJobTest.watchersOf(out()).isEmpty());
    setTimes("snapshot-", 1000);
    assertThat(report(out()).out()).startsWith("dying");

    Job.in(folder, probed("out"), lives).run().succeeded();
    setTimes("run.", 0);
    assertThat(report(out()).out()).startsWith("unusual");
  }

  @Tag("full")
  @Test
  void aRecorderOfAnotherReleaseDrawsOneWarningAndTheCallsStillCount() throws Exception {
    Path source =
        Files.writeString(
            folder.resolve("other.c"), "char rankgauge_recorder[512], rankgauge_measuring;");
    Path other = folder.resolve("librankgauge_recorder_1.so");
    Job.in(folder, "gcc", "-shared", "-fPIC", source, "-o", other).run().succeeded();
    Path program = Job.compile(folder, "unusual", "-Wl,--no-as-needed", other.toString());
    Job job = Job.in(folder, Job.measured("out"), Job.mpirun(2), program);
    assertThat(job.run().succeeded().err()).containsOnlyOnce("regions need the newer jar");
    assertThat(Job.report(out()).at("/calls/MPI_Barrier/count").asInt()).isEqualTo(6);

    Path hello = Job.PROJECT.resolve("examples/Hello.java");
    Job newerJar =
        Job.in(folder, Job.mpirun(2), "LD_PRELOAD=" + other, Job.jvm("-cp", Job.CLI_JAR, hello));
    assertThat(newerJar.run().succeeded().err()).containsOnlyOnce("regions need the newer command");
  }

  /** The class names are those of the first release, whose jar a program may still bring. */
  @ParameterizedTest
  @CsvSource({"cli, Agent, its own agent", "natives, NativeLibraries, not measured"})
  void theAgentLetsAProgramWithAnotherReleasesClassesRun(String layer, String name, String said)
      throws Exception {
    String text =
        """
        package io.github.rankgauge.%s;
        public class %s {
          public static void premain(String folder) { System.err.println("its own agent"); }
          public static void main(String[] arguments) {}
        }
        """;
    Path source = Files.writeString(folder.resolve(name + ".java"), text.formatted(layer, name));
    Job.in(folder, Job.jvm("-m", "jdk.compiler/com.sun.tools.javac.Main", "-d", ".", source))
        .run()
        .succeeded();
    String main = "io.github.rankgauge." + layer + "." + name;
    Job job = Job.in(folder, Job.jvm("-javaagent:" + Job.CLI_JAR + "=out", "-cp", ".", main));
    assertThat(job.run().succeeded().err()).contains(said);
  }

  @Test
  void jobsThatHydraGivesOnePortHaveARunEach() throws Exception {
    Site site = Site.MPICH_4;
    Assumptions.assumeTrue(Site.all().contains(site));
    String both = "\"$@\" ./dying abort; sleep 1; \"$@\" ./unusual";
    site.compile(folder, "dying");
    site.compile(folder, "unusual");
    Job.in(folder, Job.measured("out"), "sh", "-c", both, "sh", site.launch(2))
        .with("MPIEXEC_PORT_RANGE", "50000:50100")
        .run()
        .succeeded();
    assertThat(report(out()).out()).startsWith("unusual");
    assertThat(report(out().resolve("run.1.json")).out()).contains("called MPI_Abort");
  }

  @Tag("full")
  @ParameterizedTest
  @MethodSource("io.github.rankgauge.testing.Site#all")
  void jobsThatShareAFolderAtOnceEachReportTheirOwn(Site site) throws Exception {
    Job first =
        Job.in(folder, Job.measured("out"), site.launch(2), site.compile(folder, "imbalance"));
    Job second =
        Job.in(folder, Job.measured("out"), site.launch(2), site.compile(folder, "unusual"));
    first.start();
    assertThat(second.run().succeeded().err()).contains("\nunusual").doesNotContain("\nimbalance");
    assertThat(first.await().succeeded().err()).contains("\nimbalance").doesNotContain("\nunusual");
  }

  @ParameterizedTest
  @MethodSource("io.github.rankgauge.testing.Site#all")
  void theJobsThatOneScriptStartsAtOnceHaveARunEach(Site site) throws Exception {
    List<String> job = Job.words(site.launch(2), site.compile(folder, "imbalance"));
    // One namespace each would give two launchers the same port.
    List<String> inOneNetwork =
        job.subList(job.get(0).equals("unshare") ? Site.ISOLATED.size() : 0, job.size());
    Job.in(
            folder,
            Site.isolated(),
            Job.measured("out"),
            "sh",
            "-c",
            "\"$@\" & \"$@\"; wait",
            "sh",
            inOneNetwork)
        .run()
        .succeeded();
    for (String name : List.of("run.json", "run.1.json")) {
      JsonNode run = report(out().resolve(name), "--format", "json").json();
      assertThat(run.at("/regions/Global/ranks/rank")).hasToString("[0,1]");
    }
  }

  @Tag("full")
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aFolderBeyondAsciiGetsItsRunInTheCLocale(boolean byAgent) throws Exception {
    String script =
        "name=$(printf 'm\\303\\245l'); mkdir $name; cd $name; \"$@\" && test -s $name/run.json";
    List<String> job =
        byAgent
            ? Job.words(
                "sh",
                "-c",
                "java=$1; shift; exec $java -javaagent:$0=$(basename $PWD) \"$@\"",
                Job.CLI_JAR,
                Job.java(getClass()))
            : Job.words(
                "sh",
                "-c",
                "\"$0\" run -o $(basename $PWD) -- \"$@\" && \"$0\" report $(basename $PWD)",
                Job.RANKGAUGE,
                Job.mpirun(1),
                Job.compile(folder, "unusual"));
    // This JVM may be unable to name the folder itself.
    Job.in(folder, "sh", "-c", "(" + script + "); code=$?; rm -r m*l; exit $code", "sh", job)
        .with("LC_ALL", "C")
        .run()
        .succeeded();
  }

  public static void main(String[] arguments) {
    Mpi.run(mpi -> mpi.world().barrier());
  }

  private void setTimes(String start, long millis) throws Exception {
    try (Stream<Path> files = Files.list(out())) {
      for (Path file :
          files.filter(any -> any.getFileName().toString().startsWith(start)).toList()) {
        Files.setLastModifiedTime(file, FileTime.fromMillis(millis));
      }
    }
  }

  private static List<String> probed(String arguments) {
    return List.of(
        "sh", "-c", "eval \"$(\"$0\" probe " + arguments + ")\" && exec \"$@\"", Job.RANKGAUGE);
  }

  private Path out() {
    return folder.resolve("out");
  }
}
