package io.github.rankgauge.cli;

import io.github.rankgauge.launch.ShellScripts;
import io.github.rankgauge.mpi.Mpi;
import io.github.rankgauge.mpi.internal.Startup;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import jdk.jshell.tool.JavaShellToolBuilder;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Parameters;

@Command(
    name = "shell",
    description = "Start JShell with Rankgauge imported, and with the variables mpi and world.",
    footer = "%nOn several ranks it runs scripts: mpirun -np 2 rankgauge shell script.jsh")
final class ShellCommand extends Subcommand {
  private static final String PRELUDE =
      """
      import io.github.rankgauge.collectives.*;
      import io.github.rankgauge.memory.*;
      import io.github.rankgauge.metrics.*;
      import io.github.rankgauge.monitor.*;
      import io.github.rankgauge.mpi.*;
      import io.github.rankgauge.threads.*;
      Mpi mpi = Mpi.init();
      Comm world = mpi.world();
      """;

  /** JShell needs a file, and reads it once. So it goes first, and no way of ending leaves it. */
  private static final String DELETE_PRELUDE =
      "{ new java.io.File(System.getProperty(\"rankgauge.prelude\")).delete(); }\n";

  @Parameters(
      paramLabel = "SCRIPT",
      description = "Run these instead of prompting, up to the first error.")
  private List<Path> scripts = new ArrayList<>();

  @Override
  public Integer call() throws Exception {
    if (ModuleLayer.boot().findModule("jdk.jshell").isEmpty()) {
      throw CommandException.failed("this Java has no JShell: set JAVA_HOME to a JDK");
    }
    // One of several ranks may not leave before MPI has started, or the others could wait for it.
    for (Path script : Startup.isOneOfSeveral() ? List.<Path>of() : scripts) {
      if (!Files.isReadable(script) || Files.isDirectory(script)) {
        throw CommandException.wrongUsage("cannot read the script " + script);
      }
    }
    // MPI starts here, so that it is finalized however the shell ends; the prelude only joins it.
    return scripts.isEmpty() ? prompt() : runScripts();
  }

  private int runScripts() {
    PrintWriter err = spec.commandLine().getErr();
    try (Mpi mpi = Mpi.init();
        ShellScripts shell = new ShellScripts(err)) {
      int exitCode;
      try {
        exitCode = shell.run(PRELUDE, scripts);
      } catch (ShellScripts.Failure failure) {
        // One write, so that the messages of several ranks do not mix.
        err.print("rankgauge: rank " + mpi.world().rank() + ": " + failure.getMessage() + "\n");
        err.flush();
        exitCode = ExitCode.SOFTWARE;
      }
      if (exitCode != 0 && mpi.world().size() > 1) {
        mpi.abort(exitCode);
      }
      return exitCode;
    }
  }

  private static int prompt() throws Exception {
    Thread.setDefaultUncaughtExceptionHandler(
        (thread, failure) -> failure.printStackTrace(System.err));
    try (Mpi mpi = Mpi.init()) {
      if (mpi.world().size() > 1) {
        throw CommandException.wrongUsage("only one rank can have a prompt; give several a script");
      }
      Path prelude = Files.createTempFile("rankgauge", ".jsh");
      try {
        System.setProperty("rankgauge.prelude", prelude.toString());
        Files.writeString(prelude, DELETE_PRELUDE + PRELUDE);
        // The snippets run in this process, which is the one that the launcher knows. No
        // preferences are stored in the home directory.
        return JavaShellToolBuilder.builder()
            .persistence(new HashMap<>())
            .start(
                "--execution",
                "local",
                "--class-path",
                System.getProperty("java.class.path"),
                "--startup",
                "DEFAULT",
                "--startup",
                prelude.toString());
      } finally {
        Files.deleteIfExists(prelude);
      }
    }
  }
}
