package io.github.rankgauge.junit;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.opentest4j.TestAbortedException;

/** One test's MPI job, as the build's JVM starts, watches and ends it. */
final class TestJob implements AutoCloseable {
  private static final long START_SECONDS = 120;
  private static final long POLL_MILLIS = 25;

  /** No rank counts as blocked sooner. */
  private static final long UNWATCHED_MILLIS = 3000;

  /** For the other ranks to report that they have failed too. */
  private static final long GRACE_MILLIS = 300;

  private static final int QUOTED_BYTES = 3000;

  /**
   * Open MPI refuses more ranks than cores, and would bind jobs that run at once to the same ones.
   */
  private static final Map<String, String> DEFAULTS =
      Map.of(
          "OMPI_MCA_rmaps_base_oversubscribe", "1",
          "OMPI_MCA_hwloc_base_binding_policy", "none",
          "PRTE_MCA_rmaps_default_mapping_policy", ":oversubscribe",
          "PRTE_MCA_hwloc_default_binding_policy", "none");

  private final MpiTest test;
  private final JobFolder folder;
  private final JavaCommand java;
  private final Path output;
  private final List<Process> processes = new CopyOnWriteArrayList<>();
  private final Thread hook = new Thread(this::end);

  TestJob(MpiTest test, Class<?> type) throws IOException {
    if (test.ranks() < 1 || test.timeoutSeconds() < 1) {
      throw new IllegalArgumentException("@MpiTest needs at least one rank and one second");
    }
    this.test = test;
    folder = new JobFolder(Files.createTempDirectory("rankgauge-junit"));
    output = folder.path().resolve("output");
    java = new JavaCommand(folder.path(), type.desiredAssertionStatus());
    Runtime.getRuntime().addShutdownHook(hook);
  }

  /** Returns if the test passes on every rank. */
  void run(String id) throws IOException, InterruptedException, ClassNotFoundException {
    Process job = launch(id);
    String hang = watch(job);
    if (hang == null && job.isAlive()) {
      TimeUnit.MILLISECONDS.sleep(GRACE_MILLIS);
    }
    // What the launcher says of being ended is not the test's output.
    long printed = Files.size(output);
    stop(job);
    String tail = forwardOutput(printed);
    List<JobFolder.Result> results = folder.results(test.ranks());
    throwFailures(results);
    if (hang != null) {
      throw new AssertionError(hang + (Files.exists(folder.started()) ? "" : tail));
    } else if (job.exitValue() != 0 || results.size() < test.ranks()) {
      throw new AssertionError(
          "The job ended with code %d, after %d of %d ranks had finished the test. Its output ends:%n%s"
              .formatted(job.exitValue(), results.size(), test.ranks(), tail));
    }
  }

  @Override
  public void close() {
    end();
    Runtime.getRuntime().removeShutdownHook(hook);
  }

  private Process launch(String id) throws IOException {
    Properties inherited = new Properties();
    System.getProperties().stringPropertyNames().stream()
        .filter(name -> !name.matches("jdk\\.(module\\..*|serialFilter)"))
        .forEach(name -> inherited.put(name, System.getProperty(name, "")));
    try (OutputStream out = Files.newOutputStream(folder.properties())) {
      inherited.store(out, null);
    }
    String launcher = System.getProperty("rankgauge.launcher", "mpirun").strip();
    List<String> command = new ArrayList<>(List.of(launcher.split("\\s+", -1)));
    command.addAll(List.of("-n", String.valueOf(test.ranks())));
    command.addAll(
        java.of(
            List.of(test.jvmOptions()),
            RankMain.class,
            folder.path(),
            id,
            test.threadLevel(),
            2 * START_SECONDS + test.timeoutSeconds()));
    try {
      return start(command, output);
    } catch (IOException missing) {
      throw new IOException(
          "@MpiTest cannot start '"
              + launcher
              + "'. Install MPI, or name its launcher with -Drankgauge.launcher.",
          missing);
    }
  }

  private Process start(List<String> command, Path printed) throws IOException {
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .redirectErrorStream(true)
            .redirectOutput(printed.toFile())
            .redirectInput(new File("/dev/null"));
    DEFAULTS.forEach(builder.environment()::putIfAbsent);
    Process process = builder.start();
    processes.add(process);
    return process;
  }

  /** Waits until the job ends, a rank fails, or it hangs. Returns what is known of a hang. */
  private @Nullable String watch(Process job)
      throws IOException, InterruptedException, ClassNotFoundException {
    long launched = System.currentTimeMillis();
    long started = 0;
    Process watcher = null;
    Path diagnosis = folder.path().resolve("diagnosis");
    while (!job.waitFor(POLL_MILLIS, TimeUnit.MILLISECONDS)
        && folder.results(test.ranks()).stream().allMatch(result -> result.failure() == null)) {
      long now = System.currentTimeMillis();
      long limit = TimeUnit.SECONDS.toMillis(test.timeoutSeconds());
      started = started == 0 && Files.exists(folder.started()) ? now : started;
      if (started == 0 && now - launched > TimeUnit.SECONDS.toMillis(START_SECONDS)) {
        return "MPI did not start within " + START_SECONDS + " s. The job's output ends:\n";
      } else if (watcher == null
          && started != 0
          && now - started >= Math.min(limit, UNWATCHED_MILLIS)) {
        watcher =
            start(java.of(List.of(), HangMain.class, folder.run(), started + limit), diagnosis);
      } else if (watcher != null
          && !watcher.isAlive()
          && (watcher.exitValue() == HangMain.DEADLOCKED || now >= started + limit)) {
        return (watcher.exitValue() == HangMain.DEADLOCKED
                ? "The test is deadlocked."
                : "The test did not end within " + test.timeoutSeconds() + " s.")
            + "\n\n"
            + new String(Files.readAllBytes(diagnosis), Charset.defaultCharset());
      }
    }
    return null;
  }

  /** Copies the ranks' output to this JVM's, where the build looks for it, and returns its end. */
  private String forwardOutput(long bytes) throws IOException {
    try (InputStream in = Files.newInputStream(output)) {
      for (long left = bytes - QUOTED_BYTES; left > 0; left -= 1 << 16) {
        System.out.write(in.readNBytes((int) Math.min(left, 1 << 16)));
      }
      byte[] tail = in.readNBytes((int) Math.min(bytes, QUOTED_BYTES));
      System.out.write(tail);
      System.out.flush();
      return new String(tail, Charset.defaultCharset());
    }
  }

  private static void throwFailures(List<JobFolder.Result> results) {
    List<JobFolder.Result> failed =
        results.stream()
            .filter(result -> result.failure() != null)
            .sorted(Comparator.comparing(JobFolder.Result::isAborted))
            .toList();
    if (!failed.isEmpty()) {
      RankFailure first = Objects.requireNonNull(failed.get(0).failure());
      if (failed.get(0).isAborted()) {
        throw new TestAbortedException(first.getMessage(), first);
      }
      failed.stream().skip(1).forEach(other -> first.addSuppressed(other.failure()));
      throw first;
    }
  }

  /** The launcher gets time to remove its files, and to end ranks on other nodes. */
  private static void stop(Process process) {
    List<ProcessHandle> descendants = process.descendants().toList();
    process.destroy();
    process.onExit().completeOnTimeout(process, 5, TimeUnit.SECONDS).join();
    descendants.forEach(ProcessHandle::destroyForcibly);
    process.destroyForcibly().onExit().join();
  }

  private synchronized void end() {
    processes.forEach(TestJob::stop);
    // The node's watcher may still be writing.
    for (int tries = 0; tries < 100 && !delete(folder.path().toFile()); tries++) {
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(POLL_MILLIS));
    }
  }

  private static boolean delete(File file) {
    if (!Files.isSymbolicLink(file.toPath())) {
      Stream.of(Objects.requireNonNullElse(file.listFiles(), new File[0])).forEach(TestJob::delete);
    }
    return file.delete() || !file.exists();
  }
}
