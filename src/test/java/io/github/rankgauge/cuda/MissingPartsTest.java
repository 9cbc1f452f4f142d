package io.github.rankgauge.cuda;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.github.rankgauge.mpi.Mpi;
import io.github.rankgauge.mpi.Op;
import io.github.rankgauge.testing.Gpu;
import io.github.rankgauge.testing.Job;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** With any part of CUDA missing, a request names that part, and the rest works. */
class MissingPartsTest {
  @TempDir Path folder;

  static final class Asking {
    public static void main(String[] arguments) {
      Mpi.run(
          mpi -> {
            System.out.println(
                Cuda.isAvailable()
                    + " "
                    + Cuda.deviceOf(4096)
                    + " "
                    + mpi.world().allReduce(7, Op.SUM));
            for (int attempt = 0; attempt < 2; attempt++) {
              try {
                mpi.world().device();
              } catch (CudaException missing) {
                System.out.println(missing.getMessage());
              }
            }
          });
    }
  }

  @Test
  void thePreset() throws Exception {
    says("the CUDA preset is missing", without("cuda-.*jar").with(Gpu.standIn()));
  }

  @Test
  void thePresetsNativeLibrary() throws Exception {
    says("platform's classifier", without("cuda-.*linux.*jar").with(Gpu.standIn()));
  }

  @Test
  void theDriver() throws Exception {
    assumeFalse(Gpu.isReal(), "there is a driver");
    says("NVIDIA's driver is missing", without(""));
    Job.Result bench = Job.in(folder, Job.rankgauge("bench device")).run();
    assertThat(bench.exitCode()).isOne();
    assertThat(bench.err()).contains("NVIDIA's driver is missing").doesNotContain("\tat ");
  }

  @Test
  void aNewEnoughDriver() throws Exception {
    says(
        "the driver is for CUDA 12.4",
        without("").with(Gpu.standIn()).with("STAND_IN_VERSION", 12040));
  }

  @Test
  void theDevice() throws Exception {
    says(
        "CUDA_ERROR_NO_DEVICE",
        without("").with(Gpu.environment()).with("CUDA_VISIBLE_DEVICES", ""));
  }

  private Job without(String jars) throws Exception {
    String path =
        Arrays.stream(System.getProperty("java.class.path").split(":"))
            .filter(entry -> !Path.of(entry).getFileName().toString().matches(jars))
            .collect(Collectors.joining(":"));
    return Job.in(
        folder,
        Job.mpirun(1),
        Job.jvm("-Dorg.bytedeco.javacpp.cachedir=" + folder, "-cp", path, Asking.class.getName()));
  }

  private static void says(String reason, Job job) throws Exception {
    List<String> lines = job.run().succeeded().out().lines().toList();
    assertThat(lines).hasSize(3).startsWith("false Optional.empty 7");
    assertThat(lines.subList(1, 3)).allMatch(line -> line.contains(reason), reason);
  }
}
