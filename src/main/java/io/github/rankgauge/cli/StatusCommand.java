package io.github.rankgauge.cli;

import io.github.rankgauge.analysis.JobStatus;
import io.github.rankgauge.report.export.StatusJson;
import io.github.rankgauge.report.text.StatusText;
import io.github.rankgauge.run.io.RunFile;
import io.github.rankgauge.storage.UnreadableFileException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "status",
    description =
        "Show where the ranks of a measured job are, and why it hangs if it does: as text or json.",
    sortOptions = false)
final class StatusCommand extends Subcommand {
  private static final long PERIOD_MILLIS = 2000;
  private static final String CLEAR_SCREEN = "\033[H\033[2J";

  @Parameters(paramLabel = "DIR", description = "The folder of a job that runs or has ended.")
  private Path folder = Path.of("");

  @Mixin private Output output = new Output(Output.Format.TEXT, Output.Format.JSON);

  @Option(names = "--watch", description = "Show it again every two seconds, until the job ends.")
  private boolean watch;

  @Override
  public Integer call() throws IOException, InterruptedException {
    output.protect(RunFile.locate(folder));
    JobStatus status = read();
    show(status, "");
    while (watch && !status.hasEnded()) {
      TimeUnit.MILLISECONDS.sleep(PERIOD_MILLIS);
      status = read();
      show(status, "\n");
    }
    return ExitCode.OK;
  }

  /** A job that ends replaces its files, maybe between their listing and their reading. */
  private JobStatus read() throws UnreadableFileException {
    try {
      return JobStatus.of(folder);
    } catch (UnreadableFileException replaced) {
      return JobStatus.of(folder);
    }
  }

  private void show(JobStatus status, String separator) {
    String start =
        output.file().isPresent() ? "" : watch && Ansi.AUTO.enabled() ? CLEAR_SCREEN : separator;
    output.write(
        out -> {
          if (output.format() == Output.Format.JSON) {
            StatusJson.write(status, out);
          } else {
            out.write(start + StatusText.of(status));
          }
        });
  }
}
