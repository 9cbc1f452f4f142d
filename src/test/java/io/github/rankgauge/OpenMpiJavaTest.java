package io.github.rankgauge;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assumptions.assumeThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.rankgauge.memory.Buffer;
import io.github.rankgauge.memory.Datatype;
import io.github.rankgauge.memory.Doubles;
import io.github.rankgauge.memory.Memory;
import io.github.rankgauge.mpi.Comm;
import io.github.rankgauge.mpi.Mpi;
import io.github.rankgauge.mpi.Nodes;
import io.github.rankgauge.mpi.Op;
import io.github.rankgauge.testing.Job;
import io.github.rankgauge.testing.Site;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Beside Open MPI's own Java bindings, which scripts/build-open-mpi-jar builds. */
@Tag("full")
class OpenMpiJavaTest {
  private static final Path JAR = Job.PROJECT.resolve("target/tools/mpi.jar");

  @TempDir Path folder;

  @Test
  void theirProgramIsMeasuredUnchanged() throws Exception {
    Job.Result result = Job.in(folder, Job.measured("out"), program("Unchanged", JAR.toString())).run();
    assertThat(result.succeeded().out().lines()).containsExactly("sum 3", "sum 3");
    assertThat(Job.report(folder.resolve("out")).at("/calls/MPI_Allreduce/count").asInt()).isEqualTo(50);
  }

  @Test
  void aProgramMayUseBoth() throws Exception {
    List<String> job = program("Moving", JAR + ":" + Job.CLI_JAR);
    assertThat(Job.in(folder, job).run().succeeded().out())
        .contains("MPI.Init has not been called", "value 1.5, calls 1", "the communicator is closed", "is null, has been freed", "is not an mpi.Comm", "MPI has been finalized");
    // Only the probe sees their calls.
    assertThat(Job.in(folder, Job.measured("out"), job).run().succeeded().out()).contains("value 1.5, calls 2");
  }

  @Test
  void theBenchmarkTimesThemToo() throws Exception {
    Job job = Job.in(folder, Job.mpirun(2), Job.RANKGAUGE, "bench", "binding", "--sizes", 8).with("CLASSPATH", JAR);
    assertThat(job.run().succeeded().out()).contains("mpi.jar round trip", "mpi.jar stream", "mpi.jar allreduce");
  }

  private static List<String> program(String name, String classPath) {
    Path source = Job.PROJECT.resolve("src/test/programs/" + name + ".java");
    String libraries = "-Djava.library.path=/usr/lib/" + System.getProperty("os.arch").replace("amd64", "x86_64") + "-linux-gnu";
    return Job.words(Job.mpirun(2), Job.jvm(libraries, "-cp", classPath, source));
  }
}
