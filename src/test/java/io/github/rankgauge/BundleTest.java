package io.github.rankgauge;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.rankgauge.machine.MachineModel;
import io.github.rankgauge.testing.Gpu;
import io.github.rankgauge.testing.Job;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The archive for a GPU's host, where nothing of the system's is within reach. */
@Tag("full")
class BundleTest {
  private static final Path WITHOUT_TOOLS = Job.PROJECT.resolve("src/test/sh/without-tools");

  @TempDir Path folder;

  @Test
  void itRunsItsTestsAndBenchmarksWithOnlyADriver() throws Exception {
    Gpu.standIn();
    Path driver = Gpu.awareness().getParent();
    Job.in(Job.PROJECT, "scripts/bundle", "--no-build").patiently().run().succeeded();
    Path archive = Job.PROJECT.resolve("target/rankgauge-gpu.tar.xz");
    assertThat(Files.size(archive)).isLessThan(50L << 20);
    assertThat(Job.in(folder, "tar", "xvf", archive).run().succeeded().out())
        .doesNotContain("libcuda.so", "stand-in");
    for (String tool : List.of("java", "mpirun")) {
      assertThat(Job.in(folder, WITHOUT_TOOLS, tool, "--version").run().exitCode())
          .isGreaterThan(125);
    }

    Job.Result checked =
        Job.in(folder, WITHOUT_TOOLS, "rankgauge-gpu/check-gpu", "results", "--sizes", "64K")
            .with("LD_LIBRARY_PATH", driver)
            .with("JDK_JAVA_OPTIONS", "-Dgpu.standIn=" + driver)
            .run();
    assertThat(checked.exitCode())
        .as("%s%s", checked, Files.readString(folder.resolve("results/tests.log")))
        .isZero();
    assertThat(checked.out()).containsPattern("[1-9][0-9] tests successful");
    assertThat(
            MachineModel.load(folder.resolve("results/machine-2-ranks.json")).device().has("halo"))
        .isTrue();
  }
}
