package io.github.rankgauge.cli;

import io.github.rankgauge.internal.IoErrors;
import io.github.rankgauge.natives.Boot;
import io.github.rankgauge.natives.NativeLibraries;
import io.github.rankgauge.natives.Recorder;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Measures a Java rank with no {@code rankgauge run}: {@code -javaagent:rankgauge-cli.jar=DIR}. It
 * opens the probe before anything opens MPI, which does what preloading would.
 *
 * <p>This class must keep its name and package. If the program brings another release's jar, the
 * JVM then takes that jar's agent, which fits that jar's other classes.
 */
public final class Agent {
  private Agent() {}

  /** Called by the JVM. A failure is a warning, since the job must go on. */
  public static void premain(@Nullable String folder) {
    try {
      NativeLibraries.loadCore();
      if (!Boot.hasSymbol("rankgauge_sees_openmp")) {
        attach(
            folder != null && !folder.isBlank()
                ? folder
                : System.getProperty("rankgauge.output", ""));
      }
    } catch (IOException failure) {
      System.err.println(
          "rankgauge: not measured: " + failure.getMessage() + ": " + IoErrors.of(failure));
    } catch (RuntimeException | LinkageError failure) {
      System.err.println("rankgauge: not measured: " + failure.getMessage());
    }
  }

  private static void attach(String folder) throws IOException {
    byte[] path = folder.getBytes(StandardCharsets.UTF_8);
    int error = Boot.recordInto(path, path.length, "rankgauge-run");
    if (error != 0) {
      throw new IllegalStateException(
          "cannot make the folder " + folder + ": " + Boot.errorText(error));
    }
    Path libraries = NativeLibraries.unpackProbe();
    // The probe removes them itself once MPI has started: see intercept/measured_rank.h.
    Files.createFile(libraries.resolve("of-one-process"));
    libraries.toFile().deleteOnExit();
    try (Stream<Path> files = Files.list(libraries)) {
      files.forEach(file -> file.toFile().deleteOnExit());
    }
    if (!Boot.openLibrary(libraries.resolve(NativeLibraries.PROBE).toString())) {
      throw new IllegalStateException(Boot.openError());
    }
    Recorder.watchGpus();
  }
}
