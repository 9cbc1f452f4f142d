package io.github.rankgauge.mpi.internal;

import java.nio.file.Path;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What started this process, as its environment tells.
 *
 * @param family the MPI family that it can start, unless it starts any
 * @param size the number of ranks that it announced
 */
record MpiLauncher(String name, Optional<Family> family, int size) {
  private static final Set<String> PROGRAMS =
      Set.of("orterun", "orted", "prte", "prted", "prterun", "hydra_pmi_proxy");

  static MpiLauncher detect() {
    // Slurm comes last, since an mpirun may run inside one of its steps.
    return announcing("OMPI_COMM_WORLD_SIZE", "Open MPI's mpirun", Optional.of(Family.OPEN_MPI))
        .or(
            () ->
                announcing("PMI_SIZE", "MPICH's mpiexec", Optional.of(Family.MPICH))
                    .filter(hydra -> System.getenv("MPI_LOCALNRANKS") != null))
        .or(() -> announcing("SLURM_STEP_NUM_TASKS", "srun", Optional.empty()))
        .orElse(new MpiLauncher("no launcher", Optional.empty(), 1));
  }

  /** The launcher's own program. A shell or a script may stand between it and this process. */
  static Optional<Path> program() {
    return process().flatMap(launcher -> launcher.info().command()).map(Path::of);
  }

  static Optional<ProcessHandle> process() {
    return Stream.iterate(
            ProcessHandle.current().parent(),
            Optional::isPresent,
            process -> process.flatMap(ProcessHandle::parent))
        .flatMap(Optional::stream)
        .filter(any -> PROGRAMS.contains(any.info().command().orElse("").replaceAll(".*/", "")))
        .findFirst();
  }

  private static Optional<MpiLauncher> announcing(
      String variable, String name, Optional<Family> family) {
    return Optional.ofNullable(System.getenv(variable))
        .filter(size -> size.matches("[0-9]{1,9}"))
        .map(size -> new MpiLauncher(name, family, Integer.parseInt(size)));
  }
}
