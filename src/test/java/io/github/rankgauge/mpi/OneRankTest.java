package io.github.rankgauge.mpi;

import static io.github.rankgauge.mpi.EveryCollectiveTest.misused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.rankgauge.testing.Job;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a test or a script meets that calls {@code Mpi.run} with no launcher. */
class OneRankTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"caught", "shared"})
  void anExceptionReachesTheCaller(String program) throws Exception {
    assertThat(Job.in(folder, Job.java(getClass(), program)).run().succeeded().out())
        .contains("deleted 1");
  }

  @Test
  void uncaughtItGivesCodeOne() throws Exception {
    Job.Result result = Job.in(folder, Job.java(getClass(), "uncaught")).run();
    assertThat(result.exitCode()).isEqualTo(1);
    assertThat(result.err()).containsOnlyOnce("IOException: on purpose");
  }

  public static void main(String[] arguments) {
    assertThat(Mpi.isInitialized()).isFalse();
    misused(Mpi::current, "not running");
    Mpi.Body failing =
        mpi -> {
          mpi.self()
              .setAttribute(
                  new Attribute<Integer>()
                      .whenDeleted(
                          one ->
                              System.out.println("deleted " + mpi.world().allReduce(one, Op.SUM))),
                  1);
          throw new IOException("on purpose");
        };
    if (arguments[0].equals("uncaught")) {
      Mpi.run(failing);
    }
    try (Mpi shared = arguments[0].equals("shared") ? Mpi.init() : null) {
      assertThatThrownBy(() -> Mpi.run(failing)).isInstanceOf(IOException.class);
      assertThat(Mpi.isInitialized()).isEqualTo(shared != null);
      if (shared != null) {
        Mpi.run(mpi -> mpi.world().barrier());
      }
    }
    misused(() -> Mpi.run(failing), "For tests to share one start");
    misused(Mpi::current, "finalized");
  }
}
