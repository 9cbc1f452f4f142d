package io.github.rankgauge.analysis;

import static io.github.rankgauge.analysis.WaitingJobs.assertFactors;
import static io.github.rankgauge.analysis.WaitingJobs.assertFirstFinding;
import static io.github.rankgauge.analysis.WaitingJobs.onAQuietMachine;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.rankgauge.testing.Job;
import io.github.rankgauge.testing.QuickCases;
import io.github.rankgauge.testing.Site;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The waits of src/test/c/waits.c, against what that program has measured itself. */
class PlantedWaitsTest {
  @TempDir static Path folder;
  private static Path waits;

  @BeforeAll
  static void compile() throws Exception {
    waits = Job.compile(folder, "waits", "-g");
  }

  @QuickCases(4)
  @ParameterizedTest
  @CsvSource({
    "medium, turns, 2, serialization, 0-1",
    "chain, one, 4, uneven-work, 1",
    "sleepy, one, 2, uneven-work, 1",
    "persistent, turns, 2, serialization, 0-1",
    "fence, turns, 2, serialization, 0-1",
    "large, turns, 2, serialization, 0-1",
    "wildcard, turns, 2, serialization, 0-1",
    "sender, one, 2, uneven-work, 1",
    "pairs, each-pair, 4, uneven-work, '1,3'",
    "receiver, one, 2, uneven-work, 1",
    "broadcast, one, 2, uneven-work, 1",
    "reduce, one, 2, uneven-work, 1",
    "barrier, turns, 2, serialization, 0-1",
    "allreduce, one, 4, uneven-work, 1",
    "neighbors, turns, 2, serialization, 0-1",
    "non-blocking, turns, 2, serialization, 0-1",
    "iallreduce, turns, 2, serialization, 0-1",
    "polling, turns, 2, serialization, 0-1",
    "periodic, turns, 2, serialization, 0-1",
    "wildcard, each-pair, 4, uneven-work, '1,3'",
    "large, none, 2, bandwidth, 0-1"
  })
  void theFactorsAndTheFirstFindingAreThePlantedOnes(
      String kind, String pattern, int ranks, String id, String late) throws Exception {
    check(Job.words(Job.mpirun(ranks), waits, kind, pattern), id, late);
  }

  @TestFactory
  Stream<DynamicTest> onEveryOtherMpi() {
    List<String> kinds =
        Site.isFullRun() ? List.of("wildcard", "polling", "iallreduce") : List.of("wildcard");
    return Site.all().stream()
        .filter(site -> site != Site.OPEN_MPI_4)
        .map(
            site ->
                DynamicTest.dynamicTest(
                    site.name(),
                    () -> {
                      Path program =
                          site.compile(
                              Files.createDirectory(folder.resolve(site.name())), "waits", "-g");
                      for (String kind : kinds) {
                        check(
                            Job.words(site.launch(2), program, kind, "turns"),
                            "serialization",
                            "0-1");
                      }
                    }));
  }

  @Tag("full")
  @Test
  void withNoWaitThereIsNothingToFix() throws Exception {
    onAQuietMachine(
        () -> {
          JsonNode own = measure(Job.words(Job.mpirun(2), waits, "barrier", "none"));
          Analysis analysis = Analysis.of(folder.resolve("out"));
          assertFactors(analysis, own);
          assertThat(analysis.findings()).isEmpty();
          assertThat(analysis.toString()).contains("Little is lost to parallelism");
        });
  }

  @Tag("full")
  @Test
  void aSiteWithoutLinesIsItsFunctionOrItsAddress() throws Exception {
    Path bare = Files.createDirectory(folder.resolve("bare"));
    for (String option : List.of("-g0", "-s")) {
      measure(Job.words(Job.mpirun(2), Job.compile(bare, "waits", option), "sender", "one"));
      Wait first = Analysis.of(folder.resolve("out")).waits().get(0);
      assertThat(first.site().orElse(""))
          .matches(option.equals("-s") ? "waits\\+0x\\p{XDigit}+" : "late_sender");
      assertThat(List.of(first.function(), first.ranks(), first.lateRanks()))
          .containsExactly("MPI_Recv", "0", "1");
    }
  }

  @Test
  void theClocksOfTwoNodesAreAlignedThoughTheyDifferAndDrift() throws Exception {
    assumeFalse(Site.isolated().isEmpty(), "there are no network namespaces");
    onAQuietMachine(
        () -> {
          Job.Result job = onTwoNodes().run();
          Analysis analysis = Analysis.of(folder.resolve("nodes"));
          assertFactors(analysis, job.json());
          assertFirstFinding(analysis, "serialization", "0-1", "waits.c:" + job.json().get("line"));
          assertThat(analysis.timeline().orElseThrow().clockError()).isBetween(1L, 500_000L);
          assertThat(job.err()).contains("2 nodes", "clocks were aligned to within");
        });
  }

  @Tag("full")
  @Test
  void withoutAlignedClocksTheFactorsAreUnknown() throws Exception {
    assumeFalse(Site.isolated().isEmpty(), "there are no network namespaces");
    onTwoNodes().with("RANKGAUGE_ALIGN_CLOCKS", "off").run().succeeded();
    Analysis analysis = Analysis.of(folder.resolve("nodes"));
    assertThat(analysis.region("steps").transferTime()).isEmpty();
    assertThat(analysis.waits()).isEmpty();
    assertThat(analysis.warnings()).extracting(Warning::id).contains("unaligned-clocks");
    assertThat(analysis.findings())
        .extracting(Finding::id)
        .contains("communication")
        .doesNotContain("serialization");
  }

  private static Job onTwoNodes() throws Exception {
    return Job.in(
        folder,
        WaitingJobs.onTwoNodes(),
        Job.measured("nodes"),
        WaitingJobs.skewedRanks(folder),
        waits,
        "allreduce",
        "turns");
  }

  private static void check(List<String> job, String id, String late) throws Exception {
    onAQuietMachine(
        () -> {
          JsonNode own = measure(job);
          Analysis analysis = Analysis.of(folder.resolve("out"));
          assertFactors(analysis, own);
          assertFirstFinding(analysis, id, late, "waits.c:" + own.get("line"));
          double lost =
              analysis.region("Global").losses().stream().mapToDouble(loss -> loss.seconds()).sum();
          assertThat(analysis.findings().stream().mapToDouble(Finding::seconds).sum())
              .isLessThan(lost + 1e-6);
        });
  }

  private static JsonNode measure(List<String> job) throws Exception {
    return Job.in(folder, Job.measured("out"), job).run().json();
  }
}
