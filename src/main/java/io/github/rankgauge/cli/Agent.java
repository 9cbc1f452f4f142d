package io.github.rankgauge.cli;

import io.github.rankgauge.internal.Causes;
import io.github.rankgauge.internal.Settings;
import io.github.rankgauge.natives.Boot;
import io.github.rankgauge.natives.NativeLibraries;
import io.github.rankgauge.natives.Recorder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Measures a Java rank with no {@code rankgauge run}: {@code -javaagent:rankgauge-cli.jar=DIR}. It
 * opens the probe before anything opens MPI, which does what preloading would.
 */
public final class Agent {
  private Agent() {}

  /** Called by the JVM. A failure is a warning, since the job must go on. */
  public static void premain(@Nullable String folder) {
    try {
      NativeLibraries.loadCore();
      if (!Boot.hasSymbol("rankgauge_sees_openmp")) {
        boolean named = folder != null && !folder.isBlank();
        attach(Path.of(named ? folder : Settings.get("output").orElse("rankgauge-run")));
      }
    } catch (IOException failure) {
      System.err.println(
          "rankgauge: not measured: " + failure.getMessage() + ": " + Causes.of(failure));
    } catch (RuntimeException failure) {
      System.err.println("rankgauge: not measured: " + failure.getMessage());
    }
  }

  private static void attach(Path folder) throws IOException {
    if (!Files.isDirectory(folder)) {
      Files.createDirectories(folder);
    }
    StagedProbe probe = StagedProbe.forThisProcess(folder);
    Runtime.getRuntime().addShutdownHook(new Thread(probe::close));
    Boot.setEnvironment(Settings.variable("output"), folder.toAbsolutePath().toString(), true);
    if (!Boot.openLibrary(probe.library().toString())) {
      throw new IllegalStateException(Boot.openError());
    }
    Recorder.watchGpus();
  }
}
