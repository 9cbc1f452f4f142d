package io.github.rankgauge.profile.internal;

import io.github.rankgauge.internal.Settings;
import io.github.rankgauge.mpi.Comm;
import io.github.rankgauge.mpi.internal.LifecycleListener;
import io.github.rankgauge.natives.Pause;
import io.github.rankgauge.natives.Recorder;
import io.github.rankgauge.profile.CallTree;
import io.github.rankgauge.profile.Profiler;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Samples a Java rank under {@code rankgauge run --profile}. It leaves its tree in the recorder,
 * and the probe saves it with those of the ranks in other languages. A failure is a warning.
 */
public final class JobProfiler implements LifecycleListener {
  private static final long FIRST_SAVE_NANOS = 5_000_000_000L;
  private static final long TIME_OVER_COST = 50;

  private @Nullable Profiler profiler;

  /** For the service loader. */
  public JobProfiler() {}

  @Override
  public void afterStart(Comm world) {
    try {
      profiler = Settings.get("profile").equals(Optional.of("1")) ? Profiler.start() : null;
      if (profiler != null) {
        Thread saver = new Thread(this::saveRepeatedly, "rankgauge-profile");
        saver.setDaemon(true);
        saver.start();
      }
    } catch (RuntimeException | LinkageError failure) {
      System.err.println("rankgauge: warning: this rank is not profiled: " + failure);
    }
  }

  @Override
  public synchronized void beforeFinalize() {
    if (profiler == null) {
      return;
    }
    try (Pause pause = new Pause()) {
      keep(profiler.stop());
    } catch (RuntimeException | OutOfMemoryError failure) {
      System.err.println("rankgauge: warning: this rank's profile is lost: " + failure);
    }
    profiler = null;
  }

  /** For a job that dies. Each time reads the whole recording, so the pauses grow. */
  private void saveRepeatedly() {
    long begun = System.nanoTime();
    try {
      for (long pause = FIRST_SAVE_NANOS; ; ) {
        TimeUnit.NANOSECONDS.sleep(pause);
        long start = System.nanoTime();
        if (!save()) {
          return;
        }
        long end = System.nanoTime();
        pause = Math.max((end - begun) / 4, TIME_OVER_COST * (end - start));
      }
    } catch (InterruptedException | RuntimeException | OutOfMemoryError failure) {
      System.err.println(
          "rankgauge: warning: this rank's profile is saved only at its end: " + failure);
    }
  }

  private synchronized boolean save() {
    if (profiler != null) {
      keep(profiler.treeSoFar());
    }
    return profiler != null;
  }

  private static void keep(CallTree tree) {
    byte[] packed = tree.pack();
    Recorder.keepCallTree(packed, packed.length);
  }
}
