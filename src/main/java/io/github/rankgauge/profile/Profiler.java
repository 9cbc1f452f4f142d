package io.github.rankgauge.profile;

import io.github.rankgauge.internal.IoErrors;
import io.github.rankgauge.mpi.Comm;
import io.github.rankgauge.mpi.internal.Agreement;
import io.github.rankgauge.natives.Boot;
import io.github.rankgauge.natives.Pause;
import io.github.rankgauge.natives.Recorder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import javax.management.JMException;
import javax.management.ObjectName;
import jdk.jfr.FlightRecorder;
import jdk.jfr.Recording;

/**
 * Samples this JVM with JFR, in nanoseconds. It keeps measurement on, as a {@code Monitor} does,
 * since it takes the time in MPI from the recorder.
 *
 * <pre>{@code
 * try (Profiler profiler = Profiler.start()) {
 *   solve();
 *   profiler.stop(world).ifPresent(System.out::println);
 * }
 * }</pre>
 */
public final class Profiler implements AutoCloseable {
  static final String UNIT = "nanoseconds";

  /** With half this interval, sampling costs a rank on one core 3.5%. */
  private static final Duration PERIOD = Duration.ofMillis(20);

  private final Recording recording;

  // Thread.threadId is not in JDK 17.
  @SuppressWarnings("deprecation")
  private final long leader = Thread.currentThread().getId();

  private final long mpiBefore;
  private final long workBefore;
  private boolean closed;

  private Profiler() {
    deepenStacks();
    recording = new Recording();
    recording.enable(JfrFile.JAVA_SAMPLE).withPeriod(PERIOD);
    recording.enable(JfrFile.NATIVE_SAMPLE).withPeriod(PERIOD);
    recording.start();
    Boot.describeAllCompiledCode();
    if (!Recorder.switchOn()) {
      recording.close();
      throw new IllegalStateException("There is no memory to record in");
    }
    mpiBefore = Recorder.mpiTime();
    workBefore = Recorder.leadersWorkTime();
  }

  /** Begins to sample all threads. It needs no MPI. */
  public static Profiler start() {
    try (Pause pause = new Pause()) {
      return new Profiler();
    }
  }

  /** Ends the sampling, and returns this process's tree. */
  public synchronized CallTree stop() {
    try {
      return treeSoFar();
    } finally {
      close();
    }
  }

  /** This process's tree up to now. Sampling goes on. */
  public synchronized CallTree treeSoFar() {
    if (closed) {
      throw new IllegalStateException("The profiler has stopped already");
    }
    try (Pause pause = new Pause()) {
      long mpiNanos = Math.max(0, Recorder.mpiTime() - mpiBefore);
      long workNanos = Recorder.leadersWorkTime() - workBefore;
      Path file = Files.createTempFile("rankgauge", ".jfr");
      try {
        recording.dump(file);
        CallTree stacks = new CallTree();
        List<JfrFile.Sample> samples = new ArrayList<>();
        JfrFile.read(file, file, stacks, samples::add);
        return Weighting.weigh(stacks, samples, PERIOD.toNanos(), leader, mpiNanos, workNanos);
      } finally {
        Files.delete(file);
      }
    } catch (IOException failure) {
      throw new UncheckedIOException("Cannot save the samples: " + IoErrors.of(failure), failure);
    }
  }

  /** Ends the sampling, and merges the ranks' trees for rank 0. Collective; all throw alike. */
  public Optional<Profile> stop(Comm comm) {
    try (Pause pause = new Pause()) {
      CallTree own = new CallTree(UNIT);
      Optional<String> failure = Optional.empty();
      try {
        own = stop();
      } catch (UncheckedIOException | IllegalStateException failed) {
        failure = Optional.of("Rank " + comm.rank() + ": " + failed.getMessage());
      }
      Agreement.refuse(comm, failure, IllegalStateException::new);
      return Profile.merge(comm, own);
    }
  }

  /** Ends the sampling, if it still goes on, with no result. */
  @Override
  public synchronized void close() {
    if (!closed) {
      closed = true;
      recording.close();
      Recorder.switchOff();
    }
  }

  /** JFR cuts stacks at 64 frames, unless told otherwise before its first use. */
  private static void deepenStacks() {
    if (FlightRecorder.isInitialized()) {
      return;
    }
    try {
      ManagementFactory.getPlatformMBeanServer()
          .invoke(
              new ObjectName("com.sun.management:type=DiagnosticCommand"),
              "jfrConfigure",
              new Object[] {new String[] {"stackdepth=2048"}},
              new String[] {String[].class.getName()});
    } catch (JMException unavailable) {
      System.err.println("rankgauge: warning: stacks are cut at 64 frames: " + unavailable);
    }
  }
}
