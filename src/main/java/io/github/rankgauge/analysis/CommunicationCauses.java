package io.github.rankgauge.analysis;

import static io.github.rankgauge.analysis.Evidence.joined;

import io.github.rankgauge.analysis.Timeline.Use;
import io.github.rankgauge.environment.Problem;
import io.github.rankgauge.internal.Printable;
import io.github.rankgauge.internal.Units;
import io.github.rankgauge.metrics.Estimate;
import io.github.rankgauge.metrics.Loss;
import io.github.rankgauge.run.CallSums;
import io.github.rankgauge.run.Traffic;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToDoubleFunction;

/** Shares out the time that even the busiest rank spends in MPI, and words each part. */
final class CommunicationCauses {
  /** For both of its ends, over TCP. */
  private static final double SLOWEST_MESSAGE_NANOS = 60_000;

  /** A loop whose polls take longer in the mean sleeps between them. */
  private static final double SLOWEST_POLL_NANOS = 20_000;

  private static final long POLLS_IN_VAIN = 100;

  private final AnalysisScope scope;
  private final Evidence evidence;
  private final Optional<MpiTimes> times;
  private final Map<Use, Double> parts = new EnumMap<>(Use.class);

  CommunicationCauses(
      AnalysisScope scope, Optional<MpiTimes> times, Evidence evidence, double loss) {
    this.scope = scope;
    this.evidence = evidence;
    this.times = times;
    Optional<Estimate> transfer = scope.metrics().transferTime();
    if (times.isEmpty() || transfer.isEmpty()) {
      double inFiles =
          scope.functions().stream()
              .filter(calls -> CallKind.accessesFile(calls.getKey()))
              .mapToDouble(calls -> calls.getValue().time())
              .sum();
      parts.put(Use.FILE_ACCESS, Math.min(loss, inFiles / scope.ranks()));
      parts.put(Use.UNEXPLAINED, loss - nanos(Use.FILE_ACCESS));
      return;
    }
    MpiTimes known = times.get();
    double ofTransfer = Math.min(transfer.get().value(), loss);
    double sampled = known.nanos(Use::isTransfer);
    for (Use use :
        List.of(Use.SMALL_TRANSFER, Use.LARGE_TRANSFER, Use.FILE_ACCESS, Use.UNEXPLAINED)) {
      parts.put(use, sampled > 0 ? ofTransfer * known.nanos(use::equals) / sampled : 0);
    }
    if (costliest(Use.UNEXPLAINED, CallTime::nanos).filter(this::pollsInVain).isPresent()) {
      parts.put(Use.SMALL_TRANSFER, nanos(Use.SMALL_TRANSFER) + nanos(Use.UNEXPLAINED));
      parts.remove(Use.UNEXPLAINED);
    }
    double descheduled = Math.min(known.nanos(Use.DESCHEDULED::equals), loss - ofTransfer);
    parts.put(Use.DESCHEDULED, descheduled);
    parts.put(Use.WAITING, loss - ofTransfer - descheduled);
  }

  /** Whether samples have shared out the loss. */
  boolean isSampled() {
    return parts.containsKey(Use.WAITING);
  }

  /** A part of the loss. */
  double nanos(Use use) {
    return parts.getOrDefault(use, 0.0);
  }

  Optional<CallTime> costliestFileAccess() {
    return costliest(Use.FILE_ACCESS, CallTime::nanos);
  }

  /** The call that waits longest for a rank. */
  Optional<CallTime> waitsFor(int rank) {
    return costliest(Use.WAITING, wait -> wait.nanosCausedBy(rank));
  }

  /**
   * @param busiest a rank that others wait for because of uneven work, whose own waits then tell
   *     what is left
   */
  Cause serialization(Optional<Integer> busiest) {
    Optional<CallTime> wait =
        costliest(Use.WAITING, any -> busiest.map(any::nanosOf).orElse(any.nanos()));
    Cause cause =
        new Cause(
            Finding.SERIALIZATION,
            "Being late in turn",
            wait.map(CallWords::waitOf).orElse("ranks wait for each other"),
            joined(
                "The ranks take turns to be late, so their total work does not show it.",
                wait.map(CallWords::arrivalOf).orElse(""),
                evidence.hottestCode(),
                evidence.region(Loss.Cause.COMMUNICATION)),
            "Balance the work between each two such calls, or let ranks run ahead with non-blocking ones.");
    return located(cause, wait);
  }

  Cause descheduling() {
    Optional<CallTime> call = costliest(Use.DESCHEDULED, CallTime::nanos);
    Cause cause =
        new Cause(
            Finding.SLOW_CORE,
            "Having no CPU",
            call.map(
                    known ->
                        CallWords.named(known.roots())
                            + " lost the CPU in "
                            + CallWords.placeOf(known))
                .orElse("ranks lost the CPU inside MPI"),
            "Another thread or process ran there meanwhile.",
            "Give each rank a CPU of its own.");
    return located(cause, call);
  }

  Cause smallMessages() {
    Optional<CallTime> poll =
        costliest(Use.UNEXPLAINED, CallTime::nanos)
            .filter(this::pollsInVain)
            .or(() -> costliest(Use.SMALL_TRANSFER, CallTime::nanos).filter(this::pollsInVain));
    if (poll.isPresent()) {
      Cause cause =
          new Cause(
              "polling",
              "Testing for messages",
              CallWords.placeOf(poll.get()) + " is called far more often than a message comes",
              Units.format(
                  "A rank tests %,.0f times for each message.",
                  (double) callsOf(poll.get()) / (double) messages()),
              "Test once for each batch of work, and wait where there is nothing else to do.");
      return located(cause, poll);
    }
    return ofTransfer(
        Use.SMALL_TRANSFER,
        "small-messages",
        "The number of small messages",
        "each pays the latency",
        "Send fewer, larger messages: pack values together, and reduce several in one call.");
  }

  Cause bandwidth() {
    return ofTransfer(
        Use.LARGE_TRANSFER,
        "bandwidth",
        "Moving large messages",
        "their bytes take that long",
        "Send only what has changed, or compute while non-blocking calls move it.");
  }

  /** MPI time that cannot be split. */
  Cause unexplained() {
    Optional<CallTime> call =
        costliest(Use.UNEXPLAINED, CallTime::nanos)
            .filter(any -> scope.metrics().transferTime().isPresent());
    String effect = "even the busiest rank spends that long in MPI" + costliestFunction();
    String proof = "";
    String nextStep = "Measure with 'rankgauge run', which tells waiting from transfer.";
    if (!scope.run().complete() && scope.run().hang().isEmpty()) {
      proof = "The job did not end normally, so that may be the wait for a dead or stuck rank.";
      nextStep = "Fix what ended the job, and measure again.";
    } else if (call.filter(CommunicationCauses::isPoll).isPresent()) {
      effect = "most is in a loop around " + CallWords.placeOf(call.get());
      proof = "The loop sleeps or spins, though no rank is late.";
      nextStep =
          "If it sleeps to wait for something else, such as a device, look there. Otherwise sleep less, or wait in MPI.";
    } else if (call.isPresent()) {
      effect = "most is in " + CallWords.placeOf(call.get());
      proof = "It is neither a wait for a rank that computes, nor the transfer of a message.";
      nextStep = "Make that call less often, or outside the main loop.";
    } else if (Timeline.hasUnalignedClocks(scope.run())) {
      nextStep = "Let the nodes align their clocks, and measure again.";
    } else if (times.isPresent()) {
      proof = "The samples are too few, or the clocks too coarse, to tell waiting from transfer.";
      nextStep = "Measure a longer run.";
    }
    String region = evidence.region(Loss.Cause.COMMUNICATION);
    return located(
        new Cause("communication", "Communication", effect, joined(proof, region), nextStep), call);
  }

  private static boolean isPoll(CallTime call) {
    return call.key.function().matches("MPI_(Test.*|Im?probe)");
  }

  /** Whether the tests take longer for each message than any network's latency explains. */
  private boolean pollsInVain(CallTime call) {
    return isPoll(call)
        && call.nanos() * scope.ranks() > SLOWEST_MESSAGE_NANOS * (double) messages()
        && call.nanos() * scope.ranks() < SLOWEST_POLL_NANOS * (double) callsOf(call)
        && callsOf(call) > POLLS_IN_VAIN * messages();
  }

  private long callsOf(CallTime call) {
    return CallSums.of(scope.run().calls().getOrDefault(call.key.function(), List.of())).count();
  }

  private long messages() {
    return Math.max(1, scope.run().traffic().stream().mapToLong(Traffic::count).sum());
  }

  private Cause ofTransfer(Use use, String id, String subject, String effect, String nextStep) {
    Optional<CallTime> call = costliest(use, CallTime::nanos);
    String calls =
        call.map(known -> evidence.calls(known.key.function(), use == Use.LARGE_TRANSFER))
            .orElse("");
    Cause cause =
        new Cause(
            id,
            subject,
            effect
                + call.map(
                        known ->
                            ", most of all in %s on %s"
                                .formatted(
                                    CallWords.placeOf(known), CallWords.named(known.roots())))
                    .orElse(""),
            joined(calls, evidence.region(Loss.Cause.COMMUNICATION)),
            nextStep);
    return located(cause, call).causedBy(evidence.problem(Problem.TCP_WITHIN_NODE));
  }

  private Cause located(Cause cause, Optional<CallTime> call) {
    return call.map(known -> cause.by(known.roots())).orElse(cause).at(call, scope.isWholeRun());
  }

  private Optional<CallTime> costliest(Use use, ToDoubleFunction<CallTime> cost) {
    return times.stream()
        .flatMap(known -> known.calls(use::equals).stream())
        .filter(call -> cost.applyAsDouble(call) > 0)
        .max(Comparator.comparingDouble(cost));
  }

  private String costliestFunction() {
    List<Map.Entry<String, CallSums>> functions = scope.functions();
    // The list lacks the calls of inner regions, and one of those may have taken longer.
    double unlisted = scope.result().totals().mpiTime() - scope.timeOfFunctions();
    return functions.stream()
        .findFirst()
        .filter(function -> function.getValue().time() >= unlisted)
        .map(function -> ", and " + Printable.of(function.getKey()) + " takes longest")
        .orElse("");
  }
}
