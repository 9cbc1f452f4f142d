package io.github.rankgauge.environment;

import io.github.rankgauge.internal.Ranges;
import io.github.rankgauge.internal.Units;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds ranks that get in each other's way on a node, or are given too little of it. */
final class PlacementChecks {
  private static final int MOST_CPUS = 8192;
  private static final Pattern NUMBER = Pattern.compile("\\s*([0-9]{1,18}).*");
  private static final Pattern TCP = Pattern.compile("[^^]*[ ,](tcp|sockets)\\b.*");
  private static final Pattern SHARED_MEMORY =
      Pattern.compile(".*[ ,](all|vader|sm|smcuda|shm|mm|posix|sysv|xpmem)\\b.*");

  private final Environment environment;
  private final Map<String, String[]> columns = new HashMap<>();
  private final Map<String, BitSet> parsed = new HashMap<>();
  private final Map<Kind, List<Integer>> affected = new EnumMap<>(Kind.class);

  /** The first case of each kind, in words. */
  private final Map<Kind, String> examples = new EnumMap<>(Kind.class);

  private enum Kind {
    SHARED_CPU(
        Problem.SHARED_CPU,
        "Bound to the same core",
        "Give each its own: --bind-to core --map-by core, or srun --cpu-bind=cores."),
    OVERSUBSCRIBED(
        Problem.OVERSUBSCRIBED,
        "More ranks or threads than CPUs",
        "Start fewer ranks on a node, or fewer threads in each."),
    TEAM_ONE_CORE(
        Problem.TEAM_ONE_CORE,
        "A team of threads is confined to one core",
        "Give each rank a core for each thread: --map-by slot:PE=N, or srun -c N."),
    JVM_ONE_CORE(
        "jvm-one-core",
        "A JVM is confined to one core, which its compiler and collector share",
        "For a Java program, use --bind-to none, --map-by slot:PE=2, or srun -c 2."),
    HEAPS_EXCEED_NODE(
        "heaps-exceed-node",
        "The JVMs' heaps may grow beyond the memory that the job has on a node",
        "Give each a share with -Xmx."),
    TCP_WITHIN_NODE(
        Problem.TCP_WITHIN_NODE,
        "Messages within a node go over TCP",
        "Allow shared memory: --mca btl self,vader,tcp, or sm in UCX_TLS."),
    CROWDED_GPU(
        "crowded-gpu",
        "Crowded on one GPU while another idles",
        "Pick the device by the rank within the node, as Comm.device() does.");

    final String id;
    final String symptom;
    final String remedy;

    Kind(String id, String symptom, String remedy) {
      this.id = id;
      this.symptom = symptom;
      this.remedy = remedy;
    }
  }

  PlacementChecks(Environment environment) {
    this.environment = environment;
    List<Integer> all = environment.ranks().stream().boxed().toList();
    groups(all, rank -> List.of(text("host", rank), text("node", rank)))
        .values()
        .forEach(this::examine);
  }

  List<Problem> problems() {
    List<Problem> problems = new ArrayList<>();
    affected.forEach(
        (kind, list) -> {
          Ranges ranks = Ranges.of(list.stream().mapToInt(rank -> rank));
          String symptom =
              "%s: %s (%s).".formatted(kind.symptom, Problem.naming(ranks), examples.get(kind));
          problems.add(new Problem(kind.id, ranks, symptom, kind.remedy));
        });
    return problems;
  }

  private void examine(List<Integer> node) {
    int first = node.get(0);
    long nodeCpus = number("nodeCpus", first);
    // Several cores that all ranks share are an allocation's or a container's, and no binding.
    boolean alike =
        set("cores", first).cardinality() > 1
            && node.stream().allMatch(rank -> text("cpus", rank).equals(text("cpus", first)));
    List<Integer> bound =
        node.stream()
            .filter(
                rank ->
                    !alike
                        && !set("cpus", rank).isEmpty()
                        && set("cpus", rank).cardinality() < nodeCpus)
            .toList();
    boolean shared = findSharedCores(bound);
    boolean confined = findConfined(bound) || shared;
    BitSet usable = new BitSet();
    node.forEach(rank -> usable.or(set("cpus", rank)));
    long threads =
        node.stream().mapToLong(rank -> Math.min(threadsOf(rank), Integer.MAX_VALUE)).sum();
    // Where a binding is at fault, its own warning says so.
    long cpus = confined ? nodeCpus : usable.cardinality();
    if (cpus > 0 && threads > cpus) {
      note(Kind.OVERSUBSCRIBED, node, threads + " for " + Units.count(cpus, "CPU"));
    }
    node.stream()
        .collect(Collectors.groupingBy(rank -> text("memoryGroup", rank)))
        .values()
        .forEach(this::weighHeaps);
    if (node.size() > 1) {
      node.stream()
          .collect(Collectors.groupingBy(rank -> text("mpiTransport", rank)))
          .forEach(
              (transport, ranks) -> {
                if (TCP.matcher(transport).matches()
                    && !SHARED_MEMORY.matcher(transport).matches()) {
                  note(Kind.TCP_WITHIN_NODE, ranks, transport);
                }
              });
      findCrowdedGpus(node);
    }
  }

  private void weighHeaps(List<Integer> sharers) {
    double heaps = sharers.stream().mapToDouble(rank -> (double) number("jvmHeap", rank)).sum();
    double memory = (double) number("nodeMemory", sharers.get(0));
    if (memory > 0 && heaps > memory) {
      note(Kind.HEAPS_EXCEED_NODE, sharers, Units.bytes(heaps) + " of " + Units.bytes(memory));
    }
  }

  /** A set of cores is too small if more ranks are kept within it than it has cores. */
  private boolean findSharedCores(List<Integer> bound) {
    Map<BitSet, List<Integer>> bySet = groups(bound, rank -> set("cores", rank));
    bySet.remove(new BitSet());
    boolean found = false;
    for (BitSet cores : bySet.keySet()) {
      List<Integer> within = new ArrayList<>();
      bySet.forEach(
          (other, ranks) -> within.addAll(other.stream().allMatch(cores::get) ? ranks : List.of()));
      if (within.size() > cores.cardinality()) {
        note(
            Kind.SHARED_CPU,
            within,
            within.size() + " within core " + Ranges.textOf(cores.stream().boxed().toList()));
        found = true;
      }
    }
    return found;
  }

  /** Returns whether a team is. */
  private boolean findConfined(List<Integer> bound) {
    boolean found = false;
    for (int rank : bound) {
      if (set("cores", rank).cardinality() != 1) {
        continue;
      }
      if (!text("jvmVersion", rank).isEmpty()) {
        note(Kind.JVM_ONE_CORE, List.of(rank), "core " + text("cores", rank));
      }
      if (threadsOf(rank) > 1) {
        note(Kind.TEAM_ONE_CORE, List.of(rank), threadsOf(rank) + " threads");
        found = true;
      }
    }
    return found;
  }

  private void findCrowdedGpus(List<Integer> node) {
    Map<String, List<Integer>> users = new TreeMap<>();
    for (int rank : node) {
      items("gpusInUse", rank)
          .forEach(gpu -> users.computeIfAbsent(gpu, first -> new ArrayList<>()).add(rank));
    }
    Set<String> there =
        node.stream().flatMap(rank -> items("gpus", rank)).collect(Collectors.toSet());
    if (!users.keySet().containsAll(there)) {
      String detail = users.size() + " of " + Units.count(there.size(), "GPU") + " in use";
      users.values().stream()
          .filter(ranks -> ranks.size() > 1)
          .forEach(ranks -> note(Kind.CROWDED_GPU, ranks, detail));
    }
  }

  private void note(Kind kind, List<Integer> ranks, String detail) {
    affected.computeIfAbsent(kind, first -> new ArrayList<>()).addAll(ranks);
    examples.computeIfAbsent(
        kind,
        first ->
            (ranks.size() == 1 ? "rank " + ranks.get(0) : text("host", ranks.get(0)))
                + ": "
                + detail);
  }

  /** Groups ranks by a key, in the order of each group's first rank. */
  private static <K> Map<K, List<Integer>> groups(List<Integer> ranks, Function<Integer, K> key) {
    return ranks.stream()
        .collect(Collectors.groupingBy(key, LinkedHashMap::new, Collectors.toList()));
  }

  private long threadsOf(int rank) {
    return Math.max(1, number("threads", rank));
  }

  private Stream<String> items(String name, int rank) {
    return Arrays.stream(text(name, rank).split(",", -1)).filter(item -> !item.isEmpty());
  }

  private BitSet set(String name, int rank) {
    return parsed.computeIfAbsent(
        text(name, rank),
        text -> {
          BitSet numbers = new BitSet();
          Ranges.parse(text, MOST_CPUS).ifPresent(list -> list.stream().forEach(numbers::set));
          return numbers;
        });
  }

  /** 0 if it is unset, or no number. */
  private long number(String name, int rank) {
    Matcher digits = NUMBER.matcher(text(name, rank));
    return digits.matches() ? Long.parseLong(digits.group(1)) : 0;
  }

  private String text(String name, int rank) {
    return columns.computeIfAbsent(name, this::columnOf)[rank];
  }

  private String[] columnOf(String name) {
    String[] column = new String[environment.ranks().last() + 1];
    Arrays.fill(column, "");
    Map<String, Ranges> values = environment.set().getOrDefault(name, Map.of());
    values.forEach((value, ranks) -> ranks.stream().forEach(rank -> column[rank] = value));
    return column;
  }
}
