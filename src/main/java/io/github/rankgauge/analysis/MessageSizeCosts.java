package io.github.rankgauge.analysis;

import io.github.rankgauge.internal.Units;
import io.github.rankgauge.machine.Table;
import io.github.rankgauge.run.CallGroup;
import io.github.rankgauge.run.CallSums;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;

/**
 * Tells how much of MPI's time the number of small messages can explain, and how much the bytes of
 * large ones. A call's time beyond a generous estimate from its size counts as waiting.
 */
final class MessageSizeCosts {
  /**
   * Up to about this size, a message's latency outweighs its bytes, in a node and between nodes.
   */
  static final long LARGEST_SMALL = 8 << 10;

  // With no model of the machine: a slow network's.
  private static final double LATENCY_NANOS = 25_000;
  private static final double NANOS_PER_BYTE = 5;

  /** A program's calls meet cold caches and busy links, which a benchmark's do not. */
  private static final double BEYOND_MODEL = 10;

  final Kind small = new Kind();
  final Kind large = new Kind();

  private final Optional<Table> link;

  /** Calls of one class of size, summed over ranks. */
  static final class Kind {
    private double explained;

    private final Map<String, CallSums> functions = new HashMap<>();
    private double startedAllowance;
    private double startedWeight;

    /** The function with the most time. */
    Optional<Map.Entry<String, CallSums>> costliest() {
      return functions.entrySet().stream()
          .max(Comparator.comparingDouble(function -> function.getValue().time()));
    }
  }

  MessageSizeCosts(AnalysisScope scope) {
    link = scope.machine().flatMap(machine -> Transfers.linkOf(scope, machine));
    double completing = 0;
    for (Map.Entry<String, List<CallGroup>> function : scope.run().calls().entrySet()) {
      CallKind.Role role = CallKind.of(function.getKey()).role();
      for (CallGroup group : scope.within(function.getValue())) {
        if (role == CallKind.Role.COMPLETE || role == CallKind.Role.PROBE || role.starts()) {
          completing += group.sums().time();
        }
        if (role != CallKind.Role.COMPLETE
            && role != CallKind.Role.UNKNOWN
            && group.sums().messages() > 0) {
          add(function.getKey(), role, group);
        }
      }
    }
    // A wait does not tell which message it is for, so the messages that were started share it.
    double weight = small.startedWeight + large.startedWeight;
    for (Kind kind : List.of(small, large)) {
      kind.explained +=
          weight > 0
              ? explained(completing * kind.startedWeight / weight, kind.startedAllowance)
              : 0;
    }
  }

  /** A loss in nanoseconds, by its cause. */
  record Split(double small, double large, double waiting) {}

  /** Shares out the communication loss. A part below {@code least} goes to the largest. */
  Split split(double loss, double ranks, double least) {
    // Large messages come first: what the other ranks wait in small calls is mostly imbalance.
    double ofLarge = Math.min(loss, large.explained / ranks);
    double ofSmall = Math.min(loss - ofLarge, small.explained / ranks);
    double[] parts = {ofSmall, ofLarge, loss - ofSmall - ofLarge};
    int largest = parts[0] > Math.max(parts[1], parts[2]) ? 0 : parts[1] > parts[2] ? 1 : 2;
    for (int part = 0; part < parts.length; part++) {
      if (part != largest && parts[part] < least) {
        parts[largest] += parts[part];
        parts[part] = 0;
      }
    }
    return new Split(parts[0], parts[1], parts[2]);
  }

  /** What the machine needs for a message, if there is a model. */
  OptionalDouble modelledNanos(long bytes) {
    return link.stream()
        .mapToDouble(table -> table.seconds(bytes) * Units.NANOS_PER_SECOND)
        .findAny();
  }

  /** A call far slower than its estimate was mostly waiting, so it counts for even less. */
  private static double explained(double time, double allowance) {
    return time <= allowance ? time : allowance * Math.max(allowance / time, 1 / BEYOND_MODEL);
  }

  private void add(String function, CallKind.Role role, CallGroup group) {
    CallSums sums = group.sums();
    long bytes = Math.round(sums.meanBytes());
    // A receive is posted with its buffer's size, so the sends say what really came.
    if (role == CallKind.Role.START_RECEIVE || role == CallKind.Role.PROBE) {
      return;
    }
    Kind kind = CallKind.of(function).blockBytes(group) <= LARGEST_SMALL ? small : large;
    double steps =
        Math.max(1, Math.ceil(Math.log((double) Math.max(1, group.commSize())) / Math.log(2)));
    double each =
        modelledNanos(bytes).stream()
            .map(nanos -> BEYOND_MODEL * nanos)
            .findAny()
            .orElse(LATENCY_NANOS + NANOS_PER_BYTE * (double) bytes);
    double allowance = (double) sums.messages() * steps * each;
    kind.functions.merge(function, sums, CallSums::plus);
    if (role.starts()) {
      // For both of a message's ends.
      kind.startedAllowance += 2 * allowance;
      kind.startedWeight += (double) sums.messages() * (double) (LARGEST_SMALL + bytes);
    } else {
      kind.explained += explained(sums.time(), allowance);
    }
  }
}
