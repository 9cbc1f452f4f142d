package io.github.rankgauge.cli;

import io.github.rankgauge.mpi.Mpi;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.concurrent.Callable;
import jdk.jshell.tool.JavaShellToolBuilder;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "shell",
    description = "Start JShell with Rankgauge imported, and with the variables mpi and world.",
    footer = "%nOn several ranks it runs scripts: mpirun -np 2 rankgauge shell script.jsh")
final class ShellCommand implements Callable<Integer> {
  private static final String PRELUDE =
      """
      import io.github.rankgauge.memory.*;
      import io.github.rankgauge.metrics.*;
      import io.github.rankgauge.monitor.*;
      import io.github.rankgauge.mpi.*;
      Mpi mpi = Mpi.init();
      Comm world = mpi.world();
      """;

  @Parameters(paramLabel = "SCRIPT", description = "Run these instead of prompting.")
  private List<Path> scripts = new ArrayList<>();

  @Override
  public Integer call() throws Exception {
    if (ModuleLayer.boot().findModule("jdk.jshell").isEmpty()) {
      throw CommandException.failed("this Java has no JShell: set JAVA_HOME to a JDK");
    }
    for (Path script : scripts) {
      if (!Files.isReadable(script) || Files.isDirectory(script)) {
        throw CommandException.wrongUsage("cannot read the script " + script);
      }
    }
    // MPI starts here, so that it is finalized however the shell ends; the prelude only joins it.
    Thread.setDefaultUncaughtExceptionHandler(
        (thread, failure) -> failure.printStackTrace(System.err));
    try (Mpi mpi = Mpi.init()) {
      if (mpi.world().size() > 1 && scripts.isEmpty()) {
        throw CommandException.wrongUsage("only one rank can have a prompt; give several a script");
      }
      int exitCode = runShell();
      if (exitCode != 0 && mpi.world().size() > 1) {
        mpi.abort(exitCode);
      }
      return exitCode;
    }
  }

  private int runShell() throws Exception {
    Path prelude = Files.writeString(Files.createTempFile("rankgauge", ".jsh"), PRELUDE);
    Path ending = Files.writeString(Files.createTempFile("rankgauge", ".jsh"), "/exit\n");
    // The snippets run in this process, which is the one that the launcher knows.
    List<String> arguments =
        new ArrayList<>(
            List.of(
                "--execution",
                "local",
                "--class-path",
                System.getProperty("java.class.path"),
                "--startup",
                "DEFAULT",
                "--startup",
                prelude.toString()));
    scripts.forEach(script -> arguments.add(script.toAbsolutePath().toString()));
    if (!scripts.isEmpty()) {
      arguments.add(ending.toString());
    }
    try {
      // Stored preferences would have all ranks write to the home directory.
      return JavaShellToolBuilder.builder()
          .persistence(new HashMap<>())
          .start(arguments.toArray(String[]::new));
    } finally {
      Files.delete(prelude);
      Files.delete(ending);
    }
  }
}
