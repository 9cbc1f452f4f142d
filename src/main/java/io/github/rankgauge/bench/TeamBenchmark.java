package io.github.rankgauge.bench;

import io.github.rankgauge.measure.Comparison;
import io.github.rankgauge.measure.Interleaving;
import io.github.rankgauge.monitor.Monitor;
import io.github.rankgauge.monitor.Region;
import io.github.rankgauge.natives.Kernels;
import io.github.rankgauge.natives.NativeLibraries;
import io.github.rankgauge.threads.Team;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** An empty launch of a {@link Team}, beside an empty OpenMP parallel section. */
public final class TeamBenchmark {
  private static final String YARDSTICK = "an empty parallel section of libgomp";

  /** libgomp's threads spin for milliseconds after a batch, on cores that the next one needs. */
  private static final long SETTLING_NANOS = 25_000_000;

  private static final Interleaving BATCHES =
      new Interleaving(10, 101, 20_000, () -> LockSupport.parkNanos(SETTLING_NANOS));

  private TeamBenchmark() {}

  /** With recording off, and then on. */
  public static List<Comparison> run(int threads) {
    NativeLibraries.loadKernels();
    try (Team team = Team.of(threads)) {
      Comparison off = compare("team launch, not recorded", team);
      try (Monitor monitor = Monitor.start()) {
        Comparison on = compare("team launch, recorded", team);
        long recorded = monitor.local(Region.global()).totals().numOmpParallels();
        if (recorded < (BATCHES.warmUps() + BATCHES.rounds()) * BATCHES.repetitions()) {
          throw new IllegalStateException("The recorder has only " + recorded + " launches");
        }
        return List.of(off, on);
      }
    }
  }

  private static Comparison compare(String name, Team team) {
    List<Interleaving.Cost> costs =
        BATCHES.measure(
            List.of(times -> launch(team, times), times -> launchInC(team.size(), times)));
    return Comparison.of(name, 0, costs.get(0), YARDSTICK, costs.get(1).seconds());
  }

  private static void launch(Team team, long times) {
    for (long time = 0; time < times; time++) {
      team.run(member -> {});
    }
  }

  private static void launchInC(int threads, long times) {
    int present = Kernels.launchEmpty(threads, times);
    if (present != threads) {
      throw new IllegalStateException("OpenMP gave " + present + " threads of " + threads);
    }
  }
}
