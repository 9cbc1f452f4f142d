package io.github.rankgauge.analysis;

import static io.github.rankgauge.analysis.Evidence.joined;

import io.github.rankgauge.analysis.Timeline.Use;
import io.github.rankgauge.environment.Problem;
import io.github.rankgauge.internal.Ranges;
import io.github.rankgauge.internal.Units;
import io.github.rankgauge.metrics.Loss;
import io.github.rankgauge.metrics.Metrics;
import io.github.rankgauge.metrics.Totals;
import io.github.rankgauge.run.Run;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Turns the losses of a report's region into findings; docs/diagnosis.md has the rules. */
final class Diagnosis {

  /** A shorter job shows how MPI starts, and not how the program runs. */
  private static final long SHORTEST_NANOS = 50_000_000;

  private static final long SHORTEST_FAILED_NANOS = 2_000_000_000;

  private final AnalysisScope scope;
  private final Delays delays;
  private final Evidence evidence;
  private final CommunicationCauses communication;
  private final List<Finding> findings = new ArrayList<>();
  private final List<Saving> savings = new ArrayList<>();

  Diagnosis(AnalysisScope scope, Optional<MpiTimes> times) {
    this.scope = scope;
    delays = new Delays(scope);
    evidence = new Evidence(scope);
    double loss = Math.max(0, nanosLostTo(Loss.Cause.COMMUNICATION) - timeAfterFirstExit());
    communication = new CommunicationCauses(scope, times, evidence, loss);
    Optional<MemoryFindings> memory =
        Optional.of(scope.run()).filter(any -> scope.isWholeRun()).map(MemoryFindings::new);
    Optional<Finding> killed = memory.flatMap(MemoryFindings::killed);
    if (reasonForNoAdvice().isEmpty()) {
      addLosses(loss);
      memory.filter(any -> killed.isEmpty()).flatMap(MemoryFindings::risk).ifPresent(findings::add);
    }
    killed.ifPresent(finding -> findings.add(0, finding));
    scope.run().hang().ifPresent(hang -> findings.add(0, Finding.of(hang, scope.run())));
  }

  private void addLosses(double inMpi) {
    delays
        .collector()
        .ifPresent(delay -> add(located(collector(delay), delay.rank()), delay.gain()));
    Optional<Problem> crowded = problemOfAllRanks(Problem.SHARED_CPU, Problem.OVERSUBSCRIBED);
    if (crowded.isPresent() && delays.lacksCores()) {
      addTooFewCores(crowded.get(), inMpi - communication.nanos(Use.FILE_ACCESS));
      addFileAccess(0);
    } else {
      addOfMpi();
    }
    ThreadAndGpuCauses.forEach(scope, evidence, this::add);
    findings.sort(Comparator.comparingDouble(Finding::seconds).reversed());
  }

  /** The losses that are worth fixing, the largest first. */
  List<Finding> findings() {
    return findings;
  }

  /** The call paths behind the findings. */
  List<Saving> savings() {
    return savings;
  }

  private Optional<String> reasonForNoAdvice() {
    long elapsed = scope.run().region(Run.GLOBAL).totals().elapsedTime();
    if (scope.metrics().parallelEfficiency().isEmpty()) {
      return Optional.of("No time was measured, so there is nothing to judge.");
    } else if (!scope.run().complete()
        && (double) elapsed - timeAfterFirstExit() < SHORTEST_FAILED_NANOS) {
      return Optional.of("The job failed within two seconds, so there is nothing to judge.");
    } else if (elapsed < SHORTEST_NANOS) {
      return Optional.of(
          "The job lasted only "
              + Units.time((double) elapsed)
              + ", so there is nothing to judge.");
    }
    return Optional.empty();
  }

  private String nothingToFix() {
    return Units.format(
        "Little is lost to parallelism: no loss is as much as %.0f%% of the %s. In that respect there is nothing to fix%s%s; how fast the ranks compute was not judged.%s",
        100 * Finding.WORTH_FIXING,
        whole(),
        scope.result().totals().numUnseenTeams() > 0 ? " in MPI" : "",
        !scope.run().complete()
            ? " but what ended the job"
            : scope.run().environment().problems().isEmpty() ? "" : " but the set-up",
        !scope.isWholeRun()
            ? ""
            : scope.profile().isPresent()
                ? " The hottest functions show where their time goes."
                : " 'rankgauge run --profile' shows where their time goes.");
  }

  /** The findings' messages, of which the first says that it costs most; or that there is none. */
  List<String> headlines() {
    if (findings.isEmpty()) {
      return List.of(reasonForNoAdvice().orElseGet(this::nothingToFix));
    }
    return IntStream.range(0, findings.size())
        .mapToObj(
            i ->
                findings
                    .get(i)
                    .message()
                    .replaceFirst(Cause.COSTS, i == 0 ? " costs most, " : Cause.COSTS))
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
            "rank %s was descheduled for %s of its useful time%s. It shares a core, or sleeps"
                .formatted(rank, Units.time(delay.own()), waitingFor(delay)),
            evidence.cpus(rank),
            "If the rank blocks, 'rankgauge run --profile' shows where. Otherwise give it a CPU of its own.")
        .causedBy(
            evidence.problemOf(
                rank, Problem.SHARED_CPU, Problem.TEAM_ONE_CORE, Problem.OVERSUBSCRIBED));
  }

  private Optional<Problem> problemOfAllRanks(String... ids) {
    return evidence
        .problem(ids)
        .filter(problem -> problem.ranks().size() == scope.run().nodeOfRank().size());
  }

  /** Ranks that take turns on a core wait for each other whatever the program does. */
  private void addTooFewCores(Problem crowded, double inMpi) {
    double uneven = unevenWork();
    double offCpu = delays.descheduling().map(Delays.Delay::gain).orElse(0.0);
    Cause cause =
        new Cause(
            Finding.SLOW_CORE,
            "Having no CPU",
            "the ranks share too few cores, which is a fault of the launch",
            "",
            "");
    add(
        cause.causedBy(Optional.of(crowded)).by(crowded.ranks()),
        offCpu + inMpi + Math.max(uneven, 0));
  }

  private void addOfMpi() {
    Delays.Delay slow = delays.descheduling().orElse(null);
    double inTurn = communication.nanos(Use.WAITING);
    double offCpu = communication.nanos(Use.DESCHEDULED);
    double unexplained = communication.nanos(Use.UNEXPLAINED);
    if (slow == null) {
      add(
          communication
              .descheduling()
              .causedBy(evidence.problem(Problem.SHARED_CPU, Problem.OVERSUBSCRIBED)),
          offCpu,
          offCpu);
    } else if (evidence
        .problemOf(slow.rank(), Problem.SHARED_CPU, Problem.OVERSUBSCRIBED)
        .isPresent()) {
      // A rank that shares its core answers a message only in its next time slice.
      add(
          located(slowCore(slow), slow.rank()),
          slow.gain() + offCpu + inTurn + unexplained,
          offCpu + inTurn + unexplained);
      inTurn = 0;
      unexplained = 0;
    } else {
      add(located(slowCore(slow), slow.rank()), slow.gain() + offCpu, offCpu);
    }
    inTurn -= addFileAccess(inTurn);
    boolean isUneven = isWorthFixing(nanosLostTo(Loss.Cause.UNEVEN_WORK));
    add(communication.serialization(delays.busiestRank().filter(any -> isUneven)), inTurn, inTurn);
    double small = communication.nanos(Use.SMALL_TRANSFER);
    double large = communication.nanos(Use.LARGE_TRANSFER);
    add(communication.smallMessages(), small, small);
    add(communication.bandwidth(), large, large);
    add(communication.unexplained(), unexplained, unexplained);
    addUnevenWork();
    if (isWorthFixing(inTurn)) {
      Set<Integer> explained =
          savings.stream()
              .map(saving -> saving.imbalance().work().maxRank())
              .collect(Collectors.toSet());
      savings.addAll(
          Saving.within(scope, Finding.SERIALIZATION, inTurn, rank -> !explained.contains(rank)));
    }
  }

  /**
   * Returns how much of some waiting it has taken: ranks that do little else take turns at files.
   */
  private double addFileAccess(double inTurn) {
    Totals totals = scope.result().totals();
    double share = totals.fileTime() / Math.max(1, totals.usefulTime());
    double waiting = share > 0.5 ? share * inTurn : 0;
    Optional<CallTime> wait =
        delays
            .files()
            .filter(delay -> !waitingFor(delay).isEmpty())
            .flatMap(delay -> communication.waitsFor(delay.rank()));
    add(
        FileCauses.of(scope, wait, communication.costliestFileAccess()),
        delays.files().map(Delays.Delay::gain).orElse(0.0)
            + communication.nanos(Use.FILE_ACCESS)
            + waiting,
        communication.nanos(Use.FILE_ACCESS) + waiting);
    return waiting;
  }

  /** With the call in which the others wait for a rank. */
  private Cause located(Cause cause, int rank) {
    return cause.by(rank).at(communication.waitsFor(rank), scope.isWholeRun());
  }

  /** The imbalance that no delay explains. */
  private double unevenWork() {
    double explained =
        delays.files().map(Delays.Delay::imbalance).orElse(0.0)
            + delays.collector().map(Delays.Delay::imbalance).orElse(0.0)
            + delays.descheduling().map(Delays.Delay::imbalance).orElse(0.0);
    return nanosLostTo(Loss.Cause.UNEVEN_WORK)
        - Math.max(explained, 0)
        - Math.max(0, timeAfterFirstExit() - nanosLostTo(Loss.Cause.COMMUNICATION));
  }

  private void addUnevenWork() {
    double loss = unevenWork();
    Optional<Integer> rank = delays.busiestRank();
    Optional<CallTime> wait = rank.flatMap(communication::waitsFor);
    Optional<Ranges> late =
        rank.map(
            one ->
                wait.map(CallTime::roots)
                    .filter(roots -> roots.contains(one))
                    .orElse(Ranges.of(IntStream.of(one))));
    String busiest = late.map(CallWords::named).orElse("the busiest");
    String effect = wait.map(CallWords::waitOf).orElse("the other ranks wait for " + busiest);
    Metrics alone = rank.flatMap(evidence::regionOfOnly).orElse(null);
    if (alone != null) {
      double ranks = scope.ranks();
      double serial = Math.min(loss, Losses.usefulPerCpu(alone) * (ranks - 1) / ranks);
      if (isWorthFixing(serial)) {
        Cause cause =
            new Cause(
                Finding.idOf(Loss.Cause.SERIAL_SECTION),
                "Code on one rank",
                effect,
                "Only that rank runs the region " + Evidence.named(alone) + ".",
                "Spread that region over all ranks.");
        add(located(cause, rank.orElseThrow()), serial);
        loss -= serial;
      }
    }
    if (late.isPresent() && isWorthFixing(loss)) {
      savings.addAll(
          Saving.within(scope, Finding.idOf(Loss.Cause.UNEVEN_WORK), loss, late.get()::contains));
    }
    Optional<Saving> most = savings.stream().findFirst();
    String less = most.isEmpty() ? " less work" + howToLocateWork() : " less of that work";
    Cause cause =
        evidence.causeOf(
            Loss.Cause.UNEVEN_WORK,
            effect + most.map(saving -> evidence.unevenCode(late.orElseThrow(), saving)).orElse(""),
            joined(
                most.map(evidence::balancing).orElse(""),
                evidence.work(),
                wait.map(CallWords::arrivalOf).orElse("")),
            "Give " + busiest + less + ".");
    add(late.map(cause::by).orElse(cause).at(wait, scope.isWholeRun()), loss);
  }

  private String howToLocateWork() {
    return scope.profile().isPresent()
        ? ""
        : "; 'rankgauge run --profile' shows which functions differ";
  }

  private double timeAfterFirstExit() {
    return scope.run().timeAfterFirstExit(scope.region());
  }

  private void add(Cause cause, double nanos) {
    add(cause, nanos, 0);
  }

  /** {@code ofCommunication} is the part that {@link CommunicationCauses} has shared out. */
  private void add(Cause cause, double nanos, double ofCommunication) {
    if (isWorthFixing(nanos)) {
      boolean sampled = communication.isSampled() && ofCommunication > nanos / 100;
      findings.add(cause.costing(nanos, shareOf(nanos), whole(), sampled));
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
}
