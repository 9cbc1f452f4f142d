package io.github.rankgauge.cli;

import static io.github.rankgauge.testing.Ranks.work;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.rankgauge.monitor.Region;
import io.github.rankgauge.mpi.Mpi;
import io.github.rankgauge.testing.Job;
import io.github.rankgauge.testing.QuickCases;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A rank that is late because of its collector, or because it has no CPU. */
class DelaysTest {
  @TempDir Path folder;

  @QuickCases(1)
  @ParameterizedTest
  @ValueSource(strings = {"-XX:+UseSerialGC", "-XX:+UseG1GC"})
  void aRankThatChurnsItsHeapIsNamed(String collector) throws Exception {
    Job.Result result = measure("churn", collector, "-Xmx400m");
    JsonNode run = Job.report(folder.resolve("out"));
    assertThat(run.at("/findings/0/id").asText()).isEqualTo("garbage-collection");
    assertThat(result.err().replace('\n', ' '))
        .contains("Garbage collection costs most", "rank 1 pauses")
        .doesNotContain("Picked up");
    double jvmsOwn = 1e6 * Long.parseLong(result.out().strip());
    assertThat(run.at("/regions/late/ranks/gcTime/1").asDouble() / jvmsOwn)
        .isCloseTo(1, within(0.1));
    assertThat(run.at("/regions/even/ranks/gcTime/1").asDouble()).isLessThan(jvmsOwn / 10);
  }

  @Test
  void aRankWithoutACpuIsNamed() throws Exception {
    assertThat(measure("stall").err().replace('\n', ' ')).contains("rank 1 was descheduled");
    JsonNode run = Job.report(folder.resolve("out"));
    assertThat(run.at("/findings/0/id").asText()).isEqualTo("slow-core");
    assertThat(run.at("/regions/late/ranks/descheduledTime/1").asDouble()).isBetween(0.7e9, 0.9e9);
  }

  @Tag("full")
  @Test
  void theAgentMeasuresWithNoCommand() throws Exception {
    List<String> job = rank("stall", "-javaagent:" + Job.CLI_JAR + "=by agent");
    assertThat(Job.in(folder, Job.mpirun(2), job).run().succeeded().err()).isEmpty();
    assertThat(folder.resolve("by agent").toFile().list()).containsExactly("run.json");
    JsonNode run = Job.report(folder.resolve("by agent"));
    assertThat(run.at("/calls/MPI_Barrier/count").asInt()).isEqualTo(4);
    assertThat(run.at("/regions/Global/numWatchedJvms").asInt()).isEqualTo(2);

    Job.in(folder, Job.measured("out"), Job.mpirun(2), job).run().succeeded();
    assertThat(Job.report(folder.resolve("out")).at("/calls/MPI_Barrier/count").asInt())
        .isEqualTo(4);
  }

  public static void main(String[] arguments) {
    Region even = Region.named("even");
    Region late = Region.named("late");
    collectorMillis();
    Mpi.run(
        mpi -> {
          mpi.world().barrier();
          try (var scope = even.enter()) {
            work(400);
          }
          try (var scope = late.enter()) {
            if (mpi.world().rank() == 1 && arguments[0].equals("churn")) {
              churn();
            } else if (mpi.world().rank() == 1) {
              Thread.sleep(800);
            }
            mpi.world().barrier();
          }
        });
  }

  /** Objects that live long enough to be copied. */
  private static void churn() {
    long before = collectorMillis();
    Object[] ring = new Object[3_000_000];
    for (int i = 0; i % 4096 != 0 || collectorMillis() - before < 1000; i++) {
      ring[i % ring.length] = new long[1];
    }
    System.out.println(collectorMillis() - before);
  }

  private static long collectorMillis() {
    return ManagementFactory.getGarbageCollectorMXBeans().stream()
        .mapToLong(GarbageCollectorMXBean::getCollectionTime)
        .sum();
  }

  private Job.Result measure(String scenario, String... options) throws Exception {
    return Job.in(folder, Job.measured("out"), Job.mpirun(2), rank(scenario, options))
        .run()
        .succeeded();
  }

  private List<String> rank(String scenario, String... options) {
    return Job.jvm(
        List.of(options),
        "-cp",
        System.getProperty("java.class.path"),
        getClass().getName(),
        scenario);
  }
}
