package io.github.rankgauge.environment;

import io.github.rankgauge.cuda.Cuda;
import io.github.rankgauge.internal.Printable;
import io.github.rankgauge.internal.Ranges;
import io.github.rankgauge.mpi.Comm;
import io.github.rankgauge.mpi.Nodes;
import io.github.rankgauge.mpi.TreeReduction;
import io.github.rankgauge.mpi.internal.Call;
import io.github.rankgauge.mpi.internal.Communicator;
import io.github.rankgauge.natives.Binding;
import io.github.rankgauge.natives.DirectBuffers;
import io.github.rankgauge.natives.Pause;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * Gathers the environment of a running job. A run's is gathered by native code, in the same way.
 */
public final class Census {
  private Census() {}

  /**
   * The environment, on rank 0. Collective.
   *
   * @param withGpus whether to start CUDA, and take each rank to use what {@code Comm.device()}
   *     gives
   */
  public static Optional<Environment> take(Comm comm, boolean withGpus) {
    try (Pause pause = new Pause()) {
      Nodes nodes = comm.nodes();
      Map<String, String> own = new TreeMap<>();
      own.put("node", Integer.toString(nodes.id()));
      own.put("ranksOnNode", Integer.toString(Collections.frequency(nodes.idOfRank(), nodes.id())));
      // No program has run yet, so its team is as large as OpenMP is told.
      own.put(
          "threads",
          System.getenv().getOrDefault("OMP_NUM_THREADS", "1").replaceFirst(",.*", "").strip());
      if (withGpus && Cuda.isAvailable()) {
        int rankOnNode =
            Collections.frequency(nodes.idOfRank().subList(0, comm.rank()), nodes.id());
        own.put("gpusInUse", Cuda.deviceFor(rankOnNode).uuid().toString());
      }
      nativeFacts(comm)
          .lines()
          .map(line -> line.split("=", 2))
          .forEach(fact -> own.put(fact[0], fact[1]));
      String lines =
          own.entrySet().stream()
              .map(fact -> comm.rank() + "=" + fact.getKey() + "=" + Printable.of(fact.getValue()))
              .collect(Collectors.joining("\n"));
      return TreeReduction.reduce(
          comm,
          unpack(lines),
          merged -> pack(merged).getBytes(StandardCharsets.UTF_8),
          (merged, packed) ->
              Environment.merge(
                  List.of(merged, unpack(new String(packed, StandardCharsets.UTF_8)))));
    }
  }

  /** As bytes, since a string from native code would be read in the locale's encoding. */
  private static String nativeFacts(Comm comm) {
    try (Call call = Communicator.of(comm).call()) {
      long address = Binding.ownFacts(call.out());
      return StandardCharsets.UTF_8
          .decode(DirectBuffers.at(address, (int) call.word(0)))
          .toString();
    }
  }

  private static String pack(Environment environment) {
    StringJoiner lines = new StringJoiner("\n");
    environment
        .set()
        .forEach(
            (name, values) ->
                values.forEach((value, ranks) -> lines.add(ranks + "=" + name + "=" + value)));
    return lines.toString();
  }

  private static Environment unpack(String lines) {
    Map<String, Map<String, Ranges>> set = new TreeMap<>();
    lines
        .lines()
        .map(line -> line.split("=", 3))
        .forEach(
            parts ->
                set.computeIfAbsent(parts[1], first -> new TreeMap<>())
                    .put(parts[2], Ranges.parse(parts[0], Integer.MAX_VALUE).orElseThrow()));
    return new Environment(set);
  }
}
