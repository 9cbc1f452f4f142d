package io.github.rankgauge.cuda;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.rankgauge.testing.Job;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The build's CUDA parts, in a project of their own, with a toolkit that is there but broken. */
class ToolkitBuildTest {
  @TempDir Path folder;

  @Test
  void anNvccThatCannotCompileCostsOnlyTheKernels() throws Exception {
    Path nvcc = toolkitFile("bin/nvcc", "#!/bin/sh\necho unsupported GNU version >&2; exit 1\n");
    assertThat(nvcc.toFile().setExecutable(true)).isTrue();
    Path stale = Files.createFile(folder.resolve("stream.fatbin"));
    assertThat(configure("project(part NONE)", "Cuda")).contains("unsupported GNU version");
    Job.in(folder, "cmake", "--build", "build").run().succeeded();
    assertThat(stale).doesNotExist();
  }

  @Test
  void headersThatDoNotCompileCostOnlyTheTracing() throws Exception {
    toolkitFile("include/cuda.h", "");
    toolkitFile("include/cupti.h", "#include <crt/absent.h>\n");
    assertThat(configure("project(part CXX)", "Cupti")).contains("do not compile");
    assertThat(folder.resolve("unused")).hasContent("activity|cupti_library|device_graphs|tracing");
  }

  private Path toolkitFile(String name, String contents) throws Exception {
    Path file = folder.resolve("toolkit").resolve(name);
    Files.createDirectories(file.getParent());
    return Files.writeString(file, contents);
  }

  /** Returns CMake's warnings. */
  private String configure(String start, String module) throws Exception {
    Files.createSymbolicLink(folder.resolve("src"), Job.PROJECT.resolve("src"));
    Files.writeString(
        folder.resolve("CMakeLists.txt"),
        "cmake_minimum_required(VERSION 3.20)\n%s\ninclude(\"%s/cmake/%s.cmake\")\nfile(WRITE unused \"${UNUSED_GPU_SOURCES}\")\n"
            .formatted(start, Job.PROJECT, module));
    return Job.in(folder, "cmake", "-B", "build", "-DLIBRARY_OUTPUT=" + folder)
        .with("CUDA_HOME", folder.resolve("toolkit"))
        .run()
        .succeeded()
        .err()
        .replaceAll("\\s+", " ");
  }
}
