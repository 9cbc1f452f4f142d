package io.github.rankgauge.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.rankgauge.memory.Buffer;
import io.github.rankgauge.monitor.Monitor;
import io.github.rankgauge.monitor.Region;
import io.github.rankgauge.mpi.Mpi;
import io.github.rankgauge.testing.Job;
import io.github.rankgauge.testing.QuickCases;
import io.github.rankgauge.testing.Site;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class ProbeTest {
  @TempDir Path folder;

  @QuickCases(1)
  @ParameterizedTest
  @CsvSource({"meet, counter", "leave, counter", "meet, monotonic"})
  void aKnownImbalanceInC(String ending, String clock) throws Exception {
    Job.Result result =
        measure(Site.OPEN_MPI_4, Job.compile(folder, "imbalance"), ending)
            .with("RANKGAUGE_CLOCK", clock)
            .run()
            .succeeded();
    JsonNode run = Job.report(folder.resolve("out"));
    assertThat(run.at("/regions/Global/mpiLoadBalance").asDouble()).isCloseTo(0.75, within(0.03));
    assertThat(run.at("/regions/Global/mpiCommunicationEfficiency").asDouble()).isGreaterThan(0.97);
    assertThat(run.at("/findings/0/id").asText()).isEqualTo("uneven-work");
    assertThat(run.at("/findings/0/seconds").asDouble()).isCloseTo(0.2, within(0.03));
    String call = ending.equals("meet") ? "MPI_Barrier at main" : "MPI_Finalize";
    assertThat(result.err().replace('\n', ' '))
        .contains("Uneven work costs most", "rank 0 waits in " + call + " for rank 1");
    assertThat(folder.resolve("out").toFile().list()).containsOnly("run.json", "report.html");
  }

  @ParameterizedTest
  @MethodSource("io.github.rankgauge.testing.Site#all")
  void everyShapeOfCallHasItsCountAndBytes(Site site) throws Exception {
    measure(site, site.compile(folder, "calls", "-pthread")).run().succeeded();
    JsonNode calls = Job.report(folder.resolve("out")).get("calls");
    assertThat(countsAndBytes(calls))
        .contains(
            "Send 7 152",
            "Recv 7 152",
            "Ssend 2 0",
            "Sendrecv 2 24",
            "Send_init 2 0",
            "Startall 6 240",
            "Waitall 6 0",
            "Allreduce 4 64",
            "Bcast 2 24",
            "Alltoall 2 32",
            "Allgatherv 2 16",
            "Gatherv 2 16",
            "Ireduce 2 64",
            "Put 2 96",
            "Win_fence 4 0",
            "File_write_at_all 2 160",
            "Comm_free 2 0",
            "Iprobe 6000 0");
    assertThat(calls.has("MPI_Barrier")).as("a call within a call is counted").isFalse();
    assertThat(groups(calls, "MPI_Send", "maxBytes"))
        .containsExactly("0:1", "8:1", "16:1", "32:3", "64:1");
    assertThat(groups(calls, "MPI_Allreduce", "commSize")).containsExactly("1:2", "2:2");
  }

  @ParameterizedTest
  @MethodSource("io.github.rankgauge.testing.Site#forSlowTests")
  void aJavaCallIsCountedOnceAndItsRegionsAppear(Site site) throws Exception {
    measure(site, Job.java(getClass())).run().succeeded();
    JsonNode run = Job.report(folder.resolve("out"));
    assertThat(run.at("/regions/Global/numMpiCalls").asInt()).isEqualTo(2 * 11);
    assertThat(run.at("/regions/spread/numMpiCalls").asInt()).isEqualTo(2 * 10);
    assertThat(groups(run.get("calls"), "MPI_Bcast", "region")).containsExactly("spread:20");
  }

  public static void main(String[] arguments) {
    Region spread = Region.named("spread");
    Mpi.run(
        mpi -> {
          try (Monitor monitor = Monitor.start(mpi.world());
              var scope = spread.enter()) {
            for (int i = 0; i < 10; i++) {
              mpi.world().broadcast(Buffer.of(new int[1]), 0);
            }
            assertThat(monitor.collect(spread).totals().numMpiCalls()).isEqualTo(20);
          }
          mpi.world().barrier();
        });
  }

  @ParameterizedTest
  @MethodSource("io.github.rankgauge.testing.Site#forSlowTests")
  void aCallToProcNullIsNoMessage(Site site) throws Exception {
    measure(site, site.compile(folder, "edges")).run().succeeded();
    JsonNode run = Job.report(folder.resolve("out"));
    assertThat(countsAndBytes(run.get("calls")))
        .contains("Sendrecv 40000 16000000", "Start 4 1600", "Neighbor_alltoall 2 1600");
    assertThat(run.get("calls").findValuesAsText("procNullCount")).contains("20000", "2");
    assertThat(folder.resolve("out/report.html"))
        .content()
        .contains(">800 B<")
        .doesNotContain("400 B");
  }

  @Test
  void shellLinesMakeALaterLaunchRecord() throws Exception {
    String script =
        "eval \"$(\"$0\" probe early)\"; eval \"$(\"$0\" probe \"it's\")\"; exec \"$@\"";
    Job.in(
            folder,
            "sh",
            "-c",
            script,
            Job.RANKGAUGE,
            Job.mpirun(2),
            Job.compile(folder, "imbalance"))
        .run()
        .succeeded();
    assertThat(Job.report(folder.resolve("it's")).at("/calls/MPI_Barrier/count").asInt())
        .isEqualTo(2);
    assertThat(folder.resolve("early/run.json")).doesNotExist();
  }

  static List<String> countsAndBytes(JsonNode calls) {
    return calls
        .propertyStream()
        .map(
            call ->
                call.getKey().substring(4)
                    + " "
                    + call.getValue().get("count")
                    + " "
                    + call.getValue().get("bytes"))
        .toList();
  }

  private Job measure(Site site, Object... command) throws Exception {
    return Job.in(folder, Job.measured("out"), site.launch(2), List.of(command));
  }

  private static List<String> groups(JsonNode calls, String function, String key) {
    return calls
        .get(function)
        .get("groups")
        .valueStream()
        .map(group -> group.get(key).asText() + ":" + group.get("count"))
        .toList();
  }
}
