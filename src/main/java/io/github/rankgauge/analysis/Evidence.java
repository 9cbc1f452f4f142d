package io.github.rankgauge.analysis;

import io.github.rankgauge.environment.Environment;
import io.github.rankgauge.environment.Problem;
import io.github.rankgauge.internal.Printable;
import io.github.rankgauge.internal.Ranges;
import io.github.rankgauge.internal.Units;
import io.github.rankgauge.metrics.Factor;
import io.github.rankgauge.metrics.Loss;
import io.github.rankgauge.metrics.Metrics;
import io.github.rankgauge.profile.Profile;
import io.github.rankgauge.profile.SourceLine;
import io.github.rankgauge.run.CallSums;
import java.util.Arrays;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.stream.Collectors;

/**
 * What regions, calls, the profile and the environment say of a loss. Each is a sentence, or empty.
 */
final class Evidence {
  private static final int FRAME_WIDTH = 50;

  /** As in intercept/awaited.h. */
  private static final long LARGEST_SMALL = 8 << 10;

  private final AnalysisScope scope;
  private final Environment environment;
  private final List<Metrics> regions;
  private final double ranks;

  Evidence(AnalysisScope scope) {
    this.scope = scope;
    regions = scope.otherRegions();
    environment = scope.run().environment();
    ranks = scope.ranks();
  }

  static String joined(String... sentences) {
    return Arrays.stream(sentences)
        .filter(sentence -> !sentence.isEmpty())
        .collect(Collectors.joining(" "));
  }

  /** The words for a loss, whose proof gains the region that has it. */
  Cause causeOf(Loss.Cause cause, String effect, String proof, String nextStep) {
    return new Cause(
        Finding.idOf(cause),
        Losses.subjectOf(cause),
        effect,
        joined(proof, region(cause)),
        nextStep);
  }

  /** The shortest region that has at least half of a loss. */
  String region(Loss.Cause cause) {
    return regions.stream()
        .filter(region -> Losses.to(cause, region) >= Losses.to(cause, scope.metrics()) / 2)
        .min(Comparator.comparingLong(region -> region.totals().elapsedTime()))
        .map(region -> "It shows in the region " + named(region) + ".")
        .orElse("");
  }

  /** The longest region that one rank of several has run alone, if that is the given one. */
  Optional<Metrics> regionOfOnly(int rank) {
    return regions.stream()
        .filter(region -> ranks > 1 && region.totals().numMpiRanks() == 1)
        .filter(
            region ->
                scope.run().region(region.region()).ranks().rows() == 1
                    && scope.run().region(region.region()).ranks().rankAt(0) == rank)
        .max(Comparator.comparingDouble(region -> region.totals().usefulTime()));
  }

  String work() {
    DoubleSummaryStatistics work = Arrays.stream(scope.result().workPerCpu()).summaryStatistics();
    return work.getCount() < 2
        ? ""
        : "Ranks work for %s to %s, and %s in the mean."
            .formatted(
                Units.time(work.getMin()),
                Units.time(work.getMax()),
                Units.time(work.getAverage()));
  }

  /** What balancing a call path would save. */
  String balancing(Saving saving) {
    return "Balancing %s would save about %s of that, by the profile's samples."
        .formatted(functionOf(saving), Units.time(saving.nanos()));
  }

  /** The costliest line of the program's own, or else its hottest function. */
  String hottestCode() {
    Profile profile = scope.profile().filter(any -> scope.isWholeRun()).orElse(null);
    if (profile == null) {
      return "";
    }
    return profile.lines().stream()
        .filter(SourceLine::isOwnCode)
        .map(
            line ->
                Printable.frame(line.function(), FRAME_WIDTH)
                    + " ("
                    + Printable.shortened(line.site(), FRAME_WIDTH)
                    + ")")
        .findFirst()
        .or(
            () ->
                HotFunction.in(profile).stream()
                    .findFirst()
                    .map(hot -> Printable.frame(hot.name(), FRAME_WIDTH)))
        .map(code -> "They work longest in " + code + ".")
        .orElse("");
  }

  /** A clause on where late ranks spend the time. */
  String unevenCode(Ranges late, Saving saving) {
    return ", which spend%s that time in %s%s"
        .formatted(
            late.size() == 1 ? "s" : "",
            functionOf(saving),
            scope
                .profile()
                .flatMap(profile -> profile.lineOf(saving.imbalance()))
                .map(line -> " (" + Printable.shortened(line.site(), FRAME_WIDTH) + ")")
                .orElse(""));
  }

  private String functionOf(Saving saving) {
    return Printable.frame(
        scope.profile().orElseThrow().frame(saving.imbalance().node()), FRAME_WIDTH);
  }

  /** What a rank sends in a function's small calls or its large ones. */
  String calls(String function, boolean large) {
    CallKind.Role role = CallKind.of(function).role();
    boolean completes = role == CallKind.Role.COMPLETE || role == CallKind.Role.PROBE;
    // A wait has no bytes, so the calls that start the most messages stand for it.
    Map.Entry<String, CallSums> calls =
        scope.functions().stream()
            .map(Map.Entry::getKey)
            .filter(name -> completes ? startsMessages(name) : name.equals(function))
            .map(name -> Map.entry(name, sumsOf(name, large)))
            .filter(any -> any.getValue().messages() > 0)
            .max(Comparator.comparingLong(any -> any.getValue().messages()))
            .orElse(null);
    if (calls == null) {
      return "";
    }
    CallSums sums = calls.getValue();
    double bytes = sums.meanBytes();
    boolean starts = CallKind.of(calls.getKey()).role().starts();
    return "A rank makes %s to %s%s%s%s."
        .formatted(
            Units.count(Math.round((double) sums.messages() / ranks), "call"),
            Printable.name(calls.getKey()),
            bytes > 0 ? " with " + Units.bytes(bytes) : "",
            starts ? "" : ", in " + Units.time(sums.time() / (double) sums.messages()) + " each",
            scope
                .machine()
                .flatMap(machine -> Transfers.linkOf(scope, machine))
                .map(link -> Units.seconds(link.seconds(Math.round(bytes))))
                .map(need -> "; such a message needs " + need + " here")
                .orElse(""));
  }

  /** A receive is posted with its buffer's size, so the sends say what really came. */
  private static boolean startsMessages(String function) {
    CallKind.Role role = CallKind.of(function).role();
    return role == CallKind.Role.SEND || (role.starts() && role != CallKind.Role.START_RECEIVE);
  }

  private CallSums sumsOf(String function, boolean large) {
    CallKind kind = CallKind.of(function);
    return CallSums.of(
        scope.within(scope.run().calls().getOrDefault(function, List.of())).stream()
            .filter(group -> (kind.blockBytes(group) > LARGEST_SMALL) == large)
            .toList());
  }

  String collector(int rank) {
    Optional<String> collector = environment.valueOn(rank, "jvmCollector");
    Optional<String> heap = environment.valueOn(rank, "jvmHeap");
    return collector.isEmpty() || heap.isEmpty()
        ? ""
        : "It has the %s collector and a heap of %s."
            .formatted(Printable.of(collector.get()), Environment.format("jvmHeap", heap.get()));
  }

  String cpus(int rank) {
    return environment
        .valueOn(rank, "cpus")
        .map(
            cpus ->
                "It may use CPU %s of %s."
                    .formatted(Printable.name(cpus), Printable.name(scope.run().hostOf(rank))))
        .orElse("");
  }

  String devices() {
    OptionalDouble busy = scope.metrics().get(Factor.GPU_PARALLEL_EFFICIENCY);
    return busy.isEmpty()
        ? ""
        : Units.format("Kernels run for %.0f%% of the GPUs' time.", 100 * busy.getAsDouble());
  }

  /** The first of these problems that the set-up has. */
  Optional<Problem> problem(String... ids) {
    return Arrays.stream(ids).flatMap(id -> environment.problem(id).stream()).findFirst();
  }

  /** Likewise, of those that a rank has. */
  Optional<Problem> problemOf(int rank, String... ids) {
    return Arrays.stream(ids)
        .flatMap(id -> environment.problem(id).stream())
        .filter(problem -> problem.ranks().contains(rank))
        .findFirst();
  }

  static String named(Metrics region) {
    return "'" + Printable.name(region.region()) + "'";
  }
}
