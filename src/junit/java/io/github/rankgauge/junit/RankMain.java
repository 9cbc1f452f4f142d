package io.github.rankgauge.junit;

import io.github.rankgauge.cli.Agent;
import io.github.rankgauge.mpi.Comm;
import io.github.rankgauge.mpi.Mpi;
import io.github.rankgauge.mpi.ThreadLevel;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherConfig;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.opentest4j.TestAbortedException;

/**
 * Runs one test on one rank. The arguments are the job's folder, the test's id, the thread level
 * and the most seconds.
 */
final class RankMain implements TestExecutionListener {
  private static @Nullable RankMain running;

  private final JobFolder folder;
  private final Comm world;
  private boolean hasRun;
  private boolean hasFailed;

  private RankMain(JobFolder folder, Comm world) {
    this.folder = folder;
    this.world = world;
  }

  /** Called by the launcher. */
  public static void main(String[] arguments) throws IOException {
    JobFolder folder = new JobFolder(Path.of(arguments[0]));
    endAfter(Long.parseLong(arguments[3]));
    Properties inherited = new Properties();
    try (InputStream in = Files.newInputStream(folder.properties())) {
      inherited.load(in);
    }
    inherited.forEach(System.getProperties()::putIfAbsent);
    Agent.premain(folder.run().toString());
    Mpi.run(
        ThreadLevel.valueOf(arguments[2]),
        mpi -> new RankMain(folder, mpi.world()).run(arguments[1]));
    // The test may have left threads running.
    System.exit(0);
  }

  @Override
  public void executionFinished(TestIdentifier test, TestExecutionResult result) {
    hasRun |= test.isTest();
    if (result.getStatus() != TestExecutionResult.Status.SUCCESSFUL) {
      report(
          result.getThrowable().orElseGet(AssertionError::new),
          result.getStatus() == TestExecutionResult.Status.ABORTED);
    }
  }

  static void reportFailure(Throwable thrown) {
    Objects.requireNonNull(running).report(thrown, thrown instanceof TestAbortedException);
  }

  /** In case the JVM that would end this job is killed. */
  private static void endAfter(long seconds) {
    Thread timer =
        new Thread(
            () -> {
              try {
                TimeUnit.SECONDS.sleep(seconds);
                Runtime.getRuntime().halt(1);
              } catch (InterruptedException interrupted) {
                Thread.currentThread().interrupt();
              }
            },
            "rankgauge-time-limit");
    timer.setDaemon(true);
    timer.start();
  }

  private void run(String id) throws IOException {
    running = this;
    Files.writeString(folder.started(), "");
    // The build's own listeners would write reports from every rank.
    LauncherConfig config =
        LauncherConfig.builder()
            .enableTestExecutionListenerAutoRegistration(false)
            .enablePostDiscoveryFilterAutoRegistration(false)
            .build();
    LauncherFactory.create(config)
        .execute(
            LauncherDiscoveryRequestBuilder.request()
                .selectors(DiscoverySelectors.selectUniqueId(id))
                .configurationParameter(MpiTestExtension.ON_RANK, "true")
                .configurationParameter("junit.jupiter.execution.parallel.enabled", "false")
                // The build's JVM has decided that it runs, and the ranks must not differ.
                .configurationParameter("junit.jupiter.conditions.deactivate", "*")
                .build(),
            this);
    report(hasRun ? null : new AssertionError("JUnit has not found " + id), false);
    if (hasFailed) {
      // The other ranks may never reach MPI_Finalize. The build's JVM ends the job.
      new CompletableFuture<Void>().join();
    }
  }

  private void report(@Nullable Throwable thrown, boolean isAborted) {
    if (hasFailed) {
      return;
    }
    hasFailed = thrown != null;
    String heading = "Rank %d of %d: ".formatted(world.rank(), world.size());
    System.out.flush();
    try {
      folder.write(
          new JobFolder.Result(
              world.rank(),
              System.currentTimeMillis(),
              thrown == null ? null : RankFailure.of(heading, thrown),
              isAborted));
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
