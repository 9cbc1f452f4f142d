package io.github.rankgauge.cli;

import io.github.rankgauge.launch.NativeLauncher;
import picocli.CommandLine.Option;

/**
 * The options that say how a job is measured, for the help. The {@link NativeLauncher} reads them.
 */
@SuppressWarnings("unused")
final class ProbeOptions {
  @Option(
      names = "--libomp",
      description = "Run GCC's OpenMP programs on LLVM's libomp, which reports its threads.")
  private boolean libomp;

  @Option(
      names = "--counters",
      description =
          "Read cycles and instructions around every MPI call, for about a microsecond each.")
  private boolean exactCounters;

  @Option(names = "--profile", description = "Also sample call paths, with their source lines.")
  private boolean profile;
}
