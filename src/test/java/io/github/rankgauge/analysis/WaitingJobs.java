package io.github.rankgauge.analysis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.rankgauge.metrics.Factor;
import io.github.rankgauge.metrics.Metrics;
import io.github.rankgauge.testing.Job;
import io.github.rankgauge.testing.Site;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;

/** What the tests of waiting share. */
final class WaitingJobs {
  static final double TOLERANCE = 0.03;

  private static final int ATTEMPTS = 3;

  private WaitingJobs() {}

  interface Attempt {
    void run() throws Exception;
  }

  /** Another process that takes a core for a while is a real loss, which the report then names. */
  static void onAQuietMachine(Attempt attempt) throws Exception {
    for (int left = ATTEMPTS - 1; left > 0; left--) {
      try {
        attempt.run();
        return;
      } catch (AssertionError disturbed) {
        System.out.println("Trying again after: " + disturbed.getMessage());
      }
    }
    attempt.run();
  }

  static void assertFactor(Metrics region, Factor factor, double known) {
    assertThat(region.get(factor))
        .as("%s of %s", factor, region)
        .hasValueCloseTo(known, within(TOLERANCE));
  }

  /** Against what src/test/c/waits.c has printed. */
  static void assertFactors(Analysis analysis, JsonNode own) {
    Metrics steps = analysis.region("steps");
    assertFactor(steps, Factor.MPI_SERIALIZATION_EFFICIENCY, own.get("serialization").asDouble());
    assertFactor(steps, Factor.MPI_TRANSFER_EFFICIENCY, own.get("transfer").asDouble());
    assertFactor(steps, Factor.MPI_LOAD_BALANCE, own.get("balance").asDouble());
  }

  static void assertFirstFinding(Analysis analysis, String id, String ranks, String site) {
    assertThat(analysis.findings()).as("%s", analysis).isNotEmpty();
    Finding first = analysis.findings().get(0);
    assertThat(List.of(first.id(), first.ranks().orElse(""), first.site().orElse("")))
        .as("%s", analysis)
        .containsExactly(id, ranks, site);
    assertThat(first.message()).contains(site);
    boolean sampled = List.of("serialization", "small-messages", "bandwidth").contains(id);
    if (sampled || id.equals("uneven-work")) {
      assertThat(List.of(first.sampled(), first.message().contains(", from samples)")))
          .containsOnly(sampled);
    }
  }

  /** The site of the line that ends with a comment. */
  static String siteIn(String source, String comment) throws Exception {
    Path file = Job.PROJECT.resolve("src/test").resolve(source);
    List<Boolean> marked =
        Files.readAllLines(file).stream().map(line -> line.endsWith(comment)).toList();
    return file.getFileName() + ":" + (marked.indexOf(true) + 1);
  }

  /** Runs what follows on the first of two nodes. */
  static List<String> onTwoNodes() {
    return Job.words(Site.ISOLATED, Job.PROJECT.resolve("src/test/sh/two-nodes"));
  }

  /** Starts a rank on each node. The second node's clock is an hour behind, and gains 300 ppm. */
  static List<String> skewedRanks(Path folder) throws Exception {
    Path skew = Job.compile(folder, "skewed_clock", "-shared", "-fPIC", "-Wl,--as-needed");
    String settings =
        "SKEW_SECONDS=-3600.123 SKEW_PPM=300 SKEW_FROM=" + Instant.now().getEpochSecond();
    String script = settings + " LD_PRELOAD=\"$0 $LD_PRELOAD\" exec \"$@\"";
    return Job.words(
        "mpirun",
        "-np",
        2,
        "--map-by",
        "node",
        "--mca",
        "mpi_yield_when_idle",
        0,
        "sh",
        "-c",
        script,
        skew);
  }
}
