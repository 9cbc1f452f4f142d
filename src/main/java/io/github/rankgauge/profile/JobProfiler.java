package io.github.rankgauge.profile;

import io.github.rankgauge.natives.Boot;
import io.github.rankgauge.natives.Pause;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Supplier;

/**
 * Samples a Java rank under {@code rankgauge run --profile}. It leaves the tree to the probe, which
 * gathers those of all ranks, since some may be in other languages. A failure is a warning.
 */
final class JobProfiler {
  /** For {@code Mpi}, which lies below this package. It starts, and returns what stops. */
  static final Supplier<Runnable> START = JobProfiler::start;

  private JobProfiler() {}

  private static Runnable start() {
    try {
      Profiler profiler = Profiler.start();
      return () -> handOver(profiler);
    } catch (RuntimeException | LinkageError failure) {
      System.err.println("rankgauge: warning: this rank is not profiled: " + failure);
      return () -> {};
    }
  }

  private static void handOver(Profiler profiler) {
    try (Pause pause = new Pause()) {
      Path file = Files.createTempFile("rankgauge", ".tree");
      file.toFile().deleteOnExit();
      Files.write(file, profiler.stop().pack());
      Boot.setEnvironment("RANKGAUGE_OWN_TREE", file.toString(), true);
    } catch (IOException | RuntimeException | OutOfMemoryError failure) {
      System.err.println("rankgauge: warning: this rank's profile is lost: " + failure);
    }
  }
}
