package io.github.rankgauge.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.rankgauge.mpi.Mpi;
import io.github.rankgauge.profile.Profile;
import io.github.rankgauge.testing.Job;
import io.github.rankgauge.testing.Ranks;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A measured job with Mpi.init, whose rank 0 is on its way out long before rank 1 closes. */
class RanksApartTest {
  @TempDir static Path folder;

  private static double sink;

  @BeforeAll
  static void measure() throws Exception {
    Job.in(
            folder,
            Job.rankgauge("run -o out --profile --"),
            Job.mpirun(2),
            Job.java(RanksApartTest.class))
        .run()
        .succeeded();
  }

  @Test
  void globalFollowsTheProgramsThread() throws Exception {
    JsonNode global = Job.report(folder.resolve("out")).at("/regions/Global");
    assertThat(global.get("mpiTime").asLong()).as("rank 1's wait").isGreaterThan(Ranks.SECOND / 4);
  }

  @Test
  void theEarlyRankKeepsItsProfile() throws Exception {
    Profile profile = Profile.read(List.of(folder.resolve("out")), warning -> {});
    assertThat(IntStream.range(1, profile.size()).mapToObj(profile::frame))
        .contains(getClass().getName() + ".workOfRankZero");
  }

  public static void main(String[] arguments) throws InterruptedException {
    try (Mpi mpi = Mpi.init()) {
      if (mpi.world().rank() == 0) {
        workOfRankZero();
      }
      mpi.world().barrier();
      Thread.sleep(7000L * mpi.world().rank());
    }
  }

  private static void workOfRankZero() {
    for (long end = System.nanoTime() + 3 * Ranks.SECOND / 2; System.nanoTime() < end; ) {
      for (int i = 0; i < 100_000; i++) {
        sink += 1 / (sink + 1);
      }
    }
  }
}
