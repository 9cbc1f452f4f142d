package io.github.rankgauge.analysis;

import static io.github.rankgauge.analysis.WaitingJobs.onAQuietMachine;
import static io.github.rankgauge.analysis.WaitingJobs.siteIn;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.rankgauge.environment.Problem;
import io.github.rankgauge.profile.Profile;
import io.github.rankgauge.profile.SourceLine;
import io.github.rankgauge.testing.Job;
import io.github.rankgauge.testing.QuickCases;
import io.github.rankgauge.testing.Site;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each program with uneven work prints what balancing would save. */
class NativeProfileTest {
  private static final String[] OPTIMIZED = {
    "-O2", "-g", "-fomit-frame-pointer", "-Wl,--no-as-needed", "-lm"
  };

  @TempDir Path folder;

  @Test
  void inC() throws Exception {
    for (Site site : Site.forSlowTests()) {
      Path program = site.compile(folder, "uneven", OPTIMIZED);
      assertFirstLoss("series", siteIn("c/uneven.c", "// uneven"), site.launch(2), program);
      assertThat(timeIn("main;assemble;series")).isCloseTo(1.2e9, withinPercentage(15));
      assertThat(timeIn("main;MPI_Barrier")).isCloseTo(0.8e9, withinPercentage(15));
      assertThat(timeIn("main;rest;.*;\\[off the CPU]")).isCloseTo(0.4e9, withinPercentage(25));
    }
    assertThat(rankgauge("profile out --view lines").out()).contains("sum += pow(1.5 + i, sink);");
    assertThat(rankgauge("report out").out())
        .containsPattern("Hottest function(.*\n){1,6}smooth .* at uneven.c:");
    JsonNode line = rankgauge("profile out --format json").json().at("/lines/0");
    assertThat(line.get("file").asText()).isEqualTo(Job.PROJECT + "/src/test/c/uneven.c");
    assertThat(line.get("function").asText()).isEqualTo("series");
    assertThat(line.at("/exclusive/maxRank").asInt()).isOne();
  }

  @Tag("full")
  @Test
  void ranksThatAreLateInTurnAreToldWhereTheyWork() throws Exception {
    Path program = Job.compile(folder, "wait_cases", "-g", "-fno-inline");
    onAQuietMachine(
        () -> {
          profiled(Job.mpirun(2), program, "long").succeeded();
          Finding first = Analysis.of(folder.resolve("out")).findings().get(0);
          assertThat(first.id()).isEqualTo("serialization");
          assertThat(first.evidence()).contains("They work longest in work (wait_cases.c:");
        });
  }

  @Test
  void inCppWithASeparateDebugFile() throws Exception {
    shell(
        "mpicxx -O2 -g $0/src/test/cpp/mpi/uneven.cpp -o app; mkdir .debug; objcopy --only-keep-debug app .debug/info");
    shell("strip app; objcopy --add-gnu-debuglink=.debug/info app");
    assertFirstLoss(
        "mesh::Grid::refine", siteIn("cpp/mpi/uneven.cpp", "// uneven"), Job.mpirun(2), "./app");
  }

  @Test
  void inFortranWithOpenMp() throws Exception {
    shell("mpif90 -O2 -g -fopenmp $0/examples/heat.f90 -o app");
    assertFirstLoss(
        "rod::relax",
        "heat.f90:10",
        Job.mpirun(2),
        "env",
        "OMP_NUM_THREADS=2",
        "OMP_WAIT_POLICY=passive",
        "./app");
    Profile profile = profile();
    assertThat(timeIn(".*rod::relax"))
        .as("both threads' work, in one place")
        .isEqualTo(timeIn("main;(heat;)?rod::relax"))
        .isGreaterThan(1.15 * (double) profile.inclusive(0, Profile.MAIN_THREAD_WORK).sum());
  }

  @Test
  void inPythonWithNumPy() throws Exception {
    assertFirstLoss(
        "spectra.largest",
        "spectra.py:14",
        Job.mpirun(2),
        "env",
        "OPENBLAS_NUM_THREADS=1",
        "PYTHONDONTWRITEBYTECODE=1",
        "PYTHONPATH=" + Job.PROJECT.resolve("include"),
        "/usr/bin/python3",
        "-m",
        "mpi4py",
        Job.PROJECT.resolve("examples/spectra.py"));
    assertThat(
            timeIn(
                "(.*;)?spectra.<module>;.*;spectra.largest;(.*;)?linalg.eigvalsh \\[numpy];.*dsyevd[^;]*"))
        .isPositive();
    Analysis analysis = Analysis.of(folder.resolve("out"));
    assertThat(analysis.run().program()).isEqualTo("spectra.py");
    assertThat(analysis.regions()).containsExactlyInAnyOrder("Global", "solve");
  }

  @Test
  void pythonsMarksDoNothingWithoutTheProbe() throws Exception {
    String script =
        "import rankgauge as r; r.moved('a', 8); print(r.region('a')(lambda x: x + 1)(1))";
    Job job = Job.in(folder, "/usr/bin/python3", "-B", "-c", script);
    assertThat(job.with("PYTHONPATH", Job.PROJECT.resolve("include")).run().succeeded().out())
        .isEqualTo("2\n");
  }

  @Tag("full")
  @ParameterizedTest
  @ValueSource(strings = {"3.9", "3.10", "3.11", "3.12", "3.13", "3.14", "3.15"})
  void eachPythonHasItsLines(String version) throws Exception {
    Path python = Job.PROJECT.resolve("target/tools/python" + version + "/bin/python3");
    onAQuietMachine(
        () -> {
          profiled(Job.mpirun(1), python, Job.PROJECT.resolve("src/test/python/lines.py"))
              .succeeded();
          List<SourceLine> lines = profile().lines();
          for (String mark : List.of("# in a method", "# on a thread")) {
            String site = siteIn("python/lines.py", mark);
            assertThat(lines)
                .filteredOn(line -> line.site().equals(site))
                .singleElement()
                .satisfies(
                    line ->
                        assertThat((double) line.exclusive().sum())
                            .isCloseTo(0.6e9, withinPercentage(15)))
                .satisfies(
                    line ->
                        assertThat(line.function()).matches("lines.(pieces|(\u00c9tape.)?work)"));
          }
        });
  }

  @Tag("full")
  @Test
  void theWalkThroughWorks() throws Exception {
    String page = Files.readString(Job.PROJECT.resolve("docs/measuring.md"));
    String commands =
        Pattern.compile("(?s)```sh\n(.*?)```")
            .matcher(page)
            .results()
            .map(block -> block.group(1))
            .collect(Collectors.joining());
    shell("cp -r $0/examples $0/include .; mkdir target");
    onAQuietMachine(
        () -> {
          Job.Result result =
              Job.in(
                      folder,
                      Site.isolated(),
                      "bash",
                      "-ec",
                      "PATH=$0/target/bin:$PATH\n" + commands,
                      Job.PROJECT)
                  .run()
                  .succeeded();
          List<String> promised =
              Pattern.compile("(?s)\\): (rank \\d waits.*?)\n```")
                  .matcher(page)
                  .results()
                  .map(quote -> quote.group(1).replace('\n', ' '))
                  .toList();
          assertThat(promised).hasSize(3);
          assertThat(result.err().replace('\n', ' ')).contains(promised);
          for (String fixed : List.of("heat-2", "spectra-2")) {
            assertThat(
                    Analysis.of(folder.resolve("target").resolve(fixed))
                        .region("Global")
                        .mpiLoadBalance()
                        .orElseThrow())
                .isGreaterThan(0.9);
          }
        });
  }

  @Test
  void aStrippedJobThatDiesKeepsItsFunctionsAndGetsAHint() throws Exception {
    Path program = Job.compile(folder, "uneven", "-s", "-Wl,--no-as-needed", "-lm");
    Job.Result job = profiled(Job.mpirun(2), program, "dies");
    assertThat(job.exitCode()).isNotZero();
    assertThat(job.err()).contains("Build with -g");
    assertThat(timeIn("(uneven\\+0x\\w+;){2,3}pow \\[libm.*6]")).isPositive();
    assertThat(
            IntStream.range(1, profile().size())
                .mapToObj(profile()::frame)
                .filter(frame -> frame.startsWith("uneven+"))
                .distinct())
        .hasSizeBetween(4, 7);
    assertThat(timeIn("[^;]*")).isBetween(2.5e9, 6e9);
    assertThat(folder.resolve("out").toFile().list())
        .containsOnly("run.json", "profile.json", "report.html");
  }

  @Tag("full")
  @Test
  void theSnapshotsAloneHaveTheProfile() throws Exception {
    Path program = Job.compile(folder, "uneven", OPTIMIZED);
    String script = "eval \"$($0 probe --profile out)\"; \"$@\"; sleep 1";
    Job.in(folder, "bash", "-c", script, Job.RANKGAUGE, Job.mpirun(2), program, "dies").run();
    assertThat(folder.resolve("out/run.json")).doesNotExist();
    assertThat(timeIn("main;assemble;series")).isGreaterThan(0.8e9);
    assertThat(rankgauge("report out").out()).contains("Hottest function");
  }

  @Test
  void whereTheKernelRefusesTheReportSaysWhatIsMissing() throws Exception {
    Job.Result job =
        profiled(Job.mpirun(2), Job.compile(folder, "uneven", OPTIMIZED), "refused").succeeded();
    assertThat(job.err()).contains("perf_event_paranoid");
    assertThat(timeIn("main;MPI_Barrier"))
        .isCloseTo(
            Job.report(folder.resolve("out")).at("/regions/Global/mpiTime").asDouble(),
            withinPercentage(5));
  }

  @Test
  void aLibraryThatIsWrittenOverKeepsTheProfileAndLosesOnlyItsNames() throws Exception {
    shell(
        "for name in first second; do gcc -shared -fPIC -Wl,--build-id=none -DWORK=$name $0/src/test/c/reloads.c -o $name; done");
    profiled(Job.mpirun(1), Job.compile(folder, "reloads"), "first", "second").succeeded();
    assertThat(timeIn("\\[not sampled: the watcher.*")).isZero();
    assertThat(timeIn("(.*;)?second.*")).as("the last of twelve steps").isLessThan(0.1e9);
    assertThat(timeIn("(.*;)?(generated.so\\+0x\\w+|\\[unknown])")).isGreaterThan(0.25e9);
  }

  @QuickCases(1)
  @ParameterizedTest
  @ValueSource(ints = {2, 30})
  void aRestlessProgramIsNotHarmed(int seconds) throws Exception {
    shell("mpicxx -O2 -g -pthread $0/src/test/cpp/mpi/restless.cpp -o app");
    profiled(Job.mpirun(2), "./app", seconds).succeeded();
    assertThat(timeIn("(.*;)?onSmallStack")).isPositive().isEqualTo(timeIn("onSmallStack"));
    assertThat(timeIn("\\[truncated]")).isLessThan(0.05 * timeIn("[^;]*"));
  }

  private void assertFirstLoss(String function, String site, Object... command) throws Exception {
    onAQuietMachine(
        () -> {
          double saving =
              Double.parseDouble(profiled(command).succeeded().out().strip().split(" ", -1)[0]);
          Profile profile = profile();
          Profile.Imbalance first = profile.imbalances().get(0);
          assertThat(profile.frame(first.node())).isEqualTo(function);
          assertThat(profile.lineOf(first).map(SourceLine::site)).contains(site);
          assertThat(first.saving()).isCloseTo(1e9 * saving, withinPercentage(10));
          Analysis analysis = Analysis.of(folder.resolve("out"));
          if (analysis.run().environment().problem(Problem.OVERSUBSCRIBED).isPresent()) {
            return;
          }
          assertThat(analysis.findings())
              .extracting(Finding::message)
              .anyMatch(
                  message ->
                      message.contains(
                          "for rank 1, which spends that time in " + function + " (" + site + ")"));
        });
  }

  /** Of the nodes whose frames, joined by semicolons, match. */
  private double timeIn(String path) throws Exception {
    Profile profile = profile();
    return IntStream.range(1, profile.size())
        .filter(node -> String.join(";", profile.path(node)).matches(path))
        .mapToDouble(node -> (double) profile.inclusive(node).sum())
        .sum();
  }

  private Profile profile() throws Exception {
    return Profile.read(List.of(folder.resolve("out")), warning -> {});
  }

  private Job.Result profiled(Object... command) throws Exception {
    return Job.in(folder, Job.rankgauge("run -o out --profile --"), List.of(command)).run();
  }

  private Job.Result rankgauge(String arguments) throws Exception {
    return Job.in(folder, Job.rankgauge(arguments)).run().succeeded();
  }

  private void shell(String script) throws Exception {
    Job.in(folder, "sh", "-ec", script, Job.PROJECT).run().succeeded();
  }
}
