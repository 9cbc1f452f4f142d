package io.github.rankgauge.machine;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.rankgauge.testing.Gpu;
import io.github.rankgauge.testing.Job;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** A GPU's tables and benchmarks through the command. Each checks its own results. */
class DeviceTablesTest {
  @TempDir Path folder;

  @TestFactory
  Stream<DynamicTest> theModelHasThemAll() {
    return Gpu.onEach(
        gpu -> {
          Job.in(
                  folder,
                  Job.mpirun(2),
                  Job.rankgauge("bench device --sizes 0,24,100K --repetitions 3 -o gpu.json"))
              .with(gpu)
              .run()
              .succeeded();
          MachineModel model = MachineModel.load(folder.resolve("gpu.json"));
          assertThat(model.tables().keySet())
              .containsExactlyInAnyOrderElementsOf(
                  Stream.of(
                          "stream.copy",
                          "stream.scale",
                          "stream.add",
                          "stream.triad",
                          "launch",
                          "upload",
                          "download",
                          "pingpong",
                          "halo")
                      .map(name -> "device." + name)
                      .toList());
          assertThat(model.identity().device()).isNotEmpty();
          assertThat(model.device().correctedStream(100 << 10))
              .isPositive()
              .isLessThan(model.device().stream(100 << 10));
          assertThat(model.upload(24))
              .isEqualTo(model.tables().get("device.upload").points().get(1).seconds());
        });
  }

  @Tag("full")
  @TestFactory
  Stream<DynamicTest> theBenchmarksHaveTheirYardsticks() {
    return Gpu.onEach(
        gpu -> {
          JsonNode results =
              Job.in(folder, Job.mpirun(2), Job.rankgauge("bench cuda --sizes 100K --format json"))
                  .with(gpu)
                  .run()
                  .json()
                  .get("results");
          assertThat(results.findValuesAsText("name"))
              .containsExactly("GPU launch", "GPU triad", "GPU triad to nominal", "GPU pipeline");
          assertThat(results.findValues("ratio")).allMatch(ratio -> ratio.asDouble() > 0);
        });
  }

  @Tag("full")
  @Test
  void aRankWithNoDeviceEndsAllRanks() throws Exception {
    List<String> bench = Job.rankgauge("bench device");
    Job.Result result =
        Job.in(folder, Job.mpirun(1), bench, ":", "-np", 1, "env", "CUDA_VISIBLE_DEVICES=", bench)
            .with(Gpu.environment())
            .run();
    assertThat(result.exitCode()).isOne();
    assertThat(result.err()).contains("Rank 1: CUDA_ERROR_NO_DEVICE");
  }
}
