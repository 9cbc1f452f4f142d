package io.github.rankgauge.junit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.github.rankgauge.mpi.Comm;
import io.github.rankgauge.mpi.Mpi;
import io.github.rankgauge.mpi.Op;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

class MpiTestTest {
  /** Surefire leaves nested classes out. */
  static class Samples {
    private int prepared;

    @BeforeEach
    void prepare(Comm world) {
      prepared = world.size();
    }

    @AfterEach
    void meet(Comm world) {
      world.split(0, 0).close();
    }

    @MpiTest(ranks = 3)
    void passes(Mpi mpi, @TempDir Path folder) {
      assertEquals(prepared, mpi.world().allReduce(1, Op.SUM));
      assertEquals("ü", System.getProperty("sample"));
      assertThat(folder).isEmptyDirectory();
    }

    @MpiTest
    void failsOnOneRank(Comm world) {
      assertEquals(0, world.rank());
      world.receiveObject(String.class, 1, 0);
    }

    @MpiTest
    void deadlocks(Comm world) {
      world.receiveObject(String.class, 1 - world.rank(), 7);
    }

    @MpiTest(timeoutSeconds = 7)
    void sleeps(Comm world) throws InterruptedException {
      Thread.sleep(100_000L * world.rank());
      world.barrier();
    }

    @MpiTest
    void isSkipped(Comm world) {
      assumeTrue(world.rank() == 1, "not here");
      world.barrier();
    }

    @MpiTest
    void exits(Comm world) {
      if (world.rank() == 1) {
        System.exit(0);
      }
      world.barrier();
    }
  }

  @Test
  void eachEndingIsAnOrdinaryResult() throws IOException {
    List<Path> before = folders();
    System.setProperty("sample", "ü");
    Map<String, TestExecutionResult> results =
        run("passes", "failsOnOneRank", "deadlocks", "sleeps", "isSkipped", "exits");
    assertThat(results.get("passes")).isEqualTo(TestExecutionResult.successful());
    assertThat(failureOf(results, "failsOnOneRank"))
        .hasMessageContainingAll("Rank 1 of 2", "expected: <0> but was: <1>")
        .hasStackTraceContaining("Samples.failsOnOneRank(MpiTestTest.java:");
    assertThat(failureOf(results, "deadlocks"))
        .hasMessageContainingAll("is deadlocked", "tag 7", "MpiTestTest.java:");
    assertThat(failureOf(results, "sleeps"))
        .hasMessageContainingAll("within 7 s", "MPI_Barrier", "outside MPI");
    assertThat(failureOf(results, "exits")).hasMessageContaining("rank 1 called System.exit");
    assertThat(results.get("isSkipped").getStatus()).isEqualTo(TestExecutionResult.Status.ABORTED);
    assertThat(folders()).isSubsetOf(before);
    assertThat(ProcessHandle.allProcesses())
        .noneMatch(
            process -> process.info().commandLine().orElse("").contains("MpiTestTest$Samples"));
  }

  @Tag("full")
  @Test
  void anotherLauncherCanBeNamed() {
    String usual = System.getProperty("rankgauge.launcher");
    try {
      System.setProperty("rankgauge.launcher", "no-such-launcher");
      assertThat(run("passes").get("passes").getThrowable().orElseThrow())
          .hasMessageContaining("-Drankgauge.launcher");
      System.setProperty("rankgauge.launcher", "env UCX_TLS=self,sm mpiexec.mpich");
      assertThat(failureOf(run("failsOnOneRank"), "failsOnOneRank"))
          .hasMessageContaining("Rank 1 of 2");
    } finally {
      System.setProperty("rankgauge.launcher", usual);
    }
  }

  private static Throwable failureOf(Map<String, TestExecutionResult> results, String name) {
    assertThat(results.get(name).getThrowable()).get().isInstanceOf(AssertionError.class);
    return results.get(name).getThrowable().orElseThrow();
  }

  private static List<Path> folders() throws IOException {
    try (Stream<Path> all = Files.list(Path.of(System.getProperty("java.io.tmpdir")))) {
      return all.filter(path -> path.getFileName().toString().startsWith("rankgauge-junit"))
          .toList();
    }
  }

  private static Map<String, TestExecutionResult> run(String... names) {
    Map<String, TestExecutionResult> results = Collections.synchronizedMap(new HashMap<>());
    LauncherFactory.create()
        .execute(
            LauncherDiscoveryRequestBuilder.request()
                .selectors(
                    Arrays.stream(Samples.class.getDeclaredMethods())
                        .filter(method -> List.of(names).contains(method.getName()))
                        .map(method -> DiscoverySelectors.selectMethod(Samples.class, method))
                        .toList())
                .configurationParameter("junit.jupiter.execution.parallel.enabled", "true")
                .configurationParameter(
                    "junit.jupiter.execution.parallel.mode.default", "concurrent")
                .build(),
            new TestExecutionListener() {
              @Override
              public void executionFinished(TestIdentifier test, TestExecutionResult result) {
                results.put(test.getDisplayName().replaceAll("[(].*", ""), result);
              }
            });
    return results;
  }
}
