package io.github.rankgauge.bench;

import io.github.rankgauge.internal.Settings;
import io.github.rankgauge.measure.Comparison;
import io.github.rankgauge.measure.Interleaving;
import io.github.rankgauge.measure.Samples;
import io.github.rankgauge.monitor.Monitor;
import io.github.rankgauge.monitor.Region;
import io.github.rankgauge.mpi.Comm;
import io.github.rankgauge.natives.Binding;
import io.github.rankgauge.natives.Recorder;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** What measuring costs: a region's start and stop, and the probe's share of an MPI call. */
public final class OverheadBenchmark {
  private static final String YARDSTICK = "two clock_gettime calls in C";
  private static final Interleaving BATCHES = new Interleaving(100, 301, 10_000, () -> {});
  private static final long OPERATIONS =
      (BATCHES.warmUps() + BATCHES.rounds()) * BATCHES.repetitions();
  private static final int CALLS_PER_MESSAGE = 3;

  private final Comm world;
  private final Consumer<String> progress;

  /** Each rank measures for itself. */
  public OverheadBenchmark(Comm world, Consumer<String> progress) {
    this.world = world;
    this.progress = progress;
  }

  /** Collective. */
  public List<Comparison> run() {
    List<Comparison> results = new ArrayList<>();
    try (Monitor monitor = Monitor.start(world)) {
      progress.accept("timing regions");
      results.add(region(monitor, 1));
      results.add(region(monitor, 100));
      if (Settings.get("output").isPresent()) {
        progress.accept("timing the probe");
        results.add(probe(monitor));
      } else {
        progress.accept("the probe is not loaded; to time it too, put 'rankgauge run --' first");
      }
    }
    return results;
  }

  private static Comparison region(Monitor monitor, int open) {
    List<Region> outer =
        IntStream.range(1, open).mapToObj(depth -> Region.named("outer " + depth)).toList();
    Region timed = Region.named("one of " + open);
    outer.forEach(Region::start);
    List<Interleaving.Cost> costs =
        BATCHES.measure(List.of(times -> visit(timed, times), Recorder::readClockTwice));
    outer.forEach(Region::stop);
    verify(monitor.local(timed).totals().numMeasurements(), OPERATIONS, "visits");
    return Comparison.of(
        "start and stop, " + open + " open", 0, costs.get(0), YARDSTICK, costs.get(1).seconds());
  }

  private static void visit(Region region, long times) {
    for (long time = 0; time < times; time++) {
      region.start();
      region.stop();
    }
  }

  private static Comparison probe(Monitor monitor) {
    long before = monitor.local(Region.global()).totals().numMpiCalls();
    List<Interleaving.Cost> costs =
        BATCHES.measure(
            List.of(
                times -> Binding.selfMessagesInC(true, times),
                times -> Binding.selfMessagesInC(false, times),
                Recorder::readClockTwice));
    long counted = monitor.local(Region.global()).totals().numMpiCalls() - before;
    verify(counted, CALLS_PER_MESSAGE * OPERATIONS, "MPI calls");
    Samples added =
        costs
            .get(0)
            .seconds()
            .with(costs.get(1).seconds(), (with, without) -> (with - without) / CALLS_PER_MESSAGE);
    Interleaving.Cost cost = new Interleaving.Cost(added, costs.get(0).allocatedBytes());
    return Comparison.of("probe, added to a call", 0, cost, YARDSTICK, costs.get(2).seconds());
  }

  private static void verify(long recorded, long made, String what) {
    if (recorded != made) {
      throw new IllegalStateException("The recorder has " + recorded + " " + what + " of " + made);
    }
  }
}
