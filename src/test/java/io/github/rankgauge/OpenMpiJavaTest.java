package io.github.rankgauge;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.rankgauge.testing.Job;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Beside Open MPI's own Java bindings, which scripts/build-open-mpi-jar builds. */
@Tag("full")
class OpenMpiJavaTest {
  private static final Path JAR = Job.PROJECT.resolve("target/tools/mpi.jar");

  @TempDir Path folder;

  @Test
  void theirProgramIsMeasuredUnchanged() throws Exception {
    Job.Result result =
        Job.in(folder, Job.measured("out"), program("Unchanged", JAR.toString())).run();
    assertThat(result.succeeded().out().lines()).containsExactly("sum 3", "sum 3");
    assertThat(Job.report(folder.resolve("out")).at("/calls/MPI_Allreduce/count").asInt())
        .isEqualTo(50);
  }

  @Test
  void aProgramMayUseBoth() throws Exception {
    List<String> job = program("Moving", JAR + ":" + Job.CLI_JAR);
    assertThat(Job.in(folder, job).run().succeeded().out())
        .contains(
            "MPI.Init has not been called",
            "value 1.5, calls 1",
            "the communicator is closed",
            "is null, has been freed",
            "is not an mpi.Comm",
            "MPI has been finalized");
    // Only the probe sees their calls.
    Job.in(folder, Job.measured("out"), job).run().succeeded();
    JsonNode calls = Job.report(folder.resolve("out")).get("calls");
    for (String function : List.of("MPI_Send", "MPI_Recv")) {
      assertThat(calls.get(function).findValuesAsText("region")).containsExactly("mixed");
      assertThat(calls.get(function).get("count").asInt()).isEqualTo(1);
    }
  }

  @Test
  void theBenchmarkTimesThemToo() throws Exception {
    Job job =
        Job.in(folder, Job.mpirun(2), Job.RANKGAUGE, "bench", "binding", "--sizes", 8)
            .with("CLASSPATH", JAR);
    assertThat(job.run().succeeded().out())
        .contains("mpi.jar round trip", "mpi.jar stream", "mpi.jar allreduce");
  }

  private static List<String> program(String name, String classPath) {
    Path source = Job.PROJECT.resolve("src/test/programs/" + name + ".java");
    String libraries =
        "-Djava.library.path=/usr/lib/"
            + System.getProperty("os.arch").replace("amd64", "x86_64")
            + "-linux-gnu";
    return Job.words(Job.mpirun(2), Job.jvm(libraries, "-cp", classPath, source));
  }
}
