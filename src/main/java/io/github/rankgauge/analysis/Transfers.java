package io.github.rankgauge.analysis;

import io.github.rankgauge.internal.Units;
import io.github.rankgauge.machine.MachineModel;
import io.github.rankgauge.machine.Table;
import io.github.rankgauge.run.CallGroup;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.stream.Stream;

/**
 * Splits the time of MPI's functions into what the machine needs for their sizes, and waiting. See
 * docs/machine.md for the rules. Times are nanoseconds, summed over ranks.
 */
final class Transfers {
  private final AnalysisScope scope;
  private final MachineModel machine;
  private final Table link;
  private final List<FunctionTime> splits = new ArrayList<>();
  private final Map<CallKind.Role, Double> needOfRole = new EnumMap<>(CallKind.Role.class);

  private Transfers(AnalysisScope scope, MachineModel machine, Table link) {
    this.scope = scope;
    this.machine = machine;
    this.link = link;
    scope.functions().forEach(function -> add(function.getKey(), function.getValue().time()));
    leaveRestToCompletions();
  }

  /** By falling time; none if the model has no ping-pong. */
  static List<FunctionTime> of(
      AnalysisScope scope, MachineModel machine, Optional<MpiTimes> times) {
    return linkOf(scope, machine).stream()
        .flatMap(link -> new Transfers(scope, machine, link).splits.stream())
        .map(split -> times.map(known -> withSamples(split, known)).orElse(split))
        .toList();
  }

  /** The ping-pong that fits the run best. */
  static Optional<Table> linkOf(AnalysisScope scope, MachineModel machine) {
    boolean spread = scope.result().totals().numNodes() > 1;
    return Stream.of(spread ? "pingpong.remote" : "pingpong", "pingpong", "pingpong.remote")
        .filter(machine::has)
        .findFirst()
        .map(machine::table);
  }

  private void add(String function, double time) {
    CallKind kind = CallKind.of(function);
    double need =
        scope.within(scope.run().calls().getOrDefault(function, List.of())).stream()
                .filter(group -> group.sums().messages() > 0)
                .mapToDouble(group -> (double) group.sums().messages() * secondsOfCall(kind, group))
                .sum()
            * Units.NANOS_PER_SECOND;
    needOfRole.merge(kind.role(), need, Double::sum);
    boolean known = kind.role() != CallKind.Role.UNKNOWN;
    splits.add(
        new FunctionTime(
            function,
            time,
            known ? OptionalDouble.of(need) : OptionalDouble.empty(),
            OptionalDouble.empty()));
  }

  private double secondsOfCall(CallKind kind, CallGroup group) {
    long bytes = kind.blockBytes(group);
    if (kind.collective().isPresent()) {
      int ranks = (int) Math.max(1, Math.min(group.commSize(), Integer.MAX_VALUE));
      return machine.collective(kind.collective().get(), ranks, bytes);
    }
    return switch (kind.role()) {
      case COMPLETE, PROBE, UNKNOWN -> 0;
      case START_BOTH -> link.seconds(bytes) / 2;
      default -> link.seconds(bytes);
    };
  }

  /** What a non-blocking call has not moved itself is moved in the calls that wait for it. */
  private void leaveRestToCompletions() {
    // A receive is posted with its buffer's size, so the sends say how much really came.
    double sent = needOf(CallKind.Role.SEND) + needOf(CallKind.Role.START_SEND);
    double received =
        Math.min(needOf(CallKind.Role.START_RECEIVE), sent - needOf(CallKind.Role.RECEIVE));
    double rest =
        Math.max(needOf(CallKind.Role.START_SEND), received)
            + needOf(CallKind.Role.START_BOTH)
            + needOf(CallKind.Role.START_OTHER);
    double completing = 0;
    for (int i = 0; i < splits.size(); i++) {
      FunctionTime split = splits.get(i);
      CallKind.Role role = CallKind.of(split.function()).role();
      if (role.starts()) {
        splits.set(i, withNeed(split, split.transfer()));
        rest -= split.transfer();
      }
      completing += role == CallKind.Role.COMPLETE ? split.time() : 0;
    }
    double needPerTime = completing > 0 ? Math.max(0, rest) / completing : 0;
    splits.replaceAll(
        split ->
            CallKind.of(split.function()).role() == CallKind.Role.COMPLETE
                ? withNeed(split, needPerTime * split.time())
                : split);
  }

  private double needOf(CallKind.Role role) {
    return needOfRole.getOrDefault(role, 0.0);
  }

  private static FunctionTime withNeed(FunctionTime split, double need) {
    return new FunctionTime(
        split.function(), split.time(), OptionalDouble.of(need), split.sampledTransfer());
  }

  /** A function that no sample has met is too short to wait. */
  private static FunctionTime withSamples(FunctionTime split, MpiTimes times) {
    double transfer = split.time() * times.transferShareOf(split.function()).orElse(1);
    return new FunctionTime(
        split.function(), split.time(), split.need(), OptionalDouble.of(transfer));
  }
}
