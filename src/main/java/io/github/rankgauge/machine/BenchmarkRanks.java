package io.github.rankgauge.machine;

import io.github.rankgauge.memory.Buffer;
import io.github.rankgauge.mpi.Comm;
import io.github.rankgauge.mpi.Op;
import io.github.rankgauge.mpi.internal.Agreement;
import io.github.rankgauge.mpi.internal.Communicator;
import io.github.rankgauge.natives.Pause;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The ranks that measure together, or a process with no MPI. All methods are collective. */
final class BenchmarkRanks {
  private final @Nullable Comm comm;

  BenchmarkRanks(@Nullable Comm comm) {
    this.comm = comm;
  }

  /** Runs some work on a communicator of its own, and keeps it out of every region. */
  <T> T apart(Function<BenchmarkRanks, T> work) {
    try (Pause pause = new Pause();
        Comm own = comm == null ? null : comm.duplicate()) {
      return work.apply(new BenchmarkRanks(own));
    }
  }

  /** Only for use when there are several ranks. */
  Comm comm() {
    return Objects.requireNonNull(comm);
  }

  int rank() {
    return comm == null ? 0 : comm.rank();
  }

  int size() {
    return comm == null ? 1 : comm.size();
  }

  String library() {
    return comm == null ? "" : Communicator.of(comm).session().libraryVersion();
  }

  List<Integer> nodeOfRank() {
    return comm == null ? List.of(0) : comm.nodes().idOfRank();
  }

  void barrier() {
    if (comm != null) {
      comm.barrier();
    }
  }

  /** Replaces each value with the largest of any rank. */
  double[] largest(double... values) {
    if (comm != null) {
      comm.allReduce(Buffer.of(values), Op.MAX);
    }
    return values;
  }

  List<String> share(String own) {
    return comm == null ? List.of(own) : Agreement.share(comm, own);
  }

  String ofFirstRank(String own) {
    return comm == null ? own : Agreement.textOf(comm, 0, own);
  }

  Optional<String> first(Optional<String> own) {
    return comm == null ? own : Agreement.first(comm, own);
  }

  Optional<String> difference(String own) {
    return comm == null ? Optional.empty() : Agreement.difference(comm, own);
  }

  /** Throws on every rank if any has found an error in its arguments. */
  void refuse(Optional<String> usageError) {
    Optional<String> any = first(usageError);
    if (any.isPresent()) {
      throw new IllegalArgumentException(any.get());
    }
  }

  /** Throws on every rank if the condition holds on any. */
  void refuseIf(boolean wrong, String message) {
    refuse(wrong ? Optional.of(message) : Optional.empty());
  }

  /** Throws on every rank if a step fails on any. */
  void attempt(Runnable step) {
    Optional<String> failure = Optional.empty();
    try {
      step.run();
    } catch (IllegalStateException | OutOfMemoryError failed) {
      failure = Optional.of((size() > 1 ? "Rank " + rank() + ": " : "") + failed.getMessage());
    }
    Optional<String> any = first(failure);
    if (any.isPresent()) {
      throw new IllegalStateException(any.get());
    }
  }

  /** Throws on every rank if the supplier fails on any. */
  <T> T make(Supplier<T> maker) {
    List<T> made = new ArrayList<>();
    attempt(() -> made.add(maker.get()));
    return made.get(0);
  }
}
