import io.github.rankgauge.measure.Quiet;
import io.github.rankgauge.measure.Samples;
import io.github.rankgauge.mpi.Mpi;
import io.github.rankgauge.profile.Profiler;

/**
 * Times the stencil example with and without sampling, in turns, since two launches differ more.
 */
public final class ProfiledStencil {
  private static final int ROUNDS = 101;

  public static void main(String[] arguments) {
    Mpi.run(
        mpi -> {
          double[] ratios = new double[ROUNDS];
          for (int round = -5; round < ROUNDS; round++) {
            double first = seconds(mpi, round % 2 == 0);
            double second = seconds(mpi, round % 2 != 0);
            ratios[Math.max(round, 0)] = round % 2 == 0 ? first / second : second / first;
          }
          Samples all = new Samples(ratios);
          if (mpi.world().rank() == 0) {
            System.err.printf(
                "sampled over plain: %.3f (%.3f to %.3f)%n",
                all.median(), all.medianLow(), all.medianHigh());
          }
        });
  }

  private static double seconds(Mpi mpi, boolean sampled) {
    try (Profiler profiler = sampled ? Profiler.start() : null) {
      Quiet.await();
      mpi.world().barrier();
      long start = System.nanoTime();
      HaloStencil.main(new String[] {"5000"});
      return (System.nanoTime() - start) / 1e9;
    }
  }
}
