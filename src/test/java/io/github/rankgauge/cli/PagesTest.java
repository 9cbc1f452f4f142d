package io.github.rankgauge.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.rankgauge.analysis.Analysis;
import io.github.rankgauge.measure.Comparison;
import io.github.rankgauge.memory.Bytes;
import io.github.rankgauge.memory.Memory;
import io.github.rankgauge.metrics.Model;
import io.github.rankgauge.monitor.Region;
import io.github.rankgauge.mpi.Comm;
import io.github.rankgauge.mpi.Mpi;
import io.github.rankgauge.mpi.Op;
import io.github.rankgauge.profile.Profile;
import io.github.rankgauge.report.html.BenchPage;
import io.github.rankgauge.report.html.RunPage;
import io.github.rankgauge.run.Run;
import io.github.rankgauge.run.io.RunFile;
import io.github.rankgauge.testing.Browser;
import io.github.rankgauge.testing.Job;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** The pages in a browser, with markup in every text that a user chooses. */
@EnabledIfSystemProperty(
    named = "sites",
    matches = ".+",
    disabledReason = "scripts/test installs Chromium")
class PagesTest {
  private static final String MARKUP = "</script><img src=x>\"&";
  private static final int MOST_BYTES = 5_000_000;

  private static long result;

  @TempDir Path folder;

  @Test
  void aJavaJobsPageLeadsFromItsFindingToTheEvidence() throws Exception {
    Files.writeString(folder.resolve("PagesTest.java"), ("// source " + MARKUP + "\n").repeat(500));
    Job.in(folder, Job.rankgauge("run --profile -o out --"), Job.mpirun(2), Job.java(getClass()))
        .with("UCX_NOTE", "<img>")
        .run()
        .succeeded();
    assertThat(
            Browser.check(
                folder.resolve("out/report.html"),
                "firstScreen",
                "figuresAgree",
                "foldsCalls=4",
                "zooms=.timeline",
                "reads=.timeline|0.6|0.25|Mostly waiting in MPI_Send at PagesTest.java:\\d+ for rank 1\\. Peak memory",
                "reads=.timeline|0.6|0.75|Mostly computing before MPI_Recv",
                "reads=#waits|0.75|0.25|^Rank 0 waits about .* for rank 1\\.",
                "reads=#messages|0.75|0.25|^Rank 0 sends 1 MiB in 1 message to rank 1\\.",
                "reads=#messages|0.25|0.75|^Rank 1 sends nothing to rank 0\\.",
                "finds= mpi_send "))
        .containsPattern(
            "Uneven work costs most, .* rank 0 waits in MPI_Send at PagesTest.java:\\d+ for rank 1, which")
        .contains("// source " + MARKUP, "\n" + MARKUP + "\t2\t", "/<img src=y>", "0-1\t<img>");

    Files.move(folder.resolve("out"), folder.resolve("<img src=x>"));
    Job.in(folder, Job.measured("one"), Job.mpirun(1), Job.java(getClass())).run().succeeded();
    Job.in(folder, Job.rankgauge("compare --scaling strong -o page.html one one"), "<img src=x>")
        .run()
        .succeeded();
    assertThat(Browser.check(folder.resolve("page.html"), "coloursAgree"))
        .contains(
            "[3] <img src=x>",
            "time grew most in the region '" + MARKUP + "' (+",
            "the wait in MPI_Send at PagesTest.java:",
            "From [1] to [2]");
  }

  @Test
  void theTimelineShowsAccessToFiles() throws Exception {
    Path program = Job.compile(folder, "resources", "-g");
    Job.in(folder, Job.measured("out"), Job.mpirun(2), program, "one-writer").run().succeeded();
    assertThat(Browser.check(folder.resolve("out/report.html")))
        .containsPattern("over the whole timeline: the samples show .*\\b[2-5]\\d% file I/O");
  }

  @Test
  void aJobThatHungShowsItsGroups() throws Exception {
    Path program = Job.compile(folder, "hangs", "-g", "-pthread");
    Job.in(folder, Job.rankgauge("run --stop-on-deadlock -o out --"), Job.mpirun(4), program, "tag")
        .mayDeadlock()
        .run();
    assertThat(Browser.check(folder.resolve("out/report.html"), "firstScreen"))
        .contains(
            "The job was deadlocked", "The ranks of each group", "group 3\t2-3\tin MPI_Finalize");
  }

  @Tag("full")
  @Test
  void aJobThatCrashedSaysSoFirst() throws Exception {
    Path program = Job.compile(folder, "faults", "-g");
    Job.in(folder, Job.measured("out"), Job.mpirun(2), program, "crash").run();
    assertThat(Browser.check(folder.resolve("out/report.html"), "firstScreen"))
        .containsPattern("exchange data.\\s+The job did not end normally");
  }

  @Test
  void tenThousandRanksWithALargeProfileMakeASmallPage() throws Exception {
    Path stacks = folder.resolve("stacks");
    Files.write(
        stacks,
        IntStream.range(0, 60_000)
            .mapToObj(
                i ->
                    "main;module"
                        + i % 50
                        + ";a_function_with_a_long_name_"
                        + i
                        + " "
                        + (1 + i % 7))
            .toList());
    Run run = RunFile.read(largeRun(10_000));
    Optional<Profile> profile = Optional.of(Profile.read(List.of(stacks), warning -> {}));
    Path page = folder.resolve("page.html");
    try (Writer out = Files.newBufferedWriter(page)) {
      RunPage.write(Analysis.of(run, Model.HYBRID_V2, Run.GLOBAL, Optional.empty(), profile), out);
    }
    assertThat(Files.size(page)).isLessThan(MOST_BYTES);
    assertThat(
            Browser.check(
                page, "zooms=.timeline", "zooms=#waits", "zooms=#messages", "goesToRank=7777"))
        .containsPattern("\\d,\\d{3} ranks \\(\\d.*\\) wait in")
        .contains("heaviest are here", "The busiest of each 50 ranks");
  }

  @Tag("full")
  @Test
  void aHundredThousandRanksDoToo() throws Exception {
    Job.in(folder, Job.rankgauge("report -o page.html"), largeRun(100_000)).run().succeeded();
    assertThat(Files.size(folder.resolve("page.html"))).isLessThan(MOST_BYTES);
    assertThat(Browser.check(folder.resolve("page.html"), "zooms=.timeline"))
        .contains("ranks take turns");
  }

  @Tag("full")
  @Test
  void lammpsHasTheDiagnosisOfTheReadme() throws Exception {
    Path input = Job.PROJECT.resolve("examples/slab.lammps");
    Job.in(folder, Job.rankgauge("run --profile -o out --"), Job.mpirun(2), "lmp", "-in", input)
        .run()
        .succeeded();
    String readme = Files.readString(Job.PROJECT.resolve("README.md")).replace('\n', ' ');
    String promised = readme.replaceFirst(".*?of the run\\): (.*?\\]\\.) .*", "$1");
    assertThat(
            Browser.check(
                folder.resolve("out/report.html"),
                "firstScreen",
                "figuresAgree",
                "foldsCalls=6",
                "finds=PairLJCut"))
        .contains(promised);
  }

  @Tag("full")
  @Test
  void theFilesOfTheFirstReleaseAndTheEnvironmentHavePages() throws Exception {
    Path stored = Job.PROJECT.resolve("src/test/resources");
    for (String run : List.of("run-version-1.json", "snapshots-version-1")) {
      Job.in(folder, Job.rankgauge("report -o page.html"), stored.resolve(run)).run().succeeded();
      assertThat(Browser.check(folder.resolve("page.html")))
          .contains("Load balance")
          .doesNotContain("Timeline");
    }
    Job.in(folder, Job.mpirun(2), Job.rankgauge("env -o page.html")).run().succeeded();
    assertThat(Browser.check(folder.resolve("page.html")))
        .contains("mpiLibrary\nthe MPI that it uses");
  }

  @Test
  void theMachinesPageHasItsFiguresBySize() throws Exception {
    Job.in(
            folder,
            Job.mpirun(2),
            Job.rankgauge(
                "bench stream pingpong library --sizes 0,8,4K --repetitions 1 -o page.html"))
        .run()
        .succeeded();
    assertThat(Browser.check(folder.resolve("page.html")))
        .contains("latency, which is half of a round trip")
        .containsPattern("\n4 KiB\t[\\d.]+ .?s\n")
        .containsPattern("\n4 KiB\t[\\d.]+ .B/s\n");
  }

  @Tag("full")
  @Test
  void benchmarksStandBesideTheirYardsticks() throws Exception {
    try (Writer out = Files.newBufferedWriter(folder.resolve("page.html"))) {
      BenchPage.write(
          Stream.of(0L, 8L)
              .map(bytes -> new Comparison(MARKUP, bytes, 1e-6, 0, 0, MARKUP, 2e-6, 0.5, 0.4, 0.6))
              .toList(),
          out);
    }
    assertThat(Browser.check(folder.resolve("page.html"))).contains(MARKUP + ", 8 B\t1 us");
  }

  private Path largeRun(int ranks) throws Exception {
    Path program = Job.PROJECT.resolve("src/test/programs/LargeRun.java");
    Job.in(folder, Job.jvm("-cp", Job.CLI_JAR, program, ranks, 3, "large.json")).run().succeeded();
    return folder.resolve("large.json");
  }

  /** Rank 1 is late for a large message. */
  public static void main(String[] arguments) {
    Region marked = Region.named(MARKUP);
    Mpi.run(
        mpi -> {
          Comm world = mpi.world();
          Bytes message = Memory.host().bytes(1 << 20);
          Files.writeString(Path.of("<img src=y>"), "text");
          try (var scope = marked.enter()) {
            compute(100 + 1000L * world.rank());
            if (world.rank() == 1) {
              world.receive(message, 0, 0);
            } else if (world.size() > 1) {
              world.send(message, 1, 0);
            }
            world.allReduce(1, Op.SUM);
          }
        });
  }

  /** Mostly without the clock, in which JFR takes no sample. */
  private static void compute(long millis) {
    for (long end = System.nanoTime() + millis * 1_000_000; System.nanoTime() < end; ) {
      for (int i = 0; i < 100_000; i++) {
        result = result * 31 + i;
      }
    }
  }
}
