package io.github.rankgauge.cli;

import java.util.concurrent.Callable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** A subcommand that returns its exit code, and writes its messages to standard error. */
abstract class Subcommand implements Callable<Integer> {
  @Spec CommandSpec spec;

  final void tell(String message) {
    Main.tell(spec.commandLine().getErr(), message);
  }

  final void warn(String warning) {
    tell("warning: " + warning);
  }
}
