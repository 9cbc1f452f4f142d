package io.github.rankgauge.analysis;

import static io.github.rankgauge.analysis.Evidence.joined;

import io.github.rankgauge.environment.Problem;
import io.github.rankgauge.internal.Printable;
import io.github.rankgauge.internal.Units;
import io.github.rankgauge.metrics.Factor;
import io.github.rankgauge.metrics.Loss;
import io.github.rankgauge.metrics.Metrics;
import io.github.rankgauge.metrics.Totals;
import io.github.rankgauge.run.CallSums;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.stream.IntStream;

/** Turns the losses of a report's region into findings; docs/diagnosis.md has the rules. */
final class Diagnosis {
  private static final String COSTS = " costs ";

  private final AnalysisScope scope;
  private final Delays delays;
  private final Evidence evidence;
  private final List<Finding> findings = new ArrayList<>();

  /** A finding's words, before it is known what it costs. */
  private record Cause(String id, String subject, String effect, String evidence, String nextStep) {
    /** Where the set-up is at fault, that is what to fix. */
    Cause causedBy(Optional<Problem> fault) {
      if (fault.isEmpty()) {
        return this;
      }
      String symptom = Printable.of(fault.get().symptom());
      return new Cause(id, subject, effect, joined(evidence, symptom), fault.get().remedy());
    }
  }

  Diagnosis(AnalysisScope scope) {
    this.scope = scope;
    delays = new Delays(scope);
    evidence = new Evidence(scope);
    delays.collector().ifPresent(delay -> add(collector(delay), delay.gain()));
    double unexplained = addTraffic();
    Delays.Delay slow = delays.descheduling().orElse(null);
    if (slow != null) {
      // A rank that shares its core answers a message only in its next time slice.
      boolean sharesCore =
          evidence.problemOf(slow.rank(), Problem.SHARED_CPU, Problem.OVERSUBSCRIBED).isPresent();
      add(slowCore(slow), slow.gain() + (sharesCore ? unexplained : 0));
      unexplained = sharesCore ? 0 : unexplained;
    }
    add(communication(), unexplained);
    addUnevenWork();
    addOfThreadsAndGpus();
    findings.sort(Comparator.comparingDouble(Finding::seconds).reversed());
  }

  /** The losses that are worth fixing, the largest first. */
  List<Finding> findings() {
    return findings;
  }

  private String nothingToFix() {
    if (scope.metrics().parallelEfficiency().isEmpty()) {
      return "No time was measured, so there is nothing to judge.";
    }
    return Units.format(
        "There is nothing to fix%s%s: no loss is as much as %.0f%% of the %s.",
        scope.result().totals().numUnseenTeams() > 0 ? " in MPI" : "",
        !scope.run().complete()
            ? " but what ended the job"
            : scope.run().environment().problems().isEmpty() ? "" : " but the set-up",
        100 * Finding.WORTH_FIXING,
        whole());
  }

  /** The findings' messages, of which the first says that it costs most; or that there is none. */
  List<String> headlines() {
    if (findings.isEmpty()) {
      return List.of(nothingToFix());
    }
    return IntStream.range(0, findings.size())
        .mapToObj(
            i -> findings.get(i).message().replaceFirst(COSTS, i == 0 ? " costs most, " : COSTS))
        .toList();
  }

  private Cause collector(Delays.Delay delay) {
    return new Cause(
        Finding.COLLECTOR,
        "Garbage collection",
        "rank %s pauses for %s%s"
            .formatted(delay.rank(), Units.time(delay.own()), waitingFor(delay)),
        evidence.collector(delay.rank()),
        "Allocate less in the hot loop, and keep large arrays in Memory.host() buffers.");
  }

  private Cause slowCore(Delays.Delay delay) {
    OptionalDouble clock = delays.clockShareOf(delay.rank());
    int rank = delay.rank();
    if (clock.isPresent()) {
      return new Cause(
          Finding.SLOW_CORE,
          "A slow core",
          Units.format(
              "rank %d runs at %.0f%% of the fastest rank's clock%s",
              rank, 100 * clock.getAsDouble(), waitingFor(delay)),
          evidence.cpus(rank),
          "Check that node's frequency governor and cooling, or leave it out.");
    }
    return new Cause(
            Finding.SLOW_CORE,
            "Having no CPU",
            "rank %s was descheduled for %s of its useful time%s. It shares a core, sleeps, or waits for I/O"
                .formatted(rank, Units.time(delay.own()), waitingFor(delay)),
            evidence.cpus(rank),
            "If the rank blocks, overlap or spread its I/O. Otherwise give it a CPU of its own.")
        .causedBy(
            evidence.problemOf(
                rank, Problem.SHARED_CPU, Problem.TEAM_ONE_CORE, Problem.OVERSUBSCRIBED));
  }

  /** Adds what messages explain of the communication loss, and returns the rest. */
  private double addTraffic() {
    MessageSizeCosts traffic = new MessageSizeCosts(scope);
    MessageSizeCosts.Split split =
        traffic.split(
            Math.max(0, nanosLostTo(Loss.Cause.COMMUNICATION) - timeAfterFirstExit()),
            scope.ranks(),
            Finding.WORTH_FIXING * (double) scope.result().totals().elapsedTime());
    Optional<Problem> tcp = evidence.problem(Problem.TCP_WITHIN_NODE);
    String where = evidence.region(Loss.Cause.COMMUNICATION);
    add(
        new Cause(
                "small-messages",
                "The number of small messages",
                "each pays the latency",
                joined(evidence.calls(traffic, traffic.small), where),
                "Send fewer, larger messages: pack values together, and reduce several in one call.")
            .causedBy(tcp),
        split.small());
    add(
        new Cause(
                "bandwidth",
                "Moving large messages",
                "their bytes take that long",
                joined(evidence.calls(traffic, traffic.large), where),
                "Send only what has changed, or compute while non-blocking calls move it.")
            .causedBy(tcp),
        split.large());
    return split.waiting();
  }

  private Cause communication() {
    String effect = "even the busiest rank spends that long in MPI" + costliest();
    if (!scope.run().complete()) {
      return causeOf(
          Loss.Cause.COMMUNICATION,
          effect,
          "The job did not end normally, so that may be the wait for a dead or stuck rank.",
          "Fix what ended the job, and measure again.");
    }
    if (scope.run().calls().isEmpty()) {
      return causeOf(
          Loss.Cause.COMMUNICATION,
          effect,
          "",
          "Measure with 'rankgauge run', which tells the calls and their sizes.");
    }
    return causeOf(
            Loss.Cause.COMMUNICATION,
            effect,
            "The messages' sizes do not explain that, so the ranks take turns to wait.",
            "Balance each step between two such calls, or let ranks run ahead with non-blocking ones.")
        .causedBy(evidence.problem(Problem.SHARED_CPU, Problem.OVERSUBSCRIBED));
  }

  private void addUnevenWork() {
    double explained =
        delays.collector().map(Delays.Delay::imbalance).orElse(0.0)
            + delays.descheduling().map(Delays.Delay::imbalance).orElse(0.0);
    double loss =
        nanosLostTo(Loss.Cause.UNEVEN_WORK)
            - Math.max(explained, 0)
            - Math.max(0, timeAfterFirstExit() - nanosLostTo(Loss.Cause.COMMUNICATION));
    String busiest = delays.busiestRank().map(number -> "rank " + number).orElse("the busiest");
    Metrics alone = delays.busiestRank().flatMap(evidence::regionOfOnly).orElse(null);
    if (alone != null) {
      double ranks = scope.ranks();
      double serial = Math.min(loss, Losses.usefulPerCpu(alone) * (ranks - 1) / ranks);
      if (isWorthFixing(serial)) {
        add(
            new Cause(
                Finding.idOf(Loss.Cause.SERIAL_SECTION),
                "Code on one rank",
                "the other ranks wait for " + busiest,
                "Only that rank runs the region " + Evidence.named(alone) + ".",
                "Spread that region over all ranks."),
            serial);
        loss -= serial;
      }
    }
    String profile = evidence.profile();
    String less = profile.isEmpty() ? " less work" + howToLocateWork() : " less of that work";
    add(
        causeOf(
            Loss.Cause.UNEVEN_WORK,
            "the other ranks wait for " + busiest,
            joined(evidence.work(), profile),
            "Give " + busiest + less + "."),
        loss);
  }

  /** Only a JVM's computation can be profiled. */
  private String howToLocateWork() {
    if (delays.busiestRank().filter(evidence::isJvm).isEmpty()) {
      return "; regions around its phases show which differ";
    }
    return scope.profile().isPresent()
        ? ""
        : "; 'rankgauge run --profile' shows which functions differ";
  }

  /** How long the job outlived the first rank that died, which says nothing of the program. */
  private double timeAfterFirstExit() {
    LongSummaryStatistics lives =
        Arrays.stream(scope.result().ranks().column("elapsedTime")).summaryStatistics();
    return scope.run().complete() || lives.getCount() == 0
        ? 0
        : (double) (lives.getMax() - lives.getMin());
  }

  private void addOfThreadsAndGpus() {
    Totals totals = scope.result().totals();
    Optional<Problem> crowded = evidence.problem(Problem.TEAM_ONE_CORE, Problem.OVERSUBSCRIBED);
    Metrics metrics = scope.metrics();
    long perRank = totals.numOmpParallels() / Math.max(1, totals.numMpiRanks());
    String sections = "A rank runs " + Units.count(perRank, "parallel section") + ".";
    add(
        causeOf(
                Loss.Cause.UNEVEN_THREADS,
                "they wait for each other",
                "Their load balance is "
                    + Units.efficiency(metrics.get(Factor.OMP_LOAD_BALANCE))
                    + ".",
                "Hand the work out in smaller pieces, as schedule(dynamic) does.")
            .causedBy(crowded),
        nanosLostTo(Loss.Cause.UNEVEN_THREADS));
    add(
        causeOf(
                Loss.Cause.THREAD_SCHEDULING,
                "every thread of a parallel section waits that long",
                sections,
                "Merge small parallel sections into fewer.")
            .causedBy(crowded),
        nanosLostTo(Loss.Cause.THREAD_SCHEDULING));
    add(
        causeOf(
            Loss.Cause.SERIAL_SECTION,
            "workers idle while one thread computes",
            "The coverage of parallel sections is "
                + Units.efficiency(metrics.get(Factor.OMP_COVERAGE_EFFICIENCY))
                + ".",
            "Run that code on the whole team, or use more ranks with fewer threads."),
        nanosLostTo(Loss.Cause.SERIAL_SECTION));
    // A host that waits for a busy GPU loses nothing that could be won back.
    double idleShare = 1 - metrics.get(Factor.GPU_PARALLEL_EFFICIENCY).orElse(0);
    add(
        causeOf(
            Loss.Cause.GPU_RUNTIME,
            "the host spends that long in CUDA calls, and the GPU idles as long",
            evidence.devices(),
            "Keep data on the device, queue more work before waiting, and copy from pinned memory."),
        Math.min(nanosLostTo(Loss.Cause.GPU_RUNTIME), idleShare * (double) totals.elapsedTime()));
  }

  private Cause causeOf(Loss.Cause cause, String effect, String proof, String nextStep) {
    return new Cause(
        Finding.idOf(cause),
        Losses.subjectOf(cause),
        effect,
        joined(proof, evidence.region(cause)),
        nextStep);
  }

  private void add(Cause cause, double nanos) {
    if (isWorthFixing(nanos)) {
      String message =
          Units.format(
              "%s%s%s (%.0f%% of the %s): %s.",
              cause.subject, COSTS, Units.time(nanos), 100 * shareOf(nanos), whole(), cause.effect);
      findings.add(
          new Finding(
              cause.id, nanos / Units.NANOS_PER_SECOND, message, cause.evidence, cause.nextStep));
    }
  }

  private String waitingFor(Delays.Delay delay) {
    return shareOf(delay.imbalance()) >= Finding.NEGLIGIBLE_SHARE / 2
        ? ", and the other ranks wait for it"
        : "";
  }

  private String whole() {
    return scope.isWholeRun() ? "run" : "region";
  }

  private double nanosLostTo(Loss.Cause cause) {
    return Losses.to(cause, scope.metrics());
  }

  private boolean isWorthFixing(double nanos) {
    return shareOf(nanos) >= Finding.WORTH_FIXING;
  }

  private double shareOf(double nanos) {
    return nanos / (double) Math.max(scope.result().totals().elapsedTime(), 1);
  }

  private String costliest() {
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
