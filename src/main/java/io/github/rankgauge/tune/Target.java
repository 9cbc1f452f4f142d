package io.github.rankgauge.tune;

import io.github.rankgauge.collectives.Operation;
import io.github.rankgauge.mpi.internal.Trial;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;

/** A collective that can be tuned, with what pami_tune and Open MPI's tuned component call it. */
enum Target {
  ALLGATHER(3, 0, Unit.ALL_BLOCKS),
  ALLGATHERV(5, 1, Unit.SAME),
  ALLREDUCE(1, 2, Unit.SAME),
  ALLTOALL(13, 3, Unit.ALL_BLOCKS),
  ALLTOALLV(15, 4, Unit.NONE),
  BARRIER(12, 6, Unit.NONE),
  BROADCAST(0, 7, Unit.SAME),
  GATHER(9, 9, Unit.ALL_BLOCKS),
  GATHERV(11, -1, Unit.NONE),
  REDUCE(2, 11, Unit.SAME),
  REDUCE_SCATTER(17, 12, Unit.ALL_BLOCKS),
  SCAN(16, 14, Unit.NONE),
  SCATTER(6, 15, Unit.ALL_BLOCKS),
  SCATTERV(8, -1, Unit.NONE);

  /** What Open MPI's rules take for a call's size, beside ours, which is a block's. */
  enum Unit {
    SAME,
    ALL_BLOCKS,
    /** Nothing that grows with the count, so one rule holds for all sizes. */
    NONE
  }

  final int pamiId;
  final int openMpiId;
  final Unit unit;

  Target(int pamiId, int openMpiId, Unit unit) {
    this.pamiId = pamiId;
    this.openMpiId = openMpiId;
    this.unit = unit;
  }

  /** By pami_tune's name or MPI's. */
  static Optional<Target> named(String text) {
    String name = text.toLowerCase(Locale.ROOT).replaceAll("^mpi_|(?<=v)_int$|_c$", "");
    return Arrays.stream(values())
        .filter(any -> name.equals(any.toString()) || name.equals(any.openMpiName()))
        .findAny();
  }

  Trial.Kind kind() {
    return Trial.Kind.valueOf(name());
  }

  /** Its call in {@code Collectives}, if it has one. */
  Optional<Operation> operation() {
    return Arrays.stream(Operation.values()).filter(any -> any.name().equals(name())).findAny();
  }

  String pamiName() {
    return name().endsWith("V") ? this + "_int" : toString();
  }

  String openMpiName() {
    return this == BROADCAST ? "bcast" : toString();
  }

  /** What a program must keep to under a rule for one of Open MPI's algorithms, if anything. */
  Optional<String> condition(int algorithm) {
    String commutative = "its operators are commutative";
    return switch (this) {
      case ALLGATHER, ALLGATHERV, ALLTOALL, GATHER, SCATTER ->
          Optional.of(
              "every rank passes a valid send count and type, of the block's size, even where MPI ignores them");
      case ALLREDUCE -> Optional.of(commutative).filter(text -> algorithm == 4 || algorithm == 5);
      case REDUCE -> Optional.of(commutative).filter(text -> algorithm >= 2 && algorithm <= 5);
      case REDUCE_SCATTER ->
          Optional.of(commutative).filter(text -> algorithm == 2 || algorithm == 3);
      // These cut the buffer by its count.
      case BROADCAST ->
          Optional.of("all ranks pass the same count and type")
              .filter(text -> (algorithm >= 2 && algorithm <= 4) || algorithm >= 8);
      default -> Optional.empty();
    };
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
