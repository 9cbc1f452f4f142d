package io.github.rankgauge.profile.internal;

import io.github.rankgauge.internal.Settings;
import io.github.rankgauge.mpi.Comm;
import io.github.rankgauge.mpi.internal.LifecycleListener;
import io.github.rankgauge.natives.Pause;
import io.github.rankgauge.natives.Recorder;
import io.github.rankgauge.profile.Profiler;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Samples a Java rank under {@code rankgauge run --profile}. It leaves its tree in the recorder,
 * and the probe saves it with those of the ranks in other languages. A failure is a warning.
 */
public final class JobProfiler implements LifecycleListener {
  private @Nullable Profiler profiler;

  /** For the service loader. */
  public JobProfiler() {}

  @Override
  public void afterStart(Comm world) {
    try {
      profiler = Settings.get("profile").equals(Optional.of("1")) ? Profiler.start() : null;
    } catch (RuntimeException | LinkageError failure) {
      System.err.println("rankgauge: warning: this rank is not profiled: " + failure);
    }
  }

  @Override
  public void beforeFinalize() {
    if (profiler == null) {
      return;
    }
    try (Pause pause = new Pause()) {
      byte[] tree = profiler.stop().pack();
      Recorder.keepCallTree(tree, tree.length);
    } catch (RuntimeException | OutOfMemoryError failure) {
      System.err.println("rankgauge: warning: this rank's profile is lost: " + failure);
    }
  }
}
