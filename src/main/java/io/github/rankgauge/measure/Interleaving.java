package io.github.rankgauge.measure;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.function.LongToDoubleFunction;
import java.util.stream.IntStream;

/**
 * Times candidates in short batches that take turns, so that all see the same machine. The order is
 * fixed in advance, so the ranks of a job stay in step.
 *
 * @param warmUps rounds that are not measured
 * @param rounds rounds that are
 * @param repetitions the operations in a batch
 * @param beforeBatch not timed; a barrier, in a job
 */
public record Interleaving(int warmUps, int rounds, long repetitions, Runnable beforeBatch) {
  /**
   * What one operation of a candidate took.
   *
   * @param allocatedBytes on the Java heap, in the mean over all measured rounds
   */
  public record Cost(Samples seconds, double allocatedBytes) {}

  /** Each candidate is told how many operations to make. */
  public List<Cost> measure(List<LongConsumer> candidates) {
    return measureTimed(
        candidates.stream()
            .<LongToDoubleFunction>map(loop -> times -> BatchTimer.secondsEach(loop, times))
            .toList(),
        0);
  }

  /**
   * For candidates that tell the seconds of each operation themselves. Before each batch they make
   * so many operations that do not count, to get their memory back into the cache.
   */
  @SuppressWarnings("ReturnValueIgnored")
  public List<Cost> measureTimed(List<LongToDoubleFunction> candidates, long lead) {
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    int count = candidates.size();
    double[][] seconds = new double[count][rounds];
    long[] allocated = new long[count];
    for (int round = -warmUps; round < rounds; round++) {
      for (int turn = 0; turn < count; turn++) {
        int index = Math.floorMod(round + turn, count);
        LongToDoubleFunction candidate = candidates.get(index);
        if (lead > 0) {
          candidate.applyAsDouble(lead);
        }
        beforeBatch.run();
        long heapBefore = threads.getCurrentThreadAllocatedBytes();
        double each = candidate.applyAsDouble(repetitions);
        if (round >= 0) {
          allocated[index] += threads.getCurrentThreadAllocatedBytes() - heapBefore;
          seconds[index][round] = each;
        }
      }
    }
    return IntStream.range(0, count)
        .mapToObj(
            i ->
                new Cost(
                    new Samples(seconds[i]),
                    (double) allocated[i] / (double) (rounds * repetitions)))
        .toList();
  }
}
