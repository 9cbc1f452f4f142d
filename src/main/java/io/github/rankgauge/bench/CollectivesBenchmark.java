package io.github.rankgauge.bench;

import io.github.rankgauge.collectives.Algorithm;
import io.github.rankgauge.collectives.Choice;
import io.github.rankgauge.collectives.Collectives;
import io.github.rankgauge.collectives.Operation;
import io.github.rankgauge.collectives.internal.CollectivesLoop;
import io.github.rankgauge.measure.Comparison;
import io.github.rankgauge.measure.Interleaving;
import io.github.rankgauge.measure.JitCompiler;
import io.github.rankgauge.measure.Samples;
import io.github.rankgauge.memory.Buffer;
import io.github.rankgauge.memory.Bytes;
import io.github.rankgauge.memory.Memory;
import io.github.rankgauge.mpi.Comm;
import io.github.rankgauge.mpi.Op;
import io.github.rankgauge.mpi.internal.CheckedCollective;
import io.github.rankgauge.mpi.internal.CollectiveKind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.function.LongFunction;

/** The selected algorithm and every other, from Java, beside the library's call from C. */
public final class CollectivesBenchmark {
  private static final String YARDSTICK = "the MPI library's call from C";
  private static final long BYTES_IN_BATCH = 1L << 20;
  private static final long MOST_CALLS = 400;
  private static final long COMPILING_CALLS = 30_000;

  private final Comm world;
  private final Collectives fast;
  private final List<Comparison> results = new ArrayList<>();

  private CollectivesBenchmark(Comm world, Collectives fast) {
    this.world = world;
    this.fast = fast;
  }

  /** Collective. All blocks of a size are together less than 2 GiB. */
  public static List<Comparison> run(
      Comm world, Collectives fast, List<Long> sizes, Consumer<String> progress) {
    long largest = world.size() * Math.max(Double.BYTES, Collections.max(sizes));
    try (Bytes send = Memory.host().bytes(largest);
        Bytes receive = Memory.host().bytes(largest)) {
      CollectivesBenchmark benchmark = new CollectivesBenchmark(world, fast);
      for (Operation operation : Operation.values()) {
        progress.accept("timing " + operation);
        LongFunction<CheckedCollective> trialOf =
            bytes ->
                new CheckedCollective(world, CollectiveKind.of(operation), bytes, send, receive);
        benchmark
            .loops(operation, trialOf.apply(Double.BYTES))
            .values()
            .forEach(loop -> loop.accept(COMPILING_CALLS));
        for (long bytes : operation == Operation.BARRIER ? List.of(0L) : sizes) {
          benchmark.compare(operation, bytes, trialOf.apply(bytes));
        }
      }
      return benchmark.results;
    }
  }

  private Map<String, LongConsumer> loops(Operation operation, CheckedCollective collective) {
    Map<String, LongConsumer> loops = new LinkedHashMap<>();
    loops.put(YARDSTICK, collective::runInC);
    loops.put(
        operation.toString(),
        CollectivesLoop.of(fast, operation, Choice.OPEN, collective, world.size()));
    for (Algorithm algorithm : fast.algorithms(operation)) {
      loops.put(
          operation + " " + algorithm,
          CollectivesLoop.of(fast, operation, Choice.of(algorithm), collective, world.size()));
    }
    return loops;
  }

  private void compare(Operation operation, long bytes, CheckedCollective collective) {
    Map<String, LongConsumer> loops = loops(operation, collective);
    loops.forEach(
        (name, loop) -> {
          collective.prepare();
          loop.accept(1);
          if (!collective.isRight()) {
            throw new IllegalStateException(name + " gave a wrong result for " + bytes + " bytes");
          }
        });
    int rounds = bytes <= BYTES_IN_BATCH ? 41 : 11;
    long calls = Math.max(2, Math.min(MOST_CALLS, BYTES_IN_BATCH / Math.max(1, bytes)));
    JitCompiler.await();
    List<Interleaving.Cost> costs =
        new Interleaving(rounds / 5, rounds, calls, world::barrier)
            .measure(List.copyOf(loops.values()));
    List<String> names = List.copyOf(loops.keySet());
    Samples inC = slowest(costs.get(0).seconds());
    for (int i = 1; i < costs.size(); i++) {
      Interleaving.Cost cost =
          new Interleaving.Cost(slowest(costs.get(i).seconds()), costs.get(i).allocatedBytes());
      results.add(Comparison.of(names.get(i), bytes, cost, YARDSTICK, inC));
    }
  }

  private Samples slowest(Samples own) {
    double[] seconds = own.byRound();
    world.allReduce(Buffer.of(seconds), Op.MAX);
    return new Samples(seconds);
  }
}
