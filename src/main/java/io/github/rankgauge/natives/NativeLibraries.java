package io.github.rankgauge.natives;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.bytedeco.javacpp.Loader;
import org.jspecify.annotations.Nullable;

/**
 * Loads the native libraries from the class path. Each process unpacks its own copy and deletes it
 * once it is mapped, so ranks share no cache and no lock, and nothing is left behind.
 */
public final class NativeLibraries {
  /** The file name of the library that is preloaded into a job. */
  public static final String PROBE = System.mapLibraryName("rankgauge_probe");

  /** The settings that native code reads. */
  private static final List<String> SETTINGS =
      List.of(
          "clock", "counters", "cupti", "gpu", "probe.timeout", "profile", "snapshots", "vectors");

  private static final String LIBRARIES = "io.github.rankgauge.libraries";
  private static final String RECORDER = System.mapLibraryName(RecorderName.LIBRARY);
  private static final List<String> FAMILIES = List.of("openmpi", "mpich");
  private static final String PLATFORM = Loader.Detector.getPlatform();

  private static boolean coreLoaded;
  private static boolean kernelsLoaded;

  private NativeLibraries() {}

  /** Makes {@code Boot} and {@code Recorder} usable. */
  public static synchronized void loadCore() {
    if (coreLoaded) {
      return;
    }
    load(System.mapLibraryName("rankgauge_boot"), RECORDER);
    coreLoaded = true;
    // The recorder also serves programs with no Java, so it reads only the environment.
    for (String setting : SETTINGS) {
      String value = System.getProperty("rankgauge." + setting);
      if (value != null) {
        Boot.setEnvironment(
            ("rankgauge_" + setting).replace('.', '_').toUpperCase(Locale.ROOT),
            value.strip(),
            true);
      }
    }
  }

  /** Makes {@code Kernels} usable. It needs GCC's OpenMP runtime. */
  public static synchronized void loadKernels() {
    loadCore();
    if (!kernelsLoaded) {
      load(System.mapLibraryName("rankgauge_kernels"));
      kernelsLoaded = true;
    }
  }

  /** The GPU's STREAM kernels, unless this was built with no nvcc. */
  public static Optional<URL> deviceKernels() {
    return Optional.ofNullable(resource("stream.fatbin"));
  }

  /** Whether this build has a binding for an MPI family. */
  public static boolean hasBinding(String family) {
    return resource(binding(family)) != null;
  }

  /** Makes {@code Binding} usable. The family's MPI library must be open. */
  public static void loadBinding(String family) {
    loadCore();
    load(binding(family));
  }

  /** Writes the probe, and all that it loads, into a new folder, which it returns. */
  public static Path unpackProbe() throws IOException {
    Path folder = folderForPrograms();
    unpack(PROBE, folder);
    unpack(RECORDER, folder);
    unpackProgram("rankgauge-watcher", folder);
    for (String family : FAMILIES) {
      if (hasBinding(family)) {
        unpack(System.mapLibraryName("rankgauge_hooks_" + family), folder);
      }
    }
    return folder;
  }

  /** Writes the command's native launcher into a new folder, and returns the program's path. */
  public static Path unpackLauncher() throws IOException {
    return unpackProgram("rankgauge-launcher", folderForPrograms());
  }

  /** Writes the program of {@code bench binding} and its library into a new folder. */
  public static List<Path> unpackYardstick(String family) throws IOException {
    Path folder = folderForPrograms();
    String library = System.mapLibraryName("rankgauge_yardstick_" + family);
    unpack(library, folder);
    return List.of(unpackProgram("rankgauge-yardstick", folder), folder.resolve(library));
  }

  private static Path unpackProgram(String name, Path folder) throws IOException {
    unpack(name, folder);
    folder.resolve(name).toFile().setExecutable(true);
    return folder.resolve(name);
  }

  private static Path folderForPrograms() throws IOException {
    loadCore();
    String parent =
        scratchFolders().stream()
            .filter(folder -> new File(folder).canWrite() && Boot.allowsPrograms(folder))
            .findFirst()
            .orElseThrow(() -> new IOException("set TMPDIR to a folder that allows programs"));
    return Files.createTempDirectory(Path.of(parent), "rankgauge").toAbsolutePath();
  }

  /** Folders for short-lived libraries, best first. Any may be missing, read-only or noexec. */
  private static List<String> scratchFolders() {
    String temporary = System.getProperty("java.io.tmpdir");
    return List.of(
        temporary,
        System.getenv().getOrDefault("TMPDIR", "/var/tmp"),
        "/dev/shm",
        System.getProperty("user.home"));
  }

  private static void load(String library, String... needed) {
    List<String> failures = new ArrayList<>();
    for (String parent : scratchFolders()) {
      try {
        loadBelow(Path.of(parent), library, needed);
        return;
      } catch (IOException | InvalidPathException | UnsatisfiedLinkError failure) {
        failures.add(failure.toString());
      }
    }
    throw new IllegalStateException(
        "Cannot load %s. Set TMPDIR to a writable folder that allows programs. Tried: %s"
            .formatted(library, String.join("; ", failures)));
  }

  @SuppressWarnings("restricted")
  private static void loadBelow(Path parent, String library, String... needed) throws IOException {
    Path folder = Files.createTempDirectory(parent, "rankgauge").toAbsolutePath();
    try {
      for (String name : needed) {
        unpack(name, folder);
      }
      unpack(library, folder);
      System.load(folder.resolve(library).toString());
    } finally {
      // On NFS a mapped file lingers, and its folder with it; that must not fail the loading.
      for (String name : needed) {
        folder.resolve(name).toFile().delete();
      }
      folder.resolve(library).toFile().delete();
      folder.toFile().delete();
    }
  }

  private static void unpack(String library, Path folder) throws IOException {
    URL source = resource(library);
    if (source == null
        && NativeLibraries.class.getModule().isNamed()
        && ModuleLayer.boot().findModule(LIBRARIES).isEmpty()) {
      throw new IllegalStateException(
          "Rankgauge is on the module path, and its native libraries are not loaded. Depend on rankgauge-platform, and start Java with --add-modules "
              + LIBRARIES);
    } else if (source == null) {
      throw new IllegalStateException(
          "The class path has no Rankgauge native library %s for %s. Depend on rankgauge-platform."
              .formatted(library, PLATFORM));
    }
    try (InputStream bytes = source.openStream()) {
      Files.copy(bytes, folder.resolve(library));
    }
  }

  private static @Nullable URL resource(String library) {
    String folder = NativeLibraries.class.getPackageName().replace('.', '/');
    return NativeLibraries.class
        .getClassLoader()
        .getResource(folder + "/" + PLATFORM + "/" + library);
  }

  private static String binding(String family) {
    return System.mapLibraryName("rankgauge_mpi_" + family);
  }
}
