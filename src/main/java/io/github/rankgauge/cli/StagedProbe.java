package io.github.rankgauge.cli;

import io.github.rankgauge.internal.Causes;
import io.github.rankgauge.internal.Settings;
import io.github.rankgauge.natives.Boot;
import io.github.rankgauge.natives.NativeLibraries;
import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The probe's libraries on disk, and the environment that makes a job load them. */
final class StagedProbe implements AutoCloseable {
  /** The dynamic loader splits or expands a path at these, or Open MPI a setting. */
  private static final Pattern SPECIAL = Pattern.compile("[\\s:;,$]");

  private static final String TUNE_FILE = "rankgauge-forward.conf";
  private static final String INJECTION = "CUDA_INJECTION64_PATH";
  private static final String PATTERNS = "PMIX_MCA_pmdl_ompi_include_envars";
  private static final String FORWARDED_LIST = "OMPI_MCA_mca_base_env_list";
  private static final String TUNE_FILES = "OMPI_MCA_mca_base_envar_file_prefix";

  private final Path runFolder;
  private final Path libraries;
  private final Map<String, String> settings = new LinkedHashMap<>();

  private StagedProbe(Path runFolder, Stream<Path> preferred) throws IOException {
    this.runFolder = runFolder.toAbsolutePath();
    Path parent =
        Stream.concat(preferred, NativeLibraries.scratchFolders().stream().map(Path::of))
            .map(Path::toAbsolutePath)
            .filter(path -> !SPECIAL.matcher(path.toString()).find())
            .filter(path -> Files.isWritable(path) && Boot.allowsPrograms(path.toString()))
            .findFirst()
            .orElseThrow(() -> new IOException("neither it nor TMPDIR allows programs"));
    libraries = Files.createTempDirectory(parent, ".probe");
  }

  /** Stages it in the run's folder, which the other nodes see; failing that, on this node alone. */
  static StagedProbe forRunIn(Path folder, ProbeOptions options, PrintWriter err) {
    Map<String, String> settings = options.variables();
    Optional<Path> runtime = options.openMpRuntime();
    StagedProbe probe = null;
    try {
      probe = new StagedProbe(folder, Stream.of(folder));
      if (!probe.runFolder.equals(probe.libraries.getParent())) {
        Main.tell(
            err,
            "only ranks on this node can be measured: the path of "
                + folder
                + " has a space or one of :;,$ or allows no programs");
      }
      NativeLibraries.unpackProbe(probe.libraries);
      probe.settings.putAll(settings);
      if (runtime.isPresent()) {
        probe.replaceLibgomp(runtime.get());
      }
      Files.write(
          probe.tuneFile(),
          probe.ownVariables().keySet().stream().map(name -> "-x " + name).toList());
      return probe;
    } catch (IOException failure) {
      if (probe != null) {
        probe.close();
      }
      throw CommandException.wrongUsage(
          "cannot put the probe into " + folder + ": " + Causes.of(failure));
    }
  }

  /** Stages it on this node, for a process that opens it itself. */
  static StagedProbe forThisProcess(Path runFolder) throws IOException {
    StagedProbe probe = new StagedProbe(runFolder, Stream.empty());
    NativeLibraries.unpackProbe(probe.libraries);
    // See probe/watch.h.
    Files.createFile(probe.libraries.resolve("of-one-process"));
    return probe;
  }

  Path library() {
    return libraries.resolve(NativeLibraries.PROBE);
  }

  /**
   * The variables to set for the launcher. Hydra and srun pass them all to other nodes, but Open
   * MPI only what it is told to. It refuses its list of variables beside an -x option, and a tune
   * file is made of those, so that is used only where the user has no such list.
   */
  Map<String, String> environment(boolean mayUseTuneFile) {
    Map<String, String> variables = ownVariables();
    String names = String.join(",", variables.keySet());
    if (System.getenv(FORWARDED_LIST) != null) {
      String delimiter = System.getenv().getOrDefault(FORWARDED_LIST + "_delimiter", ";");
      variables.put(
          FORWARDED_LIST,
          appended(FORWARDED_LIST, delimiter, String.join(delimiter, variables.keySet())));
    } else if (mayUseTuneFile) {
      variables.put(TUNE_FILES, appended(TUNE_FILES, ",", tuneFile().toString()));
    }
    // Open MPI 5 reads no tune file from the environment, but has patterns of what to pass on.
    variables.put(PATTERNS, System.getenv().getOrDefault(PATTERNS, "OMPI_*") + "," + names);
    return variables;
  }

  @Override
  public void close() {
    for (File file : Objects.requireNonNullElse(libraries.toFile().listFiles(), new File[0])) {
      file.delete();
    }
    libraries.toFile().delete();
  }

  private Map<String, String> ownVariables() {
    Map<String, String> variables = new LinkedHashMap<>();
    // Last, because a sanitizer's runtime must come first.
    variables.put("LD_PRELOAD", appended("LD_PRELOAD", ":", library().toString()));
    variables.put(Settings.variable("output"), runFolder.toString());
    if (mayInject()) {
      variables.put(INJECTION, libraries.resolve(NativeLibraries.INJECTION).toString());
    }
    variables.putAll(settings);
    return variables;
  }

  /** The driver opens one library, and the user's own stays. An earlier probe's does not. */
  private static boolean mayInject() {
    String earlier = System.getenv().getOrDefault(INJECTION, "");
    return !Settings.get("gpu").orElse("").equalsIgnoreCase("off")
        && (earlier.isEmpty()
            || earlier.equals("none")
            || earlier.endsWith(NativeLibraries.INJECTION));
  }

  /**
   * Not by preloading: libgomp would load too, and under OMP_PROC_BIND bind the process to one core
   * before libomp looks which it has.
   */
  private void replaceLibgomp(Path runtime) throws IOException {
    Files.createSymbolicLink(libraries.resolve("libgomp.so.1"), runtime);
    String earlier = System.getenv().getOrDefault("LD_LIBRARY_PATH", "");
    settings.put("LD_LIBRARY_PATH", libraries + (earlier.isEmpty() ? "" : ":" + earlier));
  }

  private Path tuneFile() {
    return libraries.resolve(TUNE_FILE);
  }

  /** An earlier probe's entries go, since two probes in one process would both write a run. */
  private static String appended(String variable, String separator, String value) {
    Stream<String> earlier =
        Pattern.compile(separator, Pattern.LITERAL)
            .splitAsStream(System.getenv().getOrDefault(variable, ""))
            .filter(
                entry ->
                    !entry.isBlank()
                        && !entry.endsWith(NativeLibraries.PROBE)
                        && !entry.endsWith(TUNE_FILE));
    return Stream.concat(earlier, Stream.of(value)).collect(Collectors.joining(separator));
  }
}
