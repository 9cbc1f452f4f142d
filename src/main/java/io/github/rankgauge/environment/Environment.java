package io.github.rankgauge.environment;

import io.github.rankgauge.internal.Printable;
import io.github.rankgauge.internal.Ranges;
import io.github.rankgauge.internal.Units;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The facts of a job's ranks. Each distinct value is there once, with the ranks that have it. */
public final class Environment {
  /** That of a run whose file tells none. */
  public static final Environment UNKNOWN = new Environment(Map.of());

  /** In the order in which they are shown, even if unset. Other variables follow. */
  private static final List<String> USUAL =
      List.of(
          """
          host node ranksOnNode jobId workingDirectory libraryPath cpus cores numaNode nodeCpus
          nodeMemory clockSource threads mpiLibrary mpiLibraryFile mpiThreadLevel mpiTransport
          networkAdapter mpiWaitMode mpiEagerLimits jvmVersion jvmHeap jvmCollector gpus gpusInUse
          rankgaugeVersion CUDA_VISIBLE_DEVICES OMP_NUM_THREADS OMP_PLACES OMP_PROC_BIND UCX_TLS
          """
              .split("\\s"));

  private final Map<String, Map<String, Ranges>> set;
  private final Ranges ranks;
  private @Nullable List<Problem> problems;

  /** A value, or its absence, and the ranks of which that holds. */
  public record Value(Ranges ranks, Optional<String> text) {}

  Environment(Map<String, Map<String, Ranges>> set) {
    this.set = set;
    ranks = Ranges.union(set.values().stream().flatMap(values -> values.values().stream()));
  }

  /** Whether anything is known. */
  public boolean isKnown() {
    return !set.isEmpty();
  }

  /** Each fact's values, in the order of their first ranks. */
  public Map<String, List<Value>> facts() {
    Map<String, List<Value>> facts = new LinkedHashMap<>();
    if (isKnown()) {
      Stream.concat(USUAL.stream(), set.keySet().stream().sorted())
          .forEach(name -> facts.computeIfAbsent(name, this::valuesOf));
    }
    return facts;
  }

  /** A fact's value on a rank. */
  public Optional<String> valueOn(int rank, String name) {
    return set.getOrDefault(name, Map.of()).entrySet().stream()
        .filter(value -> value.getValue().contains(rank))
        .map(Map.Entry::getKey)
        .findFirst();
  }

  /** What is wrong with the set-up. */
  public List<Problem> problems() {
    if (problems == null) {
      problems =
          Stream.concat(
                  new PlacementChecks(this).problems().stream(), MismatchChecks.in(this).stream())
              .toList();
    }
    return problems;
  }

  /** The problem with this id, if the set-up has it. */
  public Optional<Problem> problem(String id) {
    return problems().stream().filter(problem -> problem.id().equals(id)).findFirst();
  }

  Ranges ranks() {
    return ranks;
  }

  /** The values that are set, by name. */
  Map<String, Map<String, Ranges>> set() {
    return set;
  }

  List<Value> valuesOf(String name) {
    Map<String, Ranges> values = set.getOrDefault(name, Map.of());
    Value unset = new Value(ranks.minus(Ranges.union(values.values().stream())), Optional.empty());
    return Stream.concat(
            values.entrySet().stream()
                .map(value -> new Value(value.getValue(), Optional.of(value.getKey()))),
            Stream.of(unset))
        .filter(value -> value.ranks().size() > 0)
        .sorted(Comparator.comparingInt(value -> value.ranks().first()))
        .toList();
  }

  /** A fact's value for people. */
  public static String format(String name, String value) {
    return Set.of("nodeMemory", "jvmHeap").contains(name) && value.matches("[0-9]{1,18}")
        ? Units.bytes(Double.parseDouble(value))
        : value.isEmpty() ? "(empty)" : Printable.of(value);
  }
}
