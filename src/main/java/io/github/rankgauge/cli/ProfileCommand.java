package io.github.rankgauge.cli;

import io.github.rankgauge.mpi.Comm;
import io.github.rankgauge.mpi.MpiException;
import io.github.rankgauge.mpi.internal.Startup;
import io.github.rankgauge.profile.Profile;
import io.github.rankgauge.report.export.Pprof;
import io.github.rankgauge.report.export.ProfileExports;
import io.github.rankgauge.report.html.ProfilePage;
import io.github.rankgauge.report.text.ProfileText;
import io.github.rankgauge.run.io.ProfileOfRun;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "profile",
    description = {
      "Show a run's profile, or merge JFR and collapsed files, one for each rank.",
      "Formats: text, json, collapsed, speedscope, pprof, html. Under mpirun, the ranks share the files."
    },
    footer = {
      "%nExamples:",
      "  rankgauge profile results",
      "  rankgauge profile rank-*.jfr -o flame.html"
    },
    sortOptions = false)
final class ProfileCommand extends ParallelCommand {
  @Parameters(
      arity = "1..*",
      paramLabel = "FILE",
      description = "In the order of the ranks; or one run, its folder, or a saved profile.")
  private List<Path> files = new ArrayList<>();

  @Mixin
  private Output output =
      new Output(
          Output.Format.TEXT,
          Output.Format.JSON,
          Output.Format.COLLAPSED,
          Output.Format.SPEEDSCOPE,
          Output.Format.PPROF,
          Output.Format.HTML);

  @Option(
      names = "--view",
      paramLabel = "VIEW",
      split = ",",
      description = "The text's: loss, hot-path, top-down, bottom-up, lines. Default: all.")
  private List<ProfileText.View> views = new ArrayList<>();

  @Option(names = "--rows", paramLabel = "N", description = "The most rows in a view. Default: 30.")
  private int rows = 30;

  @Override
  public Integer call() {
    if (Startup.isOneOfSeveral()) {
      return runOnRanks();
    }
    Optional<String> wrong = usageError(0);
    if (wrong.isPresent()) {
      throw CommandException.wrongUsage(wrong.get());
    }
    try {
      write(Profile.read(files, this::warn));
    } catch (IOException unreadable) {
      throw CommandException.wrongUsage(String.valueOf(unreadable.getMessage()));
    }
    return ExitCode.OK;
  }

  @Override
  Optional<String> usageError(Comm world) {
    return usageError(world.rank());
  }

  private Optional<String> usageError(int rank) {
    return rows < 1
        ? Optional.of("--rows is at least 1")
        : output.obstacle().filter(reason -> rank == 0);
  }

  @Override
  void work(Comm world) {
    try {
      Optional<Profile> merged = Profile.read(world, files, this::warn);
      if (merged.isPresent()) {
        write(merged.get());
      }
    } catch (IOException | MpiException unreadable) {
      throw CommandException.wrongUsage(String.valueOf(unreadable.getMessage()));
    }
  }

  private void write(Profile profile) throws IOException {
    for (Path file : files) {
      output.protect(file);
      output.protect(ProfileOfRun.beside(file));
    }
    if (output.format() == Output.Format.PPROF) {
      output.writeBytes(out -> Pprof.write(profile, out));
      return;
    }
    output.write(
        out -> {
          switch (output.format()) {
            case JSON -> profile.writeJson(out);
            case COLLAPSED -> ProfileExports.writeCollapsed(profile, out);
            case SPEEDSCOPE -> ProfileExports.writeSpeedscope(profile, out);
            case HTML -> ProfilePage.write(profile, out);
            default ->
                out.write(
                    new ProfileText(profile, rows)
                        .of(views.isEmpty() ? List.of(ProfileText.View.values()) : views));
          }
        });
  }
}
