package io.github.rankgauge.cli;

import io.github.rankgauge.internal.Printable;
import io.github.rankgauge.mpi.MpiException;
import io.github.rankgauge.mpi.internal.Startup;
import io.github.rankgauge.storage.UnreadableFileException;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;

/** The {@code rankgauge} command. */
@Command(
    name = "rankgauge",
    description = "Tells where an MPI program's time goes.",
    mixinStandardHelpOptions = true,
    versionProvider = Main.class,
    scope = ScopeType.INHERIT)
public final class Main implements IVersionProvider {
  private static final List<Class<?>> SUBCOMMANDS =
      List.of(
          RunCommand.class,
          ProbeCommand.class,
          StatusCommand.class,
          ReportCommand.class,
          CompareCommand.class,
          ProfileCommand.class,
          BenchCommand.class,
          PredictCommand.class,
          CollectivesCommand.class,
          TuneCommand.class,
          EnvCommand.class,
          ShellCommand.class,
          CompletionCommand.class,
          LaunchReportCommand.class);

  /** Runs the command, and exits with its code. */
  public static void main(String[] arguments) {
    // No option has such a type, and picocli would load them all.
    System.setProperty("picocli.converters.excludes", "java\\.(sql|time)\\..*");
    System.exit(execute(utf8(FileDescriptor.out), utf8(FileDescriptor.err), arguments));
  }

  @Override
  public String[] getVersion() {
    return new String[] {"rankgauge " + Main.class.getPackage().getImplementationVersion()};
  }

  static int execute(PrintWriter out, PrintWriter err, String... arguments) {
    CommandLine command = new CommandLine(new Main());
    subcommandsFor(arguments).forEach(command::addSubcommand);
    command
        .setOut(out)
        .setErr(err)
        .setExpandAtFiles(false)
        .setParameterExceptionHandler((wrong, all) -> explainUsage(wrong))
        .setExecutionExceptionHandler((failure, where, parsed) -> explain(failure, err));
    command.getSubcommands().values().forEach(Choices::teach);
    // All that follows the job's first word is the job's.
    command
        .getSubcommands()
        .values()
        .forEach(one -> one.setStopAtPositional(one.getCommand() instanceof RunCommand));
    try {
      return command.execute(arguments);
    } catch (OutOfMemoryError full) {
      tell(
          err,
          "out of memory (" + full.getMessage() + "); JDK_JAVA_OPTIONS=-Xmx8g raises the heap");
      return ExitCode.SOFTWARE;
    }
  }

  /** Prints one line of progress, warning or error. */
  static void tell(PrintWriter err, String message) {
    err.println("rankgauge: " + Printable.of(message));
    err.flush();
  }

  /** Setting all of them up takes as long as a small report. Only completion needs the others. */
  private static List<Class<?>> subcommandsFor(String[] arguments) {
    for (Class<?> type : SUBCOMMANDS) {
      if (arguments.length > 0
          && type != CompletionCommand.class
          && type.getAnnotation(Command.class).name().equals(arguments[0])) {
        return List.of(type);
      }
    }
    return SUBCOMMANDS;
  }

  private static int explainUsage(ParameterException wrong) {
    CommandLine command = wrong.getCommandLine();
    if (command.getParent() == null && command.getParseResult().originalArgs().isEmpty()) {
      command.usage(command.getErr());
      return ExitCode.USAGE;
    }
    String reason =
        Choices.explain(wrong) + " (see " + command.getCommandSpec().qualifiedName() + " --help)";
    if (command.getCommand() instanceof ParallelCommand parallel && Startup.isOneOfSeveral()) {
      return parallel.refuseOnRanks(reason);
    }
    tell(command.getErr(), reason);
    return ExitCode.USAGE;
  }

  private static int explain(Exception failure, PrintWriter err) throws Exception {
    if (failure instanceof CommandException known) {
      tell(err, String.valueOf(known.getMessage()));
      return known.exitCode();
    } else if (failure instanceof MpiException) {
      tell(err, String.valueOf(failure.getMessage()));
      return ExitCode.SOFTWARE;
    } else if (failure instanceof UnreadableFileException) {
      tell(err, String.valueOf(failure.getMessage()));
      return ExitCode.USAGE;
    }
    throw failure;
  }

  private static PrintWriter utf8(FileDescriptor stream) {
    return new PrintWriter(new FileOutputStream(stream), true, StandardCharsets.UTF_8);
  }
}
