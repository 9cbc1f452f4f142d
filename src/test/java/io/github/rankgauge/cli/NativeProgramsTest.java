package io.github.rankgauge.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.rankgauge.testing.Job;
import io.github.rankgauge.testing.QuickCases;
import io.github.rankgauge.testing.Site;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** OpenMP, Fortran, the marks for regions, and counters. */
class NativeProgramsTest {
  @TempDir Path folder;

  @Test
  void openMpWithKnownTimes() throws Exception {
    Path program = Job.compile(folder, "hybrid", "-fopenmp");
    List<String> launch = Site.OPEN_MPI_4.launch(2, "--bind-to", "none");
    Job.in(folder, Job.RANKGAUGE, "run", "--libomp", "-o", "out", launch, program)
        .with("KMP_BLOCKTIME", 0)
        .run()
        .succeeded();
    JsonNode regions = report().get("regions");
    assertFactors(regions.get("loop"), 0.6, 0.8, 1, 0.75);
    assertFactors(regions.get("turns"), 0.75, 1, 0.75, 1);
    assertFactors(regions.get("tasks"), 0.75, 0.75, 1, 1);
    assertFactors(regions.get("dependence"), 5 / 8.0, 5 / 6.0, 6 / 8.0, 1);
    assertFactors(regions.get("nested"), 8 / 12.0, 10 / 12.0, 1, 0.8);
    assertFactors(regions.get("mpi"), 0.5, 1, 1, 0.5);
    assertThat(regions.at("/mpi/mpiLoadBalance").asDouble()).isCloseTo(2 / 3.0, within(0.03));
    assertThat(regions.at("/tasks/numOmpTasks").asInt()).isEqualTo(6);
    assertThat(regions.at("/nested/numOmpParallels").asInt()).isEqualTo(6);
    assertThat(regions.at("/nested/numCpus").asInt()).isEqualTo(8);
  }

  @Tag("full")
  @Test
  void libgompsThreadsAreUnknownAndNotPerfect() throws Exception {
    Job.Result result =
        measure(Site.OPEN_MPI_4, Job.compile(folder, "hybrid", "-fopenmp"), "short").run();
    assertThat(result.succeeded().err().replace('\n', ' ')).contains("libgomp", "--libomp");
    assertThat(report().at("/regions/Global/ompLoadBalance").isNull()).isTrue();

    Path unused = Job.compile(folder, "imbalance", "-fopenmp", "-Wl,--no-as-needed", "-lgomp");
    assertThat(measure(Site.OPEN_MPI_4, unused).with("OMP_NUM_THREADS", 2).run().succeeded().err())
        .doesNotContain("libgomp");
  }

  /** An inlined mark would be blamed for the OpenMP construct after it. */
  @Test
  void theMarksStayFunctionsOfTheirOwn() throws Exception {
    Path program = Job.compile(folder, "hybrid", "-fopenmp", "-O2");
    assertThat(Job.in(folder, "nm", program).run().succeeded().out())
        .contains(" t rankgauge_start", " t rankgauge_stop");
  }

  static Stream<Arguments> fortranBindings() {
    // The tests' Intel MPI comes without Fortran modules.
    return Site.all().stream()
        .flatMap(
            site ->
                Stream.of("MPIF_H", "MODULE", "F08")
                    .limit(site == Site.INTEL_MPI ? 1 : 3)
                    .map(form -> Arguments.of(site, form)));
  }

  @QuickCases(3)
  @ParameterizedTest
  @MethodSource("fortranBindings")
  void aFortranCallIsCountedOnce(Site site, String form) throws Exception {
    measure(
            site,
            site.compileFortran(folder, "calls", "-D" + form, "-fallow-argument-mismatch", "-w"))
        .run()
        .succeeded();
    JsonNode run = report();
    assertThat(ProbeTest.countsAndBytes(run.get("calls")))
        .containsExactlyInAnyOrder(
            "Comm_rank 2 0",
            "Send 1 12",
            "Recv 5 92",
            "Barrier 2 0",
            "Allreduce 2 64",
            "Allgatherv 2 16",
            "Alltoallw 2 16",
            "Send_init 2 0",
            "Startall 4 80",
            "Wait 4 0",
            "Request_free 2 0",
            "Comm_dup 2 0",
            "Comm_set_name 2 0",
            "Comm_get_name 2 0",
            "Info_create 2 0",
            "Info_set 2 0",
            "Info_get 2 0",
            "Info_free 2 0");
    assertThat(run.at("/regions/exchange/numMpiCalls").asInt()).isEqualTo(4);
    assertThat(run.at("/regions/exchange/bytesMoved").asInt()).isEqualTo(200);
  }

  @Test
  void marksDoNothingWithoutRankgauge() throws Exception {
    Path inC = Job.compile(folder, "marks", "-no-pie", "-fno-pic");
    for (Path program : List.of(inC, Site.OPEN_MPI_4.compileFortran(folder, "calls", "-DF08"))) {
      assertThat(Job.in(folder, Job.mpirun(2), program).run()).isEqualTo(new Job.Result(0, "", ""));
    }
  }

  @Test
  void anyBytesMayNameARegionAndAWrongMarkIsOneWarning() throws Exception {
    Path program = Job.compile(folder, "marks", "-no-pie", "-fno-pic");
    Job.Result result = Job.in(folder, Job.measured("out"), Job.mpirun(1), program).run();
    assertThat(result.succeeded().err()).containsOnlyOnce("is ignored").contains("'never started'");
    assertThat(report().get("regions").fieldNames())
        .toIterable()
        .containsExactly(
            "Global",
            "before MPI",
            "",
            "a \"b\",\n=\\",
            "größe 😀",
            "caf\\xE9",
            "\\xED\\xA0\\x80\\xC3");
    assertThat(report().at("/regions/before MPI/numMpiCalls").asInt()).isEqualTo(5);
    assertThat(report().at("/regions/before MPI/bytesMoved").asLong()).isEqualTo(5_000_000_000L);
  }

  @Tag("full")
  @ParameterizedTest
  @ValueSource(strings = {"sampled", "exact", "off"})
  void countersCoverUsefulTimeAlone(String mode) throws Exception {
    Path counters = Job.compile(folder, "soft_counters", "-shared", "-fPIC");
    measure(Site.OPEN_MPI_4, Job.compile(folder, "imbalance"))
        .with("LD_PRELOAD", counters)
        .with("RANKGAUGE_COUNTERS", mode)
        .run()
        .succeeded();
    JsonNode global = report().at("/regions/Global");
    if (mode.equals("off")) {
      assertThat(global.get("cycles").isNull()).isTrue();
      return;
    }
    Assumptions.assumeFalse(
        global.get("cycles").isNull() && !kernelGrantsEvents(), "the kernel grants no events");
    double onCpu = global.get("usefulTime").asDouble() - global.get("descheduledTime").asDouble();
    assertThat(global.get("cycles").asDouble() / onCpu).isCloseTo(1, within(0.1));
    assertThat(global.get("instructions").asDouble() / onCpu).isCloseTo(1, within(0.1));
  }

  private boolean kernelGrantsEvents() throws Exception {
    return Job.in(folder, Job.compile(folder, "soft_counters", "-DPROBE_KERNEL")).run().exitCode()
        == 0;
  }

  private Job measure(Site site, Object... command) throws Exception {
    return Job.in(folder, Job.measured("out"), site.launch(2), List.of(command));
  }

  private JsonNode report() throws Exception {
    return ReportCommandTest.report(folder.resolve("out"), "--format", "json").json();
  }

  private static void assertFactors(JsonNode region, double... expected) {
    double[] found =
        Stream.of("ParallelEfficiency", "LoadBalance", "SchedulingEfficiency", "CoverageEfficiency")
            .mapToDouble(key -> region.get("omp" + key).asDouble())
            .toArray();
    assertThat(found).containsExactly(expected, within(0.03));
  }
}
