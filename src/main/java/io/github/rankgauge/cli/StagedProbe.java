package io.github.rankgauge.cli;

import io.github.rankgauge.internal.Settings;
import io.github.rankgauge.natives.Boot;
import io.github.rankgauge.natives.NativeLibraries;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The probe's libraries on disk, and the environment that makes a job load them. */
final class StagedProbe implements AutoCloseable {
  /** The dynamic loader splits or expands a path at these, or Open MPI a setting. */
  private static final Pattern SPECIAL = Pattern.compile("[\\s:;,$]");

  private static final String FORWARDED_LIST = "OMPI_MCA_mca_base_env_list";
  private static final String TUNE_FILES = "OMPI_MCA_mca_base_envar_file_prefix";

  private final Path runFolder;
  private final Path libraries;

  private StagedProbe(Path runFolder, Path libraries) {
    this.runFolder = runFolder;
    this.libraries = libraries;
  }

  /** Stages it in the run's folder, which the other nodes see; failing that, on this node alone. */
  static StagedProbe forRunIn(Path folder) throws IOException {
    Path parent =
        Stream.concat(Stream.of(folder), NativeLibraries.scratchFolders().stream().map(Path::of))
            .map(Path::toAbsolutePath)
            .filter(path -> !SPECIAL.matcher(path.toString()).find())
            .filter(path -> Files.isWritable(path) && Boot.allowsPrograms(path.toString()))
            .findFirst()
            .orElseThrow(() -> new IOException("neither it nor TMPDIR allows programs"));
    StagedProbe probe =
        new StagedProbe(folder.toAbsolutePath(), Files.createTempDirectory(parent, ".probe"));
    try {
      NativeLibraries.unpackProbe(probe.libraries);
    } catch (IOException failure) {
      probe.close();
      throw failure;
    }
    return probe;
  }

  boolean isBelow(Path folder) {
    return folder.toAbsolutePath().equals(libraries.getParent());
  }

  /** The variables to set for the launcher. */
  Map<String, String> environment() throws IOException {
    Map<String, String> variables = new LinkedHashMap<>();
    // Last, because a sanitizer's runtime must come first.
    variables.put(
        "LD_PRELOAD",
        appended("LD_PRELOAD", ":", libraries.resolve(NativeLibraries.PROBE).toString()));
    variables.put(Settings.variable("output"), runFolder.toString());
    for (String setting : List.of("clock", "probe.timeout")) {
      Settings.get(setting).ifPresent(value -> variables.put(Settings.variable(setting), value));
    }
    variables.putAll(forwardingByOpenMpi(variables.keySet()));
    return variables;
  }

  @Override
  public void close() {
    for (File file : Objects.requireNonNullElse(libraries.toFile().listFiles(), new File[0])) {
      file.delete();
    }
    libraries.toFile().delete();
  }

  /**
   * Hydra and srun pass the whole environment to other nodes, but Open MPI only what it is told to.
   * It refuses its list of variables beside an -x option, so a tune file is used unless the user
   * has such a list already.
   */
  private Map<String, String> forwardingByOpenMpi(Collection<String> names) throws IOException {
    if (System.getenv(FORWARDED_LIST) != null) {
      String delimiter = System.getenv().getOrDefault(FORWARDED_LIST + "_delimiter", ";");
      return Map.of(
          FORWARDED_LIST, appended(FORWARDED_LIST, delimiter, String.join(delimiter, names)));
    }
    Path file =
        Files.write(
            libraries.resolve("forward.conf"), names.stream().map(name -> "-x " + name).toList());
    return Map.of(TUNE_FILES, appended(TUNE_FILES, ",", file.toString()));
  }

  private static String appended(String variable, String separator, String value) {
    String earlier = System.getenv(variable);
    return earlier == null || earlier.isBlank() ? value : earlier + separator + value;
  }
}
