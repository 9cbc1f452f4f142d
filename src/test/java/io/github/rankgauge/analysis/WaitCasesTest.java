package io.github.rankgauge.analysis;

import static io.github.rankgauge.analysis.WaitingJobs.TOLERANCE;
import static io.github.rankgauge.analysis.WaitingJobs.assertFactor;
import static io.github.rankgauge.analysis.WaitingJobs.onAQuietMachine;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.rankgauge.metrics.Factor;
import io.github.rankgauge.run.Traffic;
import io.github.rankgauge.testing.Job;
import io.github.rankgauge.testing.QuickCases;
import io.github.rankgauge.testing.Site;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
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
import org.junit.jupiter.params.provider.ValueSource;

/** The cases of src/test/c/wait_cases.c, and how each format shows them. */
class WaitCasesTest {
  private static final Path FIRST_RELEASE =
      Job.PROJECT.resolve("src/test/resources/run-version-1.json");

  @TempDir static Path folder;
  private static Path cases;

  @BeforeAll
  static void compile() throws Exception {
    cases = Job.compile(folder, "wait_cases", "-g");
  }

  @Test
  void aRankThatOnlyPollsWaitsButNotForTalp() throws Exception {
    onAQuietMachine(
        () -> {
          Analysis analysis = measure("only-polls", 2);
          assertFactor(analysis.region("Global"), Factor.MPI_LOAD_BALANCE, 0.5);
          assertThat(analysis.waits().get(0).function()).isEqualTo("MPI_Test");
          assertThat(analysis.warnings()).isEmpty();
        });
    JsonNode own = Job.report(folder.resolve("only-polls")).at("/regions/Global");
    JsonNode talp = report("only-polls --format talp").json().at("/Application/Global");
    double polling = own.get("pollingTime").asDouble();
    assertThat(polling).isGreaterThan(1e7);
    assertThat(talp.get("usefulTime").asDouble())
        .isCloseTo(own.get("usefulTime").asDouble() + polling, within(2.0));
    assertThat(talp.get("mpiLoadBalance").asDouble())
        .isCloseTo(
            talp.get("usefulTime").asDouble() / 2 / talp.get("maxUsefulNormdProc").asDouble(),
            within(1e-6));
    JsonNode notes =
        Job.in(folder, Job.rankgauge("compare --format json only-polls"), FIRST_RELEASE)
            .run()
            .json()
            .get("notes");
    assertThat(notes.toString())
        .containsOnlyOnce("run-version-1.json counts the time between the tests");
  }

  @QuickCases(1)
  @ParameterizedTest
  @ValueSource(strings = {"works-briefly", "works-long"})
  void workBetweenTestsStaysUseful(String name) throws Exception {
    onAQuietMachine(
        () -> assertFactor(measure(name, 2).region("Global"), Factor.MPI_LOAD_BALANCE, 1));
  }

  @QuickCases(1)
  @ParameterizedTest
  @CsvSource({"slow-start, at start-up, MPI_Barrier", "slow-end, in the last, MPI_Finalize"})
  void aLossOfOnePhaseIsPlacedInIt(String name, String phase, String function) throws Exception {
    onAQuietMachine(
        () ->
            assertThat(measure(name, 2).findings().get(0).message())
                .contains("rank 0 waits in " + function, "for rank 1, mostly " + phase));
  }

  @Test
  void pollsWithoutTheClockAreAllCountedAndTakeNoWorkForWaiting() throws Exception {
    onAQuietMachine(
        () -> {
          Analysis analysis = measure("polls-in-bursts", 2);
          assertThat(analysis.run().region("Global").ranks().perCpu("usefulTime", 0))
              .isCloseTo(0.4e9, within(0.02e9));
          assertThat(analysis.warnings()).isEmpty();
        });
    assertThat(Job.report(folder.resolve("polls-in-bursts")).at("/calls/MPI_Test/count").asInt())
        .isEqualTo(300_000);
  }

  @Test
  void aLoopThatSpinsAndThenSleepsWaitsThroughout() throws Exception {
    onAQuietMachine(
        () ->
            assertFactor(measure("backs-off", 2).region("Global"), Factor.MPI_LOAD_BALANCE, 0.75));
  }

  @Test
  void aReportStatesWhatMeasuringTookAndWarnsIfThatIsMuch() throws Exception {
    assertThat(measure("only-calls", 1).warnings()).extracting(Warning::id).contains("overhead");
    assertThat(report("only-calls").out()).containsPattern("Measuring took about [0-9.]+% of");
    assertThat(Job.report(folder.resolve("only-calls")).get("overhead").asDouble())
        .isBetween(0.1, 1.0);
    assertThat(Job.report(FIRST_RELEASE).get("overhead").isNull()).isTrue();
  }

  @Test
  void theSamplesSurviveAKilledJob() throws Exception {
    onAQuietMachine(
        () -> {
          assertThat(
                  Job.in(folder, Job.measured("killed"), Job.mpirun(2), cases, "killed")
                      .run()
                      .exitCode())
              .isNotZero();
          Analysis analysis = Analysis.of(folder.resolve("killed"));
          assertThat(analysis.run().complete()).isFalse();
          Wait first = analysis.waits().get(0);
          assertThat(first.site().orElse("")).matches("wait_cases.c:\\d+");
          assertThat(first.lateRanks()).isEqualTo("0-1");
          assertThat(first.seconds()).isCloseTo(0.3, within(0.05));
          assertThat(analysis.toString())
              .contains("failed within two seconds")
              .doesNotContain("costs");
        });
  }

  @Tag("full")
  @Test
  void aLongerJobHasLongerStepsAndNoMoreSamples() throws Exception {
    onAQuietMachine(
        () -> {
          Analysis analysis = measure("long", 2);
          assertThat(analysis.run().states().level()).isGreaterThanOrEqualTo(2);
          assertThat(analysis.timeline().orElseThrow().instants()).isBetween(2000, 4100);
          assertFactor(analysis.region("Global"), Factor.MPI_SERIALIZATION_EFFICIENCY, 2.0 / 3);
        });
  }

  @Test
  void eachRegionHasItsOwnFactorsInEveryFormat() throws Exception {
    onAQuietMachine(
        () -> {
          Analysis analysis = measure("regions", 2);
          assertFactor(analysis.region("turns"), Factor.MPI_SERIALIZATION_EFFICIENCY, 2.0 / 3);
          assertFactor(analysis.region("even"), Factor.MPI_SERIALIZATION_EFFICIENCY, 1);
          assertFactor(analysis.region("outer"), Factor.MPI_SERIALIZATION_EFFICIENCY, 5.0 / 6);
          assertThat(analysis.region("brief").get(Factor.MPI_TRANSFER_EFFICIENCY)).isEmpty();
          assertTrace(report("regions --format trace").json().get("traceEvents"));
        });
    String json = report("regions --format json").out();
    Files.writeString(folder.resolve("again.json"), json);
    assertThat(report("again.json --format json").out()).as("a report reads back").isEqualTo(json);
    JsonNode turns = Job.report(folder.resolve("regions")).at("/regions/turns");
    double serialization = turns.get("mpiSerializationEfficiency").asDouble();
    assertThat(serialization * turns.get("mpiTransferEfficiency").asDouble())
        .isCloseTo(turns.get("mpiCommunicationEfficiency").asDouble(), within(1e-9));
    assertThat(turns.get("mpiTransferEfficiencyError").asDouble()).isBetween(1e-6, TOLERANCE);
    assertThat(report("regions --format csv").out())
        .contains("mpiSerializationEfficiency", "," + serialization + ",");
    assertThat(report("regions --region turns").out())
        .containsPattern("Serialization +0\\.6\\d .*\\+-0\\.0");
    assertThat(report("regions --format html").out())
        .contains("Serialization", "Who waits for whom", "wait_cases.c:");
    assertThat(report("regions --region turns --format html").out())
        .contains("a rank was outside the region", "not recorded by region");
    assertThat(report("regions --table regions").out())
        .containsPattern("\nturns +2 .* 0\\.6\\d +[01]\\.\\d\\d\n");
    assertThat(report("regions --table waits").out())
        .containsPattern("\nMPI_Barrier +wait_cases.c:\\d+ .* 0-1 +0-1");
    assertThat(report("regions --table ranks").out().lines()).hasSize(3);
    assertThat(
            Job.in(folder, Job.rankgauge("compare regions"), FIRST_RELEASE).run().succeeded().out())
        .containsPattern("Serialization +0\\.8\\d +n/a");
  }

  @TestFactory
  Stream<DynamicTest> messagesAreCountedInWorldRanks() {
    return Site.forSlowTests().stream()
        .map(
            site ->
                DynamicTest.dynamicTest(
                    site.name(),
                    () -> {
                      Path program =
                          site.compile(
                              Files.createDirectory(folder.resolve(site.name())), "wait_cases");
                      Job.in(folder, Job.measured("sent"), site.launch(3), program, "traffic")
                          .run()
                          .succeeded();
                      List<Traffic> known = new ArrayList<>();
                      for (int rank = 0; rank < 3; rank++) {
                        known.add(new Traffic(rank, (rank + 1) % 3, 3, 1020));
                        known.add(new Traffic(rank, (rank + 2) % 3, 1, 100));
                      }
                      assertThat(Analysis.of(folder.resolve("sent")).run().traffic())
                          .containsExactlyInAnyOrderElementsOf(known);
                    }));
  }

  @Tag("full")
  @Test
  void anIntercommunicatorsPeersAreOnItsOtherSide() throws Exception {
    onAQuietMachine(
        () -> {
          Wait first = measure("across-groups", 3).waits().get(0);
          assertThat(List.of(first.function(), first.ranks(), first.lateRanks()))
              .containsExactly("MPI_Allreduce", "0-1", "2");
        });
    assertThat(Job.report(folder.resolve("across-groups")).get("messages"))
        .hasToString("[{\"from\":2,\"to\":1,\"count\":1,\"bytes\":5}]");
    assertThat(report("across-groups --table messages --format csv").out())
        .isEqualTo("from,to,count,bytes\n2,1,1,5\n");
  }

  @Test
  void testsThatFarOutnumberTheMessagesAreNamed() throws Exception {
    onAQuietMachine(
        () -> assertThat(measure("tests-often", 2).findings().get(0).id()).isEqualTo("polling"));
  }

  @Test
  void nullRequestsAndQueriesDoNotEndALoopOfPolls() throws Exception {
    onAQuietMachine(
        () -> {
          Analysis analysis = measure("tests-each", 2);
          assertFactor(analysis.region("Global"), Factor.MPI_LOAD_BALANCE, 0.5);
          Wait first = analysis.waits().get(0);
          assertThat(List.of(first.function(), first.lateRanks())).containsExactly("MPI_Test", "1");
          assertThat(first.seconds()).isCloseTo(0.2, within(0.03));
        });
  }

  @Test
  void workBetweenQueriesStaysUseful() throws Exception {
    assertThat(measure("works-between-queries", 2).region("Global").totals().pollingTime())
        .isLessThan(1_000_000);
  }

  @Test
  void aRankHasNotArrivedAtAQueryOrAPollThatFails() throws Exception {
    onAQuietMachine(
        () ->
            assertThat(measure("one-of-two-is-late", 3).waits())
                .filteredOn(wait -> wait.function().equals("MPI_Waitall"))
                .extracting(Wait::lateRanks)
                .containsExactly("2"));
  }

  @QuickCases(1)
  @ParameterizedTest
  @ValueSource(strings = {"overlapped", "many-large", "puts"})
  void copyingIsTheTransferOfLargeMessages(String name) throws Exception {
    onAQuietMachine(
        () -> {
          Analysis analysis = measure(name, 2);
          MpiTimes times =
              new MpiTimes(
                  analysis.timeline().orElseThrow(), "Global", analysis.run().region("Global"));
          assertThat(times.nanos(Timeline.Use.LARGE_TRANSFER::equals))
              .isGreaterThan(0.75 * times.nanos(any -> true));
        });
  }

  @TestFactory
  Stream<DynamicTest> handlesAndStatusesStayTheProgramsOwn() {
    return Stream.of(Site.OPEN_MPI_4, Site.MPICH_4)
        .map(site -> DynamicTest.dynamicTest(site.name(), () -> useHandles(site)));
  }

  private static void useHandles(Site site) throws Exception {
    Path program =
        site.compile(Files.createTempDirectory(folder, "handles"), "handles", "-pthread");
    for (String name : List.of("freed-in-use", "truncated", "stale-request")) {
      Job.Result job = Job.in(folder, Job.measured(name), site.launch(2), program, name).run();
      assertThat(job.succeeded().out()).isEqualTo(name.equals("truncated") ? "fails: 1\n" : "");
      assertThat(Analysis.of(folder.resolve(name)).run().complete()).isTrue();
    }
    assertThat(Job.report(folder.resolve("freed-in-use")).at("/calls/MPI_Sendrecv/bytes").asInt())
        .isEqualTo(8);
  }

  @Test
  void aJobOfMillisecondsGetsNoAdvice() throws Exception {
    onAQuietMachine(
        () ->
            assertThat(measure("brief", 2).toString())
                .contains("lasted only")
                .doesNotContain("costs"));
  }

  @Test
  void aRunOfTheFirstReleaseHasNoneOfThis() throws Exception {
    JsonNode old = Job.report(FIRST_RELEASE);
    assertThat(old.at("/regions/Global/mpiSerializationEfficiency").isNull()).isTrue();
    assertThat(old.at("/regions/Global/mpiTransferEfficiency").isNull()).isTrue();
    assertThat(old.get("waits")).isEmpty();
    Job.Result trace = Job.in(folder, Job.rankgauge("report --format trace"), FIRST_RELEASE).run();
    assertThat(trace.exitCode()).isOne();
    assertThat(trace.err()).contains("has no timeline");
  }

  /** Each rank's slices follow each other, and it waits for the other rank for 120 ms. */
  private static void assertTrace(JsonNode events) {
    long[] ends = new long[3];
    long[] waited = new long[3];
    for (JsonNode event : events) {
      int thread = event.get("tid").asInt();
      if (event.get("ph").asText().equals("X")) {
        assertThat(event.get("ts").asLong()).isGreaterThanOrEqualTo(ends[thread]);
        ends[thread] = event.get("ts").asLong() + event.get("dur").asLong();
        waited[thread] +=
            event.at("/args/waitsFor").asInt(-1) == 2 - thread ? event.get("dur").asLong() : 0;
      }
    }
    assertThat(List.of(waited[1], waited[2]))
        .allSatisfy(micros -> assertThat(micros).isBetween(100_000L, 160_000L));
  }

  private static Analysis measure(String name, int ranks) throws Exception {
    Job.in(folder, Job.measured(name), Job.mpirun(ranks), cases, name).run().succeeded();
    return Analysis.of(folder.resolve(name));
  }

  private static Job.Result report(String arguments) throws Exception {
    return Job.in(folder, Job.rankgauge("report " + arguments)).run().succeeded();
  }
}
