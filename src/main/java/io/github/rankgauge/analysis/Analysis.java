package io.github.rankgauge.analysis;

import io.github.rankgauge.internal.Printable;
import io.github.rankgauge.machine.MachineModel;
import io.github.rankgauge.metrics.Metrics;
import io.github.rankgauge.metrics.Model;
import io.github.rankgauge.profile.Profile;
import io.github.rankgauge.run.CallGroup;
import io.github.rankgauge.run.CallSums;
import io.github.rankgauge.run.RegionResult;
import io.github.rankgauge.run.Run;
import io.github.rankgauge.run.io.ProfileOfRun;
import io.github.rankgauge.run.io.RunFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What a run's measurements say: its efficiencies, what to fix, and what to doubt. It is immutable.
 *
 * <pre>{@code
 * Analysis analysis = Analysis.of(Path.of("out"));
 * analysis.findings().forEach(finding -> System.out.println(finding.message()));
 * }</pre>
 */
@SuppressWarnings("exports")
public final class Analysis {
  private final AnalysisScope scope;
  private final List<Finding> findings;
  private final List<Wait> waits;
  private final List<CallTime> waitingCalls;
  private final List<Saving> savings;
  private final List<String> headlines;
  private final List<Warning> warnings;
  private final List<Warning> machineWarnings;
  private final List<Map.Entry<String, CallSums>> functions;
  private final List<FunctionTime> transfers;
  private final List<Metrics> otherRegions;

  private Analysis(AnalysisScope scope, List<Warning> more) {
    this.scope = scope;
    Optional<MpiTimes> times = MpiTimes.of(scope);
    waitingCalls = times.map(known -> known.calls(Timeline.Use.WAITING::equals)).orElse(List.of());
    waits = waitingCalls.stream().map(CallTime::asWait).toList();
    Diagnosis diagnosis = new Diagnosis(scope, times);
    findings = List.copyOf(diagnosis.findings());
    savings = List.copyOf(diagnosis.savings());
    headlines = diagnosis.headlines();
    warnings = Stream.concat(WarningRules.about(scope).stream(), more.stream()).toList();
    machineWarnings =
        scope
            .machine()
            .map(machine -> List.copyOf(ModelComparison.warnings(scope, machine)))
            .orElse(List.of());
    functions = scope.functions();
    transfers =
        scope
            .machine()
            .map(
                machine ->
                    Transfers.of(
                        scope,
                        machine,
                        times.filter(any -> scope.metrics().transferTime().isPresent())))
            .orElse(List.of());
    otherRegions = scope.otherRegions();
  }

  /**
   * Analyses a stored run, with its profile if it has one, as {@code rankgauge report} does.
   *
   * @param path a run file of Rankgauge or of TALP, or the folder of a job
   * @throws IOException if it is missing or damaged; the message names the file and the cause
   */
  public static Analysis of(Path path) throws IOException {
    return read(path, Optional.empty());
  }

  /** Likewise, and compares it with a model of its machine. */
  public static Analysis of(Path path, MachineModel machine) throws IOException {
    return read(path, Optional.of(machine));
  }

  /** The losses that are worth fixing, the largest first. */
  public List<Finding> findings() {
    return findings;
  }

  /** Who waits for whom, the costliest first. There are none in a run without state samples. */
  public List<Wait> waits() {
    return waits;
  }

  /** Reasons to read the figures with care, and faults of the job's set-up. */
  public List<Warning> warnings() {
    return warnings;
  }

  /** The names of the run's regions. The whole run is {@code Global}. */
  public List<String> regions() {
    return List.copyOf(run().regions().keySet());
  }

  /**
   * A region's efficiencies.
   *
   * @throws IllegalArgumentException if the run has no such region
   */
  public Metrics region(String name) {
    if (!run().regions().containsKey(name)) {
      throw new IllegalArgumentException(
          "The run has no region '"
              + name
              + "'; it has "
              + Printable.shortened(regions().toString(), 200));
    }
    return scope.metricsOf(name);
  }

  /** The MPI functions beside the machine's model, by falling time; none without a model. */
  public List<FunctionTime> transfers() {
    return transfers;
  }

  /** A region's bandwidth over all ranks, if it has declared its bytes. */
  public OptionalDouble bytesPerSecond(String region) {
    return ModelComparison.bytesPerSecond(region(region).totals());
  }

  /** That bandwidth as a share of STREAM's triad, if the machine's model has that. */
  public OptionalDouble streamShare(String region) {
    return scope
        .machine()
        .map(machine -> ModelComparison.streamShare(region(region).totals(), machine))
        .orElse(OptionalDouble.empty());
  }

  /** The efficiencies, and then a line for each warning and each finding. */
  @Override
  public String toString() {
    return Stream.of(
            Stream.of(metrics().toString()),
            warnings.stream().map(warning -> "Warning: " + warning.message()),
            headlines.stream())
        .flatMap(lines -> lines)
        .collect(Collectors.joining("\n"));
  }

  // The rest is for the command and its renderers, and is no part of the API.

  /**
   * Analyses one region of a run that has been read.
   *
   * @hidden
   */
  public static Analysis of(
      Run run,
      Model model,
      String region,
      Optional<MachineModel> machine,
      Optional<Profile> profile) {
    return new Analysis(
        new AnalysisScope(SampledRun.of(run), model, region, machine, profile), List.of());
  }

  /**
   * The run itself.
   *
   * @hidden
   */
  public Run run() {
    return scope.run();
  }

  /** The share of the whole run that measuring took, by an estimate; empty if it has none. */
  public OptionalDouble overhead() {
    return Overhead.of(scope.sampled());
  }

  /**
   * What all ranks did when, if the run's samples tell.
   *
   * @hidden
   */
  public Optional<Timeline> timeline() {
    return scope.sampled().timeline();
  }

  /**
   * How long each rank waits for each other, in nanoseconds of its own time.
   *
   * @hidden
   */
  public RankMatrix waitsByRank() {
    RankMatrix matrix = new RankMatrix();
    waitingCalls.forEach(call -> call.addTo(matrix, ranks()));
    return matrix;
  }

  /**
   * The call paths behind the findings.
   *
   * @hidden
   */
  public List<Saving> savings() {
    return savings;
  }

  /**
   * The run's profile.
   *
   * @hidden
   */
  public Optional<Profile> profile() {
    return scope.profile();
  }

  /**
   * The profile's hottest functions, if the whole run is analysed.
   *
   * @hidden
   */
  public List<HotFunction> hottest() {
    return profile().filter(any -> isWholeRun()).map(HotFunction::in).orElse(List.of());
  }

  /**
   * Whether a model of the machine was given.
   *
   * @hidden
   */
  public boolean hasMachine() {
    return scope.machine().isPresent();
  }

  /**
   * The warnings that concern the machine's model.
   *
   * @hidden
   */
  public List<Warning> machineWarnings() {
    return machineWarnings;
  }

  /**
   * The metrics of the analysed region.
   *
   * @hidden
   */
  public Metrics metrics() {
    return scope.metrics();
  }

  /**
   * The measurements of the analysed region.
   *
   * @hidden
   */
  public RegionResult result() {
    return scope.result();
  }

  /**
   * Whether the analysed region is {@code Global}.
   *
   * @hidden
   */
  public boolean isWholeRun() {
    return scope.isWholeRun();
  }

  /**
   * The number of ranks in the analysed region.
   *
   * @hidden
   */
  public double ranks() {
    return scope.ranks();
  }

  /**
   * A sentence for each finding, or one that says that there is none.
   *
   * @hidden
   */
  public List<String> headlines() {
    return headlines;
  }

  /**
   * The groups that belong to the analysed region.
   *
   * @hidden
   */
  public List<CallGroup> within(List<CallGroup> groups) {
    return scope.within(groups);
  }

  /**
   * The sums of each MPI function, by falling time.
   *
   * @hidden
   */
  public List<Map.Entry<String, CallSums>> functions() {
    return functions;
  }

  /**
   * The other regions by falling time, if the whole run is analysed.
   *
   * @hidden
   */
  public List<Metrics> otherRegions() {
    return otherRegions;
  }

  /**
   * One part of {@link #transfers}, summed over the functions.
   *
   * @hidden
   */
  public double sumOfTransfers(ToDoubleFunction<FunctionTime> part) {
    return transfers.stream().mapToDouble(part).sum();
  }

  private static Analysis read(Path path, Optional<MachineModel> machine) throws IOException {
    Run run = RunFile.read(path);
    List<Warning> problems = new ArrayList<>();
    Optional<Profile> profile =
        ProfileOfRun.read(path, run, problem -> problems.add(new Warning("no-profile", problem)));
    return new Analysis(
        new AnalysisScope(SampledRun.of(run), Model.HYBRID_V2, Run.GLOBAL, machine, profile),
        problems);
  }
}
