package io.github.rankgauge.cli;

import io.github.rankgauge.internal.Settings;
import io.github.rankgauge.natives.Boot;
import io.github.rankgauge.natives.NativeLibraries;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import picocli.CommandLine.Option;

/** The options and settings that say how a job is measured. */
final class ProbeOptions {
  private static final List<String> RUNTIMES = List.of("libomp.so.5", "libomp.so", "libiomp5.so");
  private static final Map<String, String> VALID_VALUES =
      Map.of("counters", "sampled|exact|off", "gpu", "on|off", "snapshots", "off|[1-9][0-9]{0,4}");

  @Option(
      names = "--libomp",
      description = "Run GCC's OpenMP programs on LLVM's libomp, which reports its threads.")
  private boolean libomp;

  @Option(
      names = "--counters",
      description =
          "Read cycles and instructions around every MPI call, for about a microsecond each.")
  private boolean exactCounters;

  @Option(
      names = "--profile",
      description = "Also record call paths: all of a Java rank's, and a native rank's into MPI.")
  private boolean profile;

  /** The environment variables that carry them to the ranks. */
  Map<String, String> variables() {
    Map<String, String> variables = new LinkedHashMap<>();
    for (String setting : NativeLibraries.SETTINGS) {
      Settings.get(setting)
          .ifPresent(value -> variables.put(Settings.variable(setting), checked(setting, value)));
    }
    if (exactCounters) {
      variables.put(Settings.variable("counters"), "exact");
    }
    if (profile) {
      variables.put(Settings.variable("profile"), "1");
    }
    return variables;
  }

  boolean replacesLibgomp() {
    return libomp;
  }

  /** The OpenMP runtime that is to stand in for GCC's, if that was asked for. */
  Optional<Path> openMpRuntime() {
    if (!libomp) {
      return Optional.empty();
    }
    return Optional.of(
        Settings.get("libomp").map(List::of).orElse(RUNTIMES).stream()
            .flatMap(name -> Stream.ofNullable(Boot.locateLibrary(name)))
            .map(found -> Path.of(found).toAbsolutePath())
            .findFirst()
            .orElseThrow(
                () ->
                    CommandException.wrongUsage(
                        "found no libomp: install it (Debian: libomp-dev), load its module, or set RANKGAUGE_LIBOMP to its path ("
                            + Boot.openError()
                            + ")")));
  }

  private static String checked(String setting, String value) {
    if (!value.matches("(?is)" + VALID_VALUES.getOrDefault(setting, ".*"))) {
      throw CommandException.wrongUsage(
          "%s is '%s', and may be %s"
              .formatted(
                  Settings.variable(setting),
                  value,
                  switch (setting) {
                    case "counters" -> "sampled, exact or off";
                    case "gpu" -> "on or off";
                    default -> "a number of seconds, or off";
                  }));
    }
    return value;
  }
}
