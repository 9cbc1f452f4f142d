package io.github.rankgauge.mpi.internal;

import io.github.rankgauge.internal.Settings;
import io.github.rankgauge.mpi.MpiException;
import io.github.rankgauge.natives.Boot;
import io.github.rankgauge.natives.NativeLibraries;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds and opens the site's MPI library, and loads the binding for its family. */
final class MpiLibrary {
  private static final String SETTING = "mpi.library";

  /** What keeps MPI from crashing the JVM. A value that the user has set stays. */
  private static final Map<String, String> SAFE_DEFAULTS =
      Map.of(
          // UCX and PSM would take over SIGSEGV, which the JVM uses for null checks and safepoints.
          "UCX_ERROR_SIGNALS", "",
          "UCX_DEBUG_SIGNO", "0",
          "IPATH_NO_BACKTRACE", "1");

  private MpiLibrary() {}

  static void setSafeDefaults() {
    SAFE_DEFAULTS.forEach((name, value) -> Boot.setEnvironment(name, value, false));
  }

  static Family load(MpiLauncher launcher) {
    setSafeDefaults();
    Family family =
        openAlready()
            .or(() -> Settings.get(SETTING).map(path -> open(path, launcher)))
            .orElseGet(() -> search(launcher));
    if (!NativeLibraries.hasBinding(family.id)) {
      throw new MpiException(
          "This build of Rankgauge has no binding for %s. Build it with that MPI's mpicc on the path."
              .formatted(family));
    }
    DirectCopies.restrict();
    NativeLibraries.loadBinding(family.id);
    return family;
  }

  /** A process must not have two MPI libraries. */
  private static Optional<Family> openAlready() {
    return Optional.ofNullable(Boot.adoptMpi()).map(Family::withId);
  }

  private static Family open(String path, MpiLauncher launcher) {
    String variable = Settings.variable(SETTING);
    String id = Boot.openMpi(path);
    if (id == null) {
      throw new MpiException(variable + " names no usable MPI library: " + Boot.openError());
    }
    Family family = Family.withId(id);
    if (launcher.family().orElse(family) != family) {
      throw new MpiException(
          "The launcher is %s, but %s names %s's library. Unset it, or use %s's launcher."
              .formatted(launcher.name(), variable, family, family));
    }
    return family;
  }

  private static Family search(MpiLauncher launcher) {
    List<String> sonames =
        launcher
            .family()
            .map(Stream::of)
            .orElseGet(() -> Arrays.stream(Family.values()))
            .flatMap(family -> family.sonames().stream())
            .toList();
    Stream<String> installed =
        Stream.concat(MpiLauncher.program().stream(), compilerWrapper().stream())
            .flatMap(program -> Stream.of("../lib", "../lib64").map(program::resolveSibling))
            .flatMap(folder -> sonames.stream().map(folder::resolve))
            .filter(library -> library.toFile().exists())
            .map(Path::toString);
    // Cray's library is named after its compiler, as libmpi_gnu_123. Its module tells the folder.
    Stream<String> crays =
        Stream.ofNullable(System.getenv("CRAY_MPICH_DIR"))
            .filter(folder -> launcher.family().orElse(Family.MPICH) == Family.MPICH)
            .map(folder -> folder + "/lib/libmpich.so");
    List<String> failures = new ArrayList<>();
    for (String library :
        Stream.of(crays, installed, sonames.stream()).flatMap(all -> all).toList()) {
      String id = Boot.openMpi(library);
      if (id != null) {
        return Family.withId(id);
      }
      failures.add(Boot.openError());
    }
    throw new MpiException(
        "Found no MPI library. Install one (Debian: openmpi-bin), load its module, or set %s. Tried: %s"
            .formatted(Settings.variable(SETTING), String.join("; ", failures)));
  }

  private static Optional<Path> compilerWrapper() {
    for (String folder : System.getenv().getOrDefault("PATH", "").split(":", -1)) {
      File mpicc = new File(folder, "mpicc");
      try {
        if (mpicc.canExecute()) {
          return Optional.of(mpicc.toPath().toRealPath());
        }
      } catch (IOException unreadable) {
        return Optional.empty();
      }
    }
    return Optional.empty();
  }
}
