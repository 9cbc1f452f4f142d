package io.github.rankgauge.analysis;

import static io.github.rankgauge.analysis.WaitingJobs.onAQuietMachine;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.assertj.core.api.Assumptions.assumeThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.rankgauge.run.FileUse;
import io.github.rankgauge.testing.Job;
import io.github.rankgauge.testing.QuickCases;
import io.github.rankgauge.testing.Site;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The cases of src/test/c/resources.c. */
class FilesAndMemoryTest {
  @TempDir static Path programs;
  private static Path cases;

  @TempDir Path folder;

  @BeforeAll
  static void compile() throws Exception {
    cases = Job.compile(programs, "resources", "-g");
  }

  @Test
  void everyInterfaceIsCountedOnce() throws Exception {
    for (Site site : Site.forSlowTests()) {
      Job.in(
              folder,
              Job.measured("out"),
              site.launch(2),
              site.compile(folder, "resources"),
              "counted")
          .run()
          .succeeded();
      assertThat(analysis().run().files())
          .extracting(
              file ->
                  "%s %s %s %s"
                      .formatted(
                          folder.relativize(Path.of(file.path())),
                          file.ranks(),
                          file.readBytes(),
                          file.writtenBytes()))
          .as(site.name())
          .containsExactlyInAnyOrder(
              "posix-0 0 100 137",
              "posix-1 1 100 137",
              "stdio-0 0 10000 10000",
              "stdio-1 1 10000 10000",
              "shared 0-1 100 8000");
    }
    String json = report("out --format json");
    Files.writeString(folder.resolve("again.json"), json);
    assertThat(report("again.json --format json")).as("a report reads back").isEqualTo(json);
    JsonNode first = Job.report(folder.resolve("out")).at("/files/0");
    assertThat(first.get("seconds").asDouble()).isEqualTo(first.get("time").asDouble() / 1e9 / 2);
    assertThat(report("out --table files")).containsPattern("posix-1 +1 +100 B +137 B +5 ");
    assertThat(report("out --table files --format csv")).contains("/shared,0-1,100,8000,4,");
    assertThat(report("out --format html")).contains("/stdio-0", "Peak memory");
  }

  @Test
  void fortransFilesAreCounted() throws Exception {
    for (Site site : Site.forSlowTests()) {
      Job.in(folder, Job.measured("out"), site.launch(1), site.compileFortran(folder, "writes"))
          .run()
          .succeeded();
      assertThat(analysis().run().files())
          .extracting(file -> Path.of(file.path()).getFileName() + " " + file.writtenBytes())
          .containsExactlyInAnyOrder("own 400", "shared 40");
    }
  }

  @QuickCases(2)
  @ParameterizedTest
  @CsvSource({
    "collective, 0-1, ranks 0-1 write",
    "syncs, , a sync after each",
    "one-writer, 0, One rank writes for all",
    "tiny, , are tiny: 8 B each"
  })
  void slowAccessIsNeitherCommunicationNorASlowCore(String name, String ranks, String words)
      throws Exception {
    // A temporary folder may be in memory, where a sync costs nothing.
    Path disk = Files.createTempDirectory(Job.PROJECT.resolve("target"), name);
    onAQuietMachine(
        () -> {
          Job.in(disk, Job.measured(folder + "/out"), Job.mpirun(2), cases, name).run().succeeded();
          List<Finding> findings = analysis().findings();
          assertThat(findings)
              .as("%s", analysis())
              .extracting(Finding::id)
              .startsWith("file-io")
              .doesNotContain("communication", "slow-core", "bandwidth", "serialization");
          assertThat(findings.get(0).seconds()).isBetween(0.2, 0.6);
          assertThat(findings.get(0).message() + findings.get(0).evidence()).contains(words);
          assertThat(findings.get(0).ranks().orElseThrow()).matches(ranks == null ? "[01]" : ranks);
          assertThat(analysis().warnings()).isEmpty();
        });
  }

  @ParameterizedTest
  @CsvSource({"one-writer", "signalled"})
  void theSamplesHaveTheTimeInFiles(String name) throws Exception {
    measure(name).succeeded();
    Files.writeString(folder.resolve("again.json"), report("out --format json"));
    Analysis analysis = Analysis.of(folder.resolve("again.json"));
    Timeline timeline = analysis.timeline().orElseThrow();
    for (int rank : new int[] {0, 1}) {
      double sampled =
          IntStream.range(0, timeline.instants())
              .filter(instant -> timeline.activity(instant, rank).accessesFile())
              .count();
      double exact = analysis.result().ranks().column("fileTime")[rank];
      assertThat(sampled / timeline.instants())
          .isCloseTo(exact / analysis.result().totals().elapsedTime(), within(0.05));
    }
    assertThat(report("out --format trace")).contains("\"file I/O\"");
  }

  @Test
  void aRegionIsNotBlamedForTheWholeRunsFiles() throws Exception {
    measure("in-region").succeeded();
    assertThat(report("out --region store")).contains("File I/O costs most").doesNotContain("tiny");
  }

  @Test
  void thousandsOfFilesKeepTheirSumsInFewRows() throws Exception {
    measure("many").succeeded();
    List<FileUse> files = analysis().run().files();
    assertThat(files).hasSizeBetween(400, 1000);
    assertThat(files.get(0).path()).endsWith("/step*-*");
    assertThat(files.stream().mapToLong(FileUse::writtenBytes).sum()).isEqualTo(2 * 3000 * 3);
    assertThat(files.stream().mapToLong(FileUse::opens).sum()).isEqualTo(2 * 3000);
    assertThat(report("out")).contains("Keep the files open");
  }

  @ParameterizedTest
  @CsvSource({"leaks, Memory grows steadily: rank 1", "gathers, Memory is uneven: rank 1"})
  void aRankWithTooMuchMemoryIsNamed(String name, String message) throws Exception {
    measure(name).succeeded();
    assertMemoryFinding(message);
  }

  @Tag("full")
  @Test
  void aRankNearItsLimitIsNamed() throws Exception {
    Files.writeString(
        Files.createDirectory(folder.resolve("groups")).resolve("memory.max"), (260 << 20) + "\n");
    Files.writeString(folder.resolve("own"), "0::/\n");
    measure(
            "gathers",
            after("mount --bind groups /sys/fs/cgroup && mount --bind own /proc/$$/cgroup"))
        .succeeded();
    assertMemoryFinding("Memory is near its limit: rank 1");
  }

  @Test
  void aRankThatWasKilledForMemoryIsNamed() throws Exception {
    Files.writeString(folder.resolve("vmstat"), "oom_kill 0\n");
    assertThat(measure("killed", after("mount --bind vmstat /proc/vmstat")).exitCode()).isNotZero();
    assertMemoryFinding("Rank 1 was killed for lack of memory");
    assertThat(Job.report(folder.resolve("out")).get("killedForMemory").asInt()).isOne();
  }

  @Test
  void manyShortSleepsAreDescheduledTime() throws Exception {
    onAQuietMachine(
        () -> {
          double slept = Double.parseDouble(measure("short-sleeps").succeeded().out().strip());
          long[] descheduled = analysis().result().ranks().column("descheduledTime");
          assertThat((double) descheduled[1]).isCloseTo(1e9 * slept, withinPercentage(20));
          assertThat(descheduled[0]).isLessThan(descheduled[1] / 10);
        });
  }

  private static List<String> after(String mounts) {
    assumeThat(Site.isolated()).as("namespaces are allowed").isNotEmpty();
    return List.of("unshare", "--mount", "sh", "-c", mounts + " && exec \"$@\"", "sh");
  }

  private void assertMemoryFinding(String message) throws Exception {
    assertThat(analysis().findings())
        .filteredOn(finding -> finding.id().equals("memory"))
        .singleElement()
        .satisfies(finding -> assertThat(finding.message()).startsWith(message))
        .satisfies(finding -> assertThat(finding.ranks()).contains("1"));
  }

  private Job.Result measure(String name, Object... before) throws Exception {
    return Job.in(folder, Job.measured("out"), Job.mpirun(2), List.of(before), cases, name).run();
  }

  private Analysis analysis() throws Exception {
    return Analysis.of(folder.resolve("out"));
  }

  private String report(String arguments) throws Exception {
    return Job.in(folder, Job.rankgauge("report " + arguments)).run().succeeded().out();
  }
}
