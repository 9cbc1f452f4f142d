package io.github.rankgauge.mpi.internal;

import io.github.rankgauge.internal.Settings;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Starts another job from within a rank, as the user of this one would. */
public final class SecondLaunch {
  private SecondLaunch() {}

  /** The launch of so many unbound ranks. It throws if this job's launcher is not one to repeat. */
  public static ProcessBuilder onThisNode(int ranks, List<String> program) throws IOException {
    ProcessHandle launcher =
        MpiLauncher.process().orElseThrow(() -> new IOException("the launcher is not mpirun"));
    if (Settings.get("output").isPresent()) {
      throw new IOException("this job is being measured");
    }
    Path own = Path.of(launcher.info().command().orElseThrow());
    String options =
        own.endsWith("hydra_pmi_proxy")
            ? "-launcher fork -hosts localhost -np " + ranks
            : "--bind-to none --host localhost:" + ranks + " -np " + ranks;
    List<String> command = new ArrayList<>(List.of(commandOf(own).toString()));
    command.addAll(List.of(options.split(" ")));
    command.addAll(program);
    ProcessBuilder launch = new ProcessBuilder(command).redirectInput(new File("/dev/null"));
    takeUsersEnvironment(launcher, launch.environment());
    return launch;
  }

  private static Path commandOf(Path running) {
    if (running.endsWith("hydra_pmi_proxy")) {
      return running.resolveSibling("mpiexec.hydra");
    }
    return running.resolveSibling(
        String.valueOf(running.getFileName()).startsWith("orte") ? "orterun" : "mpirun");
  }

  /** A rank's own environment would make the new launcher take itself for a part of this job. */
  private static void takeUsersEnvironment(ProcessHandle launcher, Map<String, String> environment)
      throws IOException {
    // The user's --mca options reach only the ranks.
    environment.keySet().removeIf(name -> !name.matches("OMPI_MCA_(btl|pml|mtl|coll|smsc).*"));
    byte[] all = Files.readAllBytes(Path.of("/proc/" + launcher.pid() + "/environ"));
    for (String assignment : new String(all, StandardCharsets.UTF_8).split("\0", -1)) {
      String[] parts = assignment.split("=", 2);
      if (parts.length == 2 && !parts[0].matches("HYDI_.*|PMIX_LAUNCHER.*|PRTE_LAUNCHED")) {
        environment.putIfAbsent(parts[0], parts[1]);
      }
    }
  }
}
