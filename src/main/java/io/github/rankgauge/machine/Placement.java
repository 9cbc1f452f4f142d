package io.github.rankgauge.machine;

import io.github.rankgauge.internal.Host;
import io.github.rankgauge.internal.Ranges;
import io.github.rankgauge.internal.Units;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Where the benchmark's ranks run, and which CPUs each may take for its threads. */
final class Placement {
  private static final long ASSUMED_CACHE = 64L << 20;

  /** The CPUs that this rank may use. */
  final List<Integer> allowed = Host.allowedCpus();

  /** Those of them that are its own share: one of each core, and then their other threads. */
  final List<Integer> share;

  final List<Integer> nodeOfRank;
  final List<Integer> ranksHere;
  final int ranksPerNode;

  /** The cores in the smallest share of any rank, and at least 1. */
  final int usualThreads;

  private final BenchmarkRanks ranks;
  private final List<String> bindings;
  private final List<Integer> cpusHere;

  /** Collective. */
  Placement(BenchmarkRanks ranks) {
    this.ranks = ranks;
    nodeOfRank = ranks.nodeOfRank();
    bindings = ranks.share(Ranges.textOf(allowed));
    ranksHere = ranksOn(nodeOfRank.get(ranks.rank()));
    cpusHere =
        ranksHere.stream()
            .flatMap(rank -> Ranges.numbersIn(bindings.get(rank)).stream())
            .distinct()
            .toList();
    share =
        shareOf(
            allowed,
            ranksHere.stream()
                .filter(rank -> bindings.get(rank).equals(bindings.get(ranks.rank())))
                .toList());
    long cores = share.stream().map(Host::coreOf).distinct().count();
    double[] extremes = ranks.largest(ranksHere.size(), (double) -cores);
    ranksPerNode = (int) extremes[0];
    usualThreads = (int) -extremes[1];
  }

  List<Integer> ranksOn(int node) {
    return IntStream.range(0, nodeOfRank.size())
        .filter(rank -> nodeOfRank.get(rank) == node)
        .boxed()
        .toList();
  }

  /** The last-level caches that this node's ranks reach, together. */
  long cacheBytes() {
    long bytes =
        cpusHere.stream()
            .flatMap(
                cpu ->
                    Host.cachesOf(cpu).stream()
                        .max(Comparator.comparingInt(Host.Cache::level))
                        .stream())
            .distinct()
            .mapToLong(Host.Cache::bytes)
            .sum();
    return bytes > 0 ? bytes : ASSUMED_CACHE;
  }

  /** Collective. Says so if some rank's threads must share a CPU. */
  Optional<String> crowding(int threads) {
    long rivals =
        ranksHere.stream().map(bindings::get).filter(Ranges.textOf(allowed)::equals).count();
    boolean onNode = (long) ranksHere.size() * threads > cpusHere.size();
    if (!onNode && rivals * threads <= allowed.size()) {
      return ranks.first(Optional.empty());
    }
    return ranks.first(
        Optional.of(
            "There are more ranks or threads than cores: on %s, %s of %s must share %s. The times include waiting for a core."
                .formatted(
                    Host.name(),
                    Units.count(onNode ? ranksHere.size() : rivals, "rank"),
                    Units.count(threads, "thread"),
                    Units.count(onNode ? cpusHere.size() : allowed.size(), "CPU"))));
  }

  /** Collective. */
  Identity identity(int threads, String vectors, String device) {
    List<String> hostOfRank = ranks.share(Host.name());
    Map<Integer, String> hosts = new TreeMap<>();
    for (int rank = 0; rank < hostOfRank.size(); rank++) {
      hosts.putIfAbsent(nodeOfRank.get(rank), hostOfRank.get(rank));
    }
    double[] levels = new double[4];
    if (ranks.rank() == 0) {
      Host.cachesOf(allowed.get(0)).stream()
          .filter(cache -> cache.level() >= 1 && cache.level() <= levels.length)
          .forEach(cache -> levels[cache.level() - 1] = (double) cache.bytes());
    }
    ranks.largest(levels);
    return new Identity(
        ranks.ofFirstRank(Instant.now().truncatedTo(ChronoUnit.SECONDS).toString()),
        List.copyOf(hosts.values()),
        ranks.ofFirstRank(Host.processor()),
        IntStream.range(0, levels.length)
            .filter(index -> levels[index] > 0)
            .boxed()
            .collect(Collectors.toMap(index -> "L" + (index + 1), index -> (long) levels[index])),
        ranks.size(),
        ranksPerNode,
        threads,
        ranksOn(0).stream().map(bindings::get).toList(),
        ranks.ofFirstRank(vectors),
        ranks.ofFirstRank(ranks.library()),
        ranks.ofFirstRank(System.getProperty("java.vm.name") + " " + Runtime.version()),
        ranks.ofFirstRank(device));
  }

  /** Ranks with the same CPUs each take some whole cores, or some CPUs if the cores are too few. */
  private List<Integer> shareOf(List<Integer> cpus, List<Integer> rivals) {
    List<List<Integer>> cores =
        List.copyOf(
            cpus.stream()
                .collect(Collectors.groupingBy(Host::coreOf, TreeMap::new, Collectors.toList()))
                .values());
    List<List<Integer>> units =
        cores.size() >= rivals.size() ? cores : cpus.stream().map(List::of).toList();
    int place = rivals.indexOf(ranks.rank());
    int first = place * units.size() / rivals.size();
    List<List<Integer>> own =
        units.subList(first, Math.max(first + 1, (place + 1) * units.size() / rivals.size()));
    return Stream.concat(
            own.stream().map(unit -> unit.get(0)),
            own.stream().flatMap(unit -> unit.stream().skip(1)))
        .toList();
  }
}
