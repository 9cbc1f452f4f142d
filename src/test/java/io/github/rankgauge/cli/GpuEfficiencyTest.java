package io.github.rankgauge.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.github.rankgauge.cuda.Device;
import io.github.rankgauge.cuda.Kernel;
import io.github.rankgauge.monitor.Monitor;
import io.github.rankgauge.monitor.Region;
import io.github.rankgauge.mpi.Mpi;
import io.github.rankgauge.testing.Gpu;
import io.github.rankgauge.testing.Job;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The scenarios and their times are those of src/test/c/cuda/known_times.c. */
class GpuEfficiencyTest {
  private static final double TOLERANCE = 0.03;

  @TempDir Path folder;
  private Path out;

  @TestFactory
  Stream<DynamicTest> oneRankHasItsKnownTimes() {
    return Gpu.onEach(
        gpu -> {
          // Slow copies are few, and so are the gaps that a busy machine leaves between them.
          Job.Result job =
              measure(gpu, 1, "alone").with("STAND_IN_BANDWIDTH", 150_000_000).run().succeeded();
          JsonNode regions = Job.report(out).get("regions");

          JsonNode kernels = regions.get("kernels");
          assertDevices(kernels, 0.2, 0, 0.1);
          assertSeconds(kernels, "gpuRuntimeTime", 0.2);
          assertSeconds(kernels, "usefulTime", 0.1);
          assertThat(kernels.get("numGpuRuntimeCalls").asInt()).isEqualTo(4);
          assertFactor(kernels, "gpuParallelEfficiency", 2.0 / 3);
          assertFactor(kernels, "deviceOffloadEfficiency", 1.0 / 3);

          assertDevices(regions.get("streams"), 0.3, 0, 0);
          assertDevices(regions.get("head"), 0.1, 0, 0.1);
          assertDevices(regions.get("middle"), 0.1, 0, 0);
          assertDevices(regions.get("tail"), 0.1, 0, 0.1);
          assertDevices(regions.get("copies"), 0, Double.parseDouble(job.out()), 0.1);
          assertSeconds(regions.get("hidden copies"), "gpuUsefulTime", 0.3);
          assertSeconds(regions.get("hidden copies"), "gpuCommunicationTime", 0);

          // Each short kernel overshoots, so only their least time is known.
          double shortKernels = seconds(regions.get("short kernels"), "gpuUsefulTime");
          assertThat(shortKernels).isGreaterThan(0.1 - TOLERANCE);
          assertSeconds(regions.get("Global"), "gpuUsefulTime", 1.2 + shortKernels);
          assertThat(job.err())
              .contains("kernels", "copies", "rank 0")
              .doesNotContain("n/a, since");
        });
  }

  @Tag("full")
  @TestFactory
  Stream<DynamicTest> ranksThatShareADeviceAddUpToAtMostTheElapsedTime() {
    return Gpu.onEach(
        gpu -> {
          measure(gpu, 2, "shared-device").run().succeeded();
          JsonNode run = Job.report(out);
          JsonNode inTurn = run.at("/regions/in turn");
          assertDevices(inTurn, 0.3, 0, 0.1);
          assertThat(inTurn.get("numGpus").asInt()).isEqualTo(1);
          assertThat(inTurn.at("/gpus/0/numRanks").asInt()).isEqualTo(2);
          assertThat(inTurn.at("/devices/gpuUsefulTime/1").asDouble() / 1e9)
              .isCloseTo(0.1, within(TOLERANCE));
          assertThat(run.at("/regions/at once/gpuParallelEfficiency").asDouble())
              .isBetween(1 - TOLERANCE, 1.0);
          assertThat(run.get("warnings").findValuesAsText("id")).contains("shared-gpu");
        });
  }

  @Tag("full")
  @Test
  void devicesAreToldApartByUuidAndNotByOrdinal() throws Exception {
    measure(Gpu.standIn(), 2, "own-devices").run().succeeded();
    JsonNode run = Job.report(out);
    assertDevices(run.at("/regions/in turn"), 0.3, 0, 0.5);
    assertFactor(run.at("/regions/in turn"), "gpuLoadBalance", 0.75);
    assertThat(run.at("/regions/in turn/gpus").findValuesAsText("uuid"))
        .containsExactly(
            "a0a0a0a0-a0a0-a0a0-a0a0-a0a0a0a0a000", "a0a0a0a0-a0a0-a0a0-a0a0-a0a0a0a0a001");
    assertThat(run.get("warnings").findValuesAsText("id")).doesNotContain("shared-gpu");
  }

  @Tag("full")
  @Test
  void aRanksTwoDevicesCountEachByItself() throws Exception {
    measure(Gpu.standIn(), 1, "two-devices").run().succeeded();
    JsonNode regions = Job.report(out).get("regions");
    assertDevices(regions.get("both"), 0.3, 0, 0.1);
    assertSeconds(regions.get("both"), "maxGpuUsefulTime", 0.2);
    assertFactor(regions.get("both"), "gpuLoadBalance", 0.75);
    assertFactor(regions.get("first"), "gpuLoadBalance", 0.5);
    Job report =
        Job.in(folder, Job.rankgauge("report --format csv --table gpus --region both"), out);
    assertThat(report.run().succeeded().out().lines())
        .hasSize(3)
        .startsWith(
            "region,host,uuid,firstRank,numRanks,gpuUsefulTime,gpuCommunicationTime,gpuInactiveTime");
  }

  @TestFactory
  Stream<DynamicTest> aDeviceThatIsOpenedAndLeftIdleCounts() {
    return Gpu.onEach(
        gpu -> {
          measure(gpu, 1, "idle").run().succeeded();
          JsonNode idle = storedRegion("idle");
          assertThat(idle.get("numGpus").asInt()).isEqualTo(1);
          assertDevices(idle, 0, 0, 0.1);
        });
  }

  @Tag("full")
  @TestFactory
  Stream<DynamicTest> deviceTimesSurviveAKilledRank() {
    return Gpu.onEach(
        gpu -> {
          assertThat(measure(gpu, 1, "killed").run().exitCode()).isNotZero();
          JsonNode last = storedRegion("last");
          assertSeconds(last, "gpuUsefulTime", 0.2);
          assertSeconds(last, "gpuRuntimeTime", 0.2);
        });
  }

  @TestFactory
  Stream<DynamicTest> finishedWorkIsKnownThoughTheDeviceIsNeverIdle() {
    return Gpu.onEach(
        gpu -> {
          assertThat(measure(gpu, 1, "killed-while-busy").run().exitCode()).isNotZero();
          assertSeconds(storedRegion("last"), "gpuUsefulTime", 0.2);
        });
  }

  @TestFactory
  Stream<DynamicTest> ncclsKernelsAreCommunication() {
    return Gpu.onEach(
        gpu -> {
          measure(gpu, 1, "nccl").run().succeeded();
          assertDevices(storedRegion("nccl"), 0.1, 0.2, 0);
        });
  }

  @Test
  void graphsCountWhoeverLaunchesThem() throws Exception {
    measure(Gpu.standIn(), 1, "graphs").run().succeeded();
    assertDevices(storedRegion("from the device"), 0.2, 0, 0);
    assertDevices(storedRegion("from the host"), 0.2, 0, 0);
    assertDevices(storedRegion("nodes"), 0, 0.1, 0);
  }

  @TestFactory
  Stream<DynamicTest> aProgramKeepsTheCuptiThatItHasTaken() {
    return Gpu.onEach(
        gpu -> {
          assertUnharmed(measure(gpu, 1, "own-tool"), "another tool has CUPTI");
          JsonNode run = Job.report(out);
          assertThat(run.at("/regions/Global/deviceOffloadEfficiency").isNull()).isTrue();
          assertThat(run.get("warnings").findValuesAsText("id")).contains("no-cupti");
        });
  }

  @Tag("full")
  @TestFactory
  Stream<DynamicTest> withoutCuptiThereIsAWarning() {
    return Gpu.onEach(
        gpu ->
            assertUnharmed(
                measure(gpu, 1, "brief").with("RANKGAUGE_CUPTI", folder.resolve("missing.so")),
                "libcupti was not found"));
  }

  @ParameterizedTest
  @CsvSource({
    "STAND_IN_CUPTI_VERSION, 140000, this version of CUPTI",
    "STAND_IN_DROP_RECORDS, 1, records of kernels or copies were lost"
  })
  void recordsThatCannotBeTrustedGiveAWarning(String variable, int value, String reason)
      throws Exception {
    assertUnharmed(measure(Gpu.standIn(), 1, "brief").with(variable, value), reason);
  }

  @TestFactory
  Stream<DynamicTest> aProgramWithoutCudaHearsNothingOfIt() {
    return Gpu.onEach(
        gpu -> {
          Job.Result job = measure(gpu, 1, "no-cuda").run().succeeded();
          assertThat(job.out()).isEqualTo("no CUPTI\n");
          assertThat(job.err()).doesNotContain("GPU", "CUDA");
          Job.Result java = Job.in(folder, Job.java(getClass())).with(gpu).run().succeeded();
          assertThat(java.out()).contains("host").doesNotContain("GPU");
          assertThat(java.err()).isEmpty();
        });
  }

  @Tag("full")
  @TestFactory
  Stream<DynamicTest> aJavaProgramHasItsKnownTimes() {
    return Gpu.onEach(
        gpu -> {
          List<String> program = Job.java(Spinning.class, Gpu.kernels());
          Job.in(folder, Job.mpirun(1), program).with(gpu).run().succeeded();
          assertDevices(Job.report(folder.resolve("own.json")).at("/regions/spin"), 0.3, 0, 0.2);
          Job.in(folder, Job.measured("out"), Job.mpirun(1), program).with(gpu).run().succeeded();
          JsonNode run = Job.report(folder.resolve("out"));
          assertDevices(run.at("/regions/spin"), 0.3, 0, 0.2);
          assertThat(run.at("/environment/facts/gpusInUse/0/value"))
              .isEqualTo(run.at("/regions/spin/gpus/0/uuid"));
        });
  }

  static final class Spinning {
    public static void main(String[] arguments) {
      Region region = Region.named("spin");
      Mpi.run(
          mpi -> {
            try (Monitor monitor = Monitor.start(mpi.world())) {
              Device device = mpi.world().device();
              Kernel spin = device.load(Path.of(arguments[0])).kernel("spin");
              spin.launch(1, 1, 1L);
              device.synchronize();
              try (var scope = region.enter()) {
                spin.launch(1, 1, 300_000_000L);
                device.synchronize();
                Thread.sleep(200);
              }
              monitor.write(Path.of("own.json"));
            }
          });
    }
  }

  public static void main(String[] arguments) {
    Region host = Region.named("host");
    try (Monitor monitor = Monitor.start()) {
      host.start();
      host.stop();
      System.out.println(monitor.collect(host));
    }
  }

  private Job measure(Map<String, String> gpu, int ranks, String scenario) throws Exception {
    out = Files.createTempDirectory(folder, "run");
    Path program = Gpu.program("known_times");
    return Job.in(
            folder,
            Job.measured(out.toString()),
            Job.mpirun(ranks),
            program,
            Gpu.kernels(),
            scenario)
        .with(gpu);
  }

  private JsonNode storedRegion(String name) throws Exception {
    return new ObjectMapper().readTree(out.resolve("run.json").toFile()).at("/regions/" + name);
  }

  private static void assertUnharmed(Job job, String reason) throws Exception {
    Job.Result result = job.run().succeeded();
    assertThat(result.out()).isEqualTo("done\n");
    assertThat(result.err().replaceAll("\\s+", " ")).contains("not measured on 1 rank: " + reason);
  }

  private static void assertDevices(JsonNode region, double kernels, double copies, double idle) {
    assertSeconds(region, "gpuUsefulTime", kernels);
    assertSeconds(region, "gpuCommunicationTime", copies);
    assertSeconds(region, "gpuInactiveTime", idle);
  }

  private static void assertSeconds(JsonNode region, String key, double known) {
    assertThat(seconds(region, key))
        .as("%s of %s", key, region)
        .isCloseTo(known, within(TOLERANCE));
  }

  private static void assertFactor(JsonNode region, String key, double known) {
    assertThat(region.get(key).asDouble())
        .as("%s of %s", key, region)
        .isCloseTo(known, within(TOLERANCE));
  }

  private static double seconds(JsonNode region, String key) {
    return region.get(key).asDouble() / 1e9;
  }
}
