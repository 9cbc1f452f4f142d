package io.github.rankgauge.cli;

import picocli.CommandLine.ExitCode;

/** Ends the command with one line and an exit code. */
final class CommandException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final int exitCode;

  private CommandException(String message, int exitCode) {
    super(message);
    this.exitCode = exitCode;
  }

  static CommandException wrongUsage(String message) {
    return new CommandException(message, ExitCode.USAGE);
  }

  static CommandException failed(String message) {
    return new CommandException(message, ExitCode.SOFTWARE);
  }

  int exitCode() {
    return exitCode;
  }
}
