package io.github.rankgauge.cli;

import static io.github.rankgauge.cli.ReportCommandTest.execute;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.rankgauge.machine.MachineModel;
import io.github.rankgauge.monitor.Region;
import io.github.rankgauge.mpi.Mpi;
import io.github.rankgauge.testing.Job;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs beside a made-up machine, on which a message takes 1 us and 1 ns for each byte. */
class MachineReportTest {
  private static final Path MODEL =
      Path.of("src/test/resources/machine-version-1.json").toAbsolutePath();
  private static final ObjectMapper JSON = new ObjectMapper();

  @TempDir Path folder;

  @Test
  void eachKindOfCallIsSplitIntoTransferAndWaiting() throws Exception {
    ObjectNode run = (ObjectNode) JSON.readTree(ReportCommandTest.RUN.toFile());
    run.putObject("calls");
    addCalls(run, "MPI_Allreduce", 2, 8, 50);
    addCalls(run, "MPI_Bcast", 2, 9000, 4);
    addCalls(run, "MPI_Alltoallv", 4, 4000, 100);
    addCalls(run, "MPI_Isend", 0, 19_000, 2);
    addCalls(run, "MPI_Irecv", 0, 999_000, 1);
    addCalls(run, "MPI_Waitall", 0, 0, 60);
    addCalls(run, "MPI_Comm_dup", 2, 0, 30);
    JSON.writeValue(folder.resolve("run.json").toFile(), run);

    JsonNode expected =
        execute("report", folder, "--machine", MODEL, "--format", "json").json().get("expected");
    assertThat(
            expected
                .get("calls")
                .valueStream()
                .map(
                    call ->
                        "%s %s %s"
                            .formatted(
                                call.get("function").asText(),
                                call.get("transferTime"),
                                call.get("waitingTime"))))
        .containsExactly(
            "MPI_Alltoallv 5000000 95000000",
            "MPI_Waitall 17000000 43000000",
            "MPI_Allreduce 7000000 43000000",
            "MPI_Comm_dup null null",
            "MPI_Bcast 4000000 0",
            "MPI_Isend 2000000 0",
            "MPI_Irecv 1000000 0");
    assertThat(expected.get("transferTime").asLong()).isEqualTo(36_000_000);
    assertThat(execute("report", folder, "--machine", MODEL).succeeded().out())
        .containsPattern("MPI_Alltoallv +50 ms +2.5 ms +2.5 ms +47.5 ms")
        .contains("from another machine");
    Path narrow =
        Files.writeString(
            folder.resolve("narrow"),
            Files.readString(MODEL).replace("\"bytes\": 0,", "\"bytes\": 4096,"));
    assertThat(execute("report", folder, "--machine", narrow, "--format", "json").out())
        .contains("far outside the model's 4 KiB");
    Job.Result csv =
        execute("report", folder, "--machine", MODEL, "--format", "csv", "--table", "expected");
    assertThat(csv.out()).contains("MPI_Bcast,4000000,10000000,4000000,0");
    assertThat(csv.err()).contains("from another machine");
  }

  @Tag("full")
  @Test
  void aRealJobIsHeldAgainstItsOwnMachine() throws Exception {
    Job.in(folder, Job.mpirun(2), Job.rankgauge("bench --sizes 8,1M --repetitions 1 -o own.json"))
        .run()
        .succeeded();
    Job.in(folder, Job.measured("out"), Job.mpirun(2), Job.java(getClass())).run().succeeded();
    Path out = folder.resolve("out");
    JsonNode own =
        execute("report", out, "--machine", folder.resolve("own.json"), "--format", "json").json();
    assertThat(own.get("warnings").findValuesAsText("id"))
        .doesNotContain("other-machine", "no-ompt", "model-incomplete");
    assertThat(own.at("/expected/waitingTime").asDouble()).isGreaterThan(1e8);

    JsonNode other = execute("report", out, "--machine", MODEL, "--format", "json").json();
    assertThat(other.get("warnings").toString()).contains("its processor is Made-up processor");
    JsonNode region = other.at("/regions/sweep");
    assertThat(region.get("bytesMoved").asLong()).isEqualTo(6_000_000_000L);
    // The made-up node moves 2 bytes a nanosecond.
    assertThat(region.get("streamShare").asDouble())
        .isCloseTo(3e9 / region.get("elapsedTime").asDouble(), withinPercentage(0.01));
    assertThat(execute("report", out).out()).containsPattern("sweep +5.59 GiB .* see --machine");
  }

  @ParameterizedTest
  @CsvSource({
    "stream 3000, 4.000000e-06",
    "Stream 3000 --latency-corrected, 3.000000e-06",
    "stream.copy 2000, 6.000000e-06",
    "pingpong 1K, 2.024000e-06",
    "launch, 3.000000e-06"
  })
  void predictPrintsSecondsFirst(String arguments, String seconds) {
    assertThat(execute("predict", MODEL, List.of(arguments.split(" "))).succeeded().out())
        .startsWith(seconds + " ");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          "halo"            | "other"            | no table 'halo'
          "seconds": 2e-6   | "seconds": -1      | points[0].seconds is not a number from 0 up
          "bytes": 3000     | "bytes": 1000      | is the size of an earlier point
          "formatVersion": 1| "formatVersion": 2 | upgrade it
          rankgauge-machine | rankgauge-run      | is not a rankgauge-machine file
          """)
  void aBadModelIsRefused(String from, String to, String reason) throws Exception {
    Path file =
        Files.writeString(folder.resolve("m.json"), Files.readString(MODEL).replace(from, to));
    ReportCommandTest.assertRefused(execute("predict", file, "halo", 8), reason);
  }

  public static void main(String[] arguments) {
    Mpi.run(
        mpi -> {
          MachineModel.on(mpi.world()).repetitions(1).launch();
          Region sweep = Region.named("sweep");
          try (var scope = sweep.enter()) {
            Thread.sleep(300L * mpi.world().rank());
            sweep.moved(3_000_000_000L);
          }
          mpi.world().barrier();
        });
  }

  /** A thousand calls, each of so many bytes and microseconds. */
  private static void addCalls(
      ObjectNode run, String function, int ranks, long bytes, long micros) {
    run.withObject("/calls/" + function)
        .putArray("groups")
        .addObject()
        .put("region", "Global")
        .put("maxBytes", Long.highestOneBit(2 * bytes))
        .put("commSize", ranks)
        .put("count", 1000)
        .put("time", micros * 1_000_000)
        .put("bytes", 1000 * bytes);
  }
}
