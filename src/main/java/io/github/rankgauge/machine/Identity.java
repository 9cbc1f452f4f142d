package io.github.rankgauge.machine;

import io.github.rankgauge.internal.Printable;
import io.github.rankgauge.internal.Units;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Where and how a model was measured. What is unknown is empty or 0.
 *
 * @param written when, in ISO 8601
 * @param hosts each node's name
 * @param cpu the first node's processor
 * @param caches the bytes in one cache of each level, by names such as {@code L2}
 * @param ranksPerNode on the fullest node
 * @param threads of each rank, in the STREAM and launch tables
 * @param binding the CPUs of each rank of the first node, such as {@code 0-3}
 * @param vectors the STREAM kernels' instructions
 * @param device the first rank's GPU, if there are tables of it
 */
public record Identity(
    String written,
    List<String> hosts,
    String cpu,
    Map<String, Long> caches,
    int ranks,
    int ranksPerNode,
    int threads,
    List<String> binding,
    String vectors,
    String mpi,
    String jvm,
    String device) {
  private static final int LISTED = 4;

  /** Copies the collections. */
  public Identity {
    hosts = List.copyOf(hosts);
    caches = Collections.unmodifiableMap(new TreeMap<>(caches));
    binding = List.copyOf(binding);
  }

  @Override
  public String toString() {
    String levels =
        caches.entrySet().stream()
            .map(cache -> cache.getKey() + " " + Units.bytes((double) cache.getValue()))
            .collect(Collectors.joining(", "));
    return Stream.of(
            joined(cpu, vectors, levels, device),
            "%s of %s on %s, bound to CPUs %s"
                .formatted(
                    Units.count(ranks, "rank"),
                    Units.count(threads, "thread"),
                    some(hosts, ", "),
                    some(binding, " | ")),
            joined(mpi.replaceAll(",.*", ""), jvm))
        .map(Printable::of)
        .collect(Collectors.joining("\n"));
  }

  private static String joined(String... parts) {
    return Arrays.stream(parts).filter(part -> !part.isEmpty()).collect(Collectors.joining("; "));
  }

  private static String some(List<String> all, String between) {
    return all.stream().limit(LISTED).collect(Collectors.joining(between))
        + (all.size() > LISTED ? " and " + (all.size() - LISTED) + " more" : "");
  }
}
