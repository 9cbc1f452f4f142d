package io.github.rankgauge.cli;

import java.io.PrintWriter;
import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;

@Command(
    name = "completion",
    description = "Print a script that completes this command in bash and zsh.",
    footer = "%nExample: source <(rankgauge completion)")
final class CompletionCommand extends Subcommand {

  @Override
  public Integer call() {
    spec.root().subcommands().values().forEach(Choices::offer);
    PrintWriter out = spec.commandLine().getOut();
    out.print(AutoComplete.bash(spec.root().name(), spec.root().commandLine()));
    out.flush();
    return ExitCode.OK;
  }
}
