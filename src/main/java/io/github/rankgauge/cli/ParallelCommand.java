package io.github.rankgauge.cli;

import io.github.rankgauge.collectives.Collectives;
import io.github.rankgauge.mpi.Comm;
import io.github.rankgauge.mpi.Mpi;
import io.github.rankgauge.mpi.ThreadLevel;
import io.github.rankgauge.mpi.internal.Agreement;
import io.github.rankgauge.mpi.internal.Startup;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import picocli.CommandLine.ExitCode;

/** A command that runs on every rank of a job. Rank 0 tells what is wrong, and all ranks exit. */
abstract class ParallelCommand extends Subcommand {

  private ThreadLevel level = ThreadLevel.FUNNELED;
  private int exitCode = ExitCode.OK;

  /** What is wrong with the options, as far as this rank can tell before any work. */
  Optional<String> usageError(Comm world) {
    return Optional.empty();
  }

  /** A {@link CommandException} may be thrown by all ranks alike, or after the last collective. */
  abstract void work(Comm world) throws Exception;

  /** For a command that measures MPI itself: it will run as it does in a plain C program. */
  final void leaveMpiAsInC() {
    Startup.keepDirectCopies();
    // Above this, Open MPI takes locks.
    level = ThreadLevel.SINGLE;
  }

  /** Starts MPI, and returns the exit code. */
  final int runOnRanks() {
    Mpi.run(level, mpi -> exitCode = attempt(mpi.world(), () -> usageError(mpi.world())));
    return exitCode;
  }

  /** For options that do not parse. A launcher would end rank 0 before it had said so. */
  final int refuseOnRanks(String reason) {
    Mpi.run(mpi -> exitCode = attempt(mpi.world(), () -> Optional.of(reason)));
    return exitCode;
  }

  /** Prints lines on rank 0 alone. */
  final Consumer<String> progress(int rank) {
    return rank == 0 ? this::tell : message -> {};
  }

  /** Collective. Wrong settings or rules are wrong usage. */
  static Collectives collectivesOn(Comm comm) {
    try {
      return Collectives.on(comm);
    } catch (IllegalArgumentException wrong) {
      throw CommandException.wrongUsage(String.valueOf(wrong.getMessage()));
    }
  }

  private int attempt(Comm world, Supplier<Optional<String>> usageError) throws Exception {
    try {
      Agreement.refuse(world, usageError.get(), CommandException::wrongUsage);
      work(world);
      return ExitCode.OK;
    } catch (CommandException known) {
      progress(world.rank()).accept(String.valueOf(known.getMessage()));
      return known.exitCode();
    }
  }
}
