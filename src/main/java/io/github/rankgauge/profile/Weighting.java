package io.github.rankgauge.profile;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Turns JFR's samples into time. At each tick JFR takes up to five threads that run Java, but only
 * one of all that are in native code. So a native sample stands for the time since its thread's
 * last, and in the end those in MPI share the time that the recorder has measured there.
 */
final class Weighting {
  private static final int JAVA_THREADS_A_TICK = 5;
  private static final double NOISE = 0.1;

  /** What Rankgauge does itself, which the recorder leaves out too. */
  private static final Pattern OWN =
      Pattern.compile(
          "jdk\\.jfr\\..*|io\\.github\\.rankgauge\\.(monitor\\.Monitor\\..*|machine\\.Survey\\..*|collectives\\.Collectives\\.(on|close)|profile\\.(Profiler?|JobProfiler)\\..*)");

  /** A thread that is in one of the JDK's own native methods is mostly blocked there. */
  private static final Pattern JDK = Pattern.compile("(java|jdk|sun)\\..*");

  private Weighting() {}

  /** {@code leader} is the thread whose blocking counts. */
  static CallTree weigh(
      CallTree stacks,
      List<JfrFile.Sample> samples,
      long period,
      long leader,
      long mpiNanos,
      long leadersWork) {
    boolean[] own = stacks.within(OWN.asMatchPredicate());
    boolean[] inMpi = stacks.within(Merger::isMpi);
    double[] weights = new double[stacks.size()];
    CallTree tree = new CallTree(Profiler.UNIT);
    double unseen = (double) leadersWork;
    for (boolean inNative : new boolean[] {false, true}) {
      List<JfrFile.Sample> some =
          samples.stream()
              .filter(sample -> sample.inNative() == inNative)
              .sorted(Comparator.comparingLong(JfrFile.Sample::nanos))
              .toList();
      long threads = some.stream().map(JfrFile.Sample::thread).distinct().count();
      long turn =
          period * (inNative ? threads : (threads + JAVA_THREADS_A_TICK - 1) / JAVA_THREADS_A_TICK);
      Map<Long, Long> last = new HashMap<>();
      for (JfrFile.Sample sample : some) {
        Long before = last.put(sample.thread(), sample.nanos());
        long gap = before == null ? Long.MAX_VALUE : sample.nanos() - before;
        boolean blocked =
            inNative
                && sample.thread() != leader
                && JDK.matcher(stacks.frame(sample.node())).matches();
        // A gap longer than one round of native samples means the thread left native code.
        double weight =
            blocked || own[sample.node()]
                ? 0
                : (double) (gap <= turn + period * 3 / 4 ? gap : inNative ? turn : period);
        weights[sample.node()] += weight;
        tree.addToLine(sample.line(), Math.round(weight));
        unseen -= sample.thread() == leader && !inMpi[sample.node()] ? weight : 0;
      }
    }
    double sampled =
        IntStream.range(0, weights.length)
            .filter(node -> inMpi[node])
            .mapToDouble(node -> weights[node])
            .sum();
    for (int node = 0; node < weights.length; node++) {
      if (weights[node] > 0) {
        tree.add(
            stacks.path(node),
            Math.round(weights[node] * (inMpi[node] ? (double) mpiNanos / sampled : 1)));
      }
    }
    if (sampled == 0 && mpiNanos > 0) {
      tree.add(List.of("[MPI, too short to be sampled]"), mpiNanos);
    }
    // JFR drops a sample in one of the JVM's stubs, and takes none of a thread that sleeps.
    if (unseen > Math.max(NOISE * (double) leadersWork, 2.0 * (double) period)) {
      tree.add(
          List.of("[not sampled: arraycopy, Math, the collector or sleep]"), Math.round(unseen));
    }
    return tree;
  }
}
