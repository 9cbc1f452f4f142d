package io.github.rankgauge.mpi;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What {@link Comm#spawn} starts.
 *
 * @param ranks how many processes
 * @param command the executable and its arguments
 * @param hints such as {@code host} or {@code wdir}
 */
public record Program(int ranks, List<String> command, Map<String, String> hints) {
  private static final Set<String> HINTS_OF_PLACE =
      Set.of("host", "hostfile", "add-host", "add-hostfile", "wdir", "path");

  /** It copies the command and the hints. */
  public Program {
    command = List.copyOf(command);
    hints = Map.copyOf(hints);
    if (ranks < 1 || command.isEmpty()) {
      throw new IllegalArgumentException("A program needs a command, and at least one rank");
    }
  }

  /** An executable and its arguments. */
  public static Program of(int ranks, String... command) {
    return new Program(ranks, List.of(command), Map.of());
  }

  /** A main class, with this process's JVM and class path. */
  public static Program java(int ranks, Class<?> main, String... arguments) {
    String modules = System.getProperty("jdk.module.path");
    String path =
        System.getProperty("java.class.path")
            + (modules == null ? "" : File.pathSeparator + modules);
    List<String> command = new ArrayList<>();
    // Through env, because Open MPI 4 rewrites the arguments of a program that is called java.
    Collections.addAll(
        command, "env", Path.of(System.getProperty("java.home"), "bin", "java").toString());
    Collections.addAll(command, "--enable-native-access=ALL-UNNAMED", "-cp", path, main.getName());
    Collections.addAll(command, arguments);
    return new Program(ranks, command, Map.of());
  }

  /** The same with other hints. */
  public Program withHints(Map<String, String> others) {
    return new Program(ranks, command, others);
  }

  /** False where hints send MPI to look elsewhere. */
  boolean isMissing() {
    String name = command.get(0);
    String folders = name.contains("/") ? "" : System.getenv().getOrDefault("PATH", "");
    return Collections.disjoint(hints.keySet(), HINTS_OF_PLACE)
        && Stream.concat(Stream.of(""), Arrays.stream(folders.split(":")))
            .map(folder -> Path.of(folder).resolve(name))
            .noneMatch(file -> Files.isRegularFile(file) && Files.isExecutable(file));
  }
}
