package io.github.rankgauge.tune;

import io.github.rankgauge.collectives.Operation;
import io.github.rankgauge.mpi.internal.CollectiveKind;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** What pami_tune and Open MPI's tuned component call each collective, and how they treat it. */
final class CollectiveFacts {
  /** By their numbers, from 0. */
  private static final List<String> IN_PAMI =
      List.of(
          "broadcast allreduce reduce allgather - allgatherv scatter - scatterv gather - gatherv barrier alltoall - alltoallv scan reduce_scatter"
              .split(" "));

  private static final List<String> IN_OPEN_MPI =
      List.of(
          "allgather allgatherv allreduce alltoall alltoallv - barrier broadcast - gather - reduce reduce_scatter - scan scatter"
              .split(" "));

  private CollectiveFacts() {}

  static int pamiId(CollectiveKind kind) {
    return IN_PAMI.indexOf(kind.toString());
  }

  static String pamiName(CollectiveKind kind) {
    return kind.name().endsWith("V") ? kind + "_int" : kind.toString();
  }

  /** -1 for one that the tuned component lacks. */
  static int openMpiId(CollectiveKind kind) {
    return IN_OPEN_MPI.indexOf(kind.toString());
  }

  /**
   * How many of our blocks Open MPI's rules take for a call's size. It is 0 where their size does
   * not grow with the count, so that one rule holds for all sizes.
   */
  static int blocksInRuleSize(CollectiveKind kind, int ranks) {
    return switch (kind) {
      case ALLGATHER, ALLTOALL, GATHER, REDUCE_SCATTER, SCATTER -> ranks;
      case ALLGATHERV, ALLREDUCE, BROADCAST, REDUCE -> 1;
      default -> 0;
    };
  }

  /** Its call in {@code Collectives}, if it has one. */
  static Optional<Operation> operation(CollectiveKind kind) {
    return Arrays.stream(Operation.values())
        .filter(any -> CollectiveKind.of(any) == kind)
        .findAny();
  }

  /** What a program must keep to under a rule for one of Open MPI's algorithms, if anything. */
  static Optional<String> condition(CollectiveKind kind, int algorithm) {
    String commutative = "its operators are commutative";
    return switch (kind) {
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
}
