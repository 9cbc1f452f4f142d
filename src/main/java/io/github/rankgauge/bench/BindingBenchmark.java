package io.github.rankgauge.bench;

import io.github.rankgauge.internal.Units;
import io.github.rankgauge.measure.BatchTimer;
import io.github.rankgauge.measure.Comparison;
import io.github.rankgauge.measure.Interleaving;
import io.github.rankgauge.measure.JitCompiler;
import io.github.rankgauge.measure.Placements;
import io.github.rankgauge.memory.Buffer;
import io.github.rankgauge.memory.Bytes;
import io.github.rankgauge.memory.Doubles;
import io.github.rankgauge.memory.Memory;
import io.github.rankgauge.mpi.Comm;
import io.github.rankgauge.mpi.PersistentRequest;
import io.github.rankgauge.natives.Binding;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.function.LongToDoubleFunction;
import java.util.stream.IntStream;

/**
 * Latency and bandwidth between ranks 0 and 1, and allreduce over all ranks: from C, from
 * Rankgauge, and from Open MPI's Java bindings if they are there.
 */
public final class BindingBenchmark {
  private static final String OF_ARRAYS = "for arrays, Rankgauge's loop on a buffer off the heap";
  private static final String THEIRS = "mpi.jar ";
  private static final int ROUNDS = 101;
  private static final int FEW_ROUNDS = 21;
  private static final long MANY_ROUNDS_UP_TO = 8L << 20;
  private static final long BYTES_IN_BATCH = 8L << 20;
  private static final long MOST_MESSAGES = 4000;
  private static final int WINDOW = 32;
  private static final CLoops.Loop SMALL_MESSAGE = new CLoops.Loop(Binding.LOOP_ROUND_TRIP, 8, 1);

  private final Comm world;
  private final int rank;
  private final boolean plays;
  private final JavaLoops java;
  private final CLoops inC;
  private final Placements results = new Placements();

  /**
   * A loop from Java.
   *
   * @param data what it leaves its result in
   */
  private record Candidate<T extends Buffer>(String name, T data, LongConsumer loop) {
    boolean usesArrays() {
      return name.contains("array");
    }
  }

  private BindingBenchmark(Comm world, CLoops inC) {
    this.world = world;
    this.inC = inC;
    rank = world.rank();
    plays = rank < 2;
    java = new JavaLoops(world, rank);
  }

  /** Collective, on a world of at least two ranks. The results are rank 0's. */
  public static List<Comparison> run(Comm world, List<Long> sizes, Consumer<String> progress) {
    try (CLoops inC = CJob.beside(world, progress)) {
      BindingBenchmark benchmark = new BindingBenchmark(world, inC);
      for (long bytes : sizes) {
        progress.accept("timing " + Units.bytes((double) bytes));
        benchmark.roundTrip((int) bytes);
        benchmark.exchange((int) bytes);
        benchmark.stream((int) bytes);
        benchmark.allReduce((int) ((bytes + Double.BYTES - 1) / Double.BYTES));
      }
      return benchmark.results.comparisons();
    }
  }

  private void roundTrip(int bytes) {
    try (Bytes message = written(bytes)) {
      ByteBuffer direct = message.asByteBuffer();
      byte[] array = new byte[bytes];
      compareTransfers(
          new CLoops.Loop(Binding.LOOP_ROUND_TRIP, bytes, 1),
          List.of(
              new Candidate<>("round trip", message, times -> java.roundTrip(message, times)),
              new Candidate<>(
                  THEIRS + "round trip",
                  message,
                  times -> OpenMpiJava.pingPong(direct, bytes, rank, times)),
              new Candidate<>(
                  "array round trip", Buffer.of(array), times -> java.roundTrip(array, times)),
              new Candidate<>(
                  THEIRS + "array round trip",
                  Buffer.of(array),
                  times -> OpenMpiJava.pingPong(array, bytes, rank, times))));
    }
  }

  private void exchange(int bytes) {
    try (Bytes first = written(bytes);
        Bytes second = written(bytes)) {
      LongConsumer loop = times -> java.exchange(first, second, plays ? times : 0);
      first.set(bytes - 1, (byte) (rank + 2));
      verify(loop, () -> !plays || second.get(bytes - 1) == 3 - rank);
      compare(
          new CLoops.Loop(Binding.LOOP_EXCHANGE, bytes, 1),
          List.of(new Candidate<>("exchange", second, loop)));
    }
  }

  private void stream(int bytes) {
    int window = (int) Math.max(1, Math.min(WINDOW, BYTES_IN_BATCH / 2 / bytes));
    try (Bytes all = written(window * bytes)) {
      Bytes[] messages =
          IntStream.range(0, window)
              .mapToObj(slot -> all.slice((long) slot * bytes, bytes))
              .toArray(Bytes[]::new);
      ByteBuffer[] direct =
          Arrays.stream(messages).map(Bytes::asByteBuffer).toArray(ByteBuffer[]::new);
      Bytes answer = all.slice(0, 0);
      String name = "stream of " + window;
      compareTransfers(
          new CLoops.Loop(Binding.LOOP_STREAM, bytes, window),
          List.of(
              new Candidate<>(name, all, times -> java.stream(messages, answer, times)),
              new Candidate<>(
                  THEIRS + name, all, times -> OpenMpiJava.stream(direct, rank, times))));
      PersistentRequest[] prepared =
          Arrays.stream(messages).map(java::prepare).toArray(PersistentRequest[]::new);
      compareTransfers(
          new CLoops.Loop(Binding.LOOP_PERSISTENT_STREAM, bytes, window),
          List.of(
              new Candidate<>(
                  "persistent " + name, all, times -> java.stream(prepared, answer, times))));
      Arrays.stream(prepared).forEach(PersistentRequest::close);
    }
  }

  private void allReduce(int count) {
    double[] ownArray = new double[count];
    double[] sumArray = new double[count];
    Arrays.fill(ownArray, rank + 1);
    try (Doubles own = Memory.host().doubles(count);
        Doubles sum = Memory.host().doubles(count)) {
      Buffer.of(ownArray).copyTo(own);
      ByteBuffer directOwn = own.asByteBuffer();
      ByteBuffer directSum = sum.asByteBuffer();
      List<Candidate<Doubles>> candidates =
          present(
              List.of(
                  new Candidate<>("allreduce", sum, times -> java.allReduce(own, sum, times)),
                  new Candidate<>(
                      THEIRS + "allreduce",
                      sum,
                      times -> OpenMpiJava.allReduce(directOwn, directSum, count, times)),
                  new Candidate<>(
                      "array allreduce",
                      Buffer.of(sumArray),
                      times -> java.allReduce(ownArray, sumArray, times)),
                  new Candidate<>(
                      THEIRS + "array allreduce",
                      Buffer.of(sumArray),
                      times -> OpenMpiJava.allReduce(ownArray, sumArray, count, times))));
      double expected = world.size() * (world.size() + 1.0) / 2;
      for (Candidate<Doubles> one : candidates) {
        one.data().set(count - 1, 0);
        verify(one.loop(), () -> one.data().get(count - 1) == expected);
      }
      compare(new CLoops.Loop(Binding.LOOP_ALL_REDUCE, count * Double.BYTES, 1), candidates);
    }
  }

  /** For loops in which rank 0's data reaches rank 1. */
  private void compareTransfers(CLoops.Loop loop, List<Candidate<Bytes>> all) {
    List<Candidate<Bytes>> candidates = new ArrayList<>();
    for (Candidate<Bytes> one : present(all)) {
      LongConsumer own = plays ? one.loop() : times -> {};
      long last = one.data().size() - 1;
      one.data().set(last, (byte) (rank + 1));
      verify(own, () -> !plays || one.data().get(last) == 1);
      candidates.add(new Candidate<>(one.name(), one.data(), own));
    }
    compare(loop, candidates);
  }

  /** The first candidate is Rankgauge's on a buffer off the heap. */
  private <T extends Buffer> void compare(CLoops.Loop loop, List<Candidate<T>> candidates) {
    List<LongToDoubleFunction> timed = new ArrayList<>();
    for (Candidate<T> one : candidates) {
      timed.add(times -> BatchTimer.secondsEach(one.loop(), times));
    }
    timed.add(times -> timeInC(loop, times));
    timed.add(times -> timeInC(SMALL_MESSAGE, 200));
    int rounds = loop.bytes() <= MANY_ROUNDS_UP_TO ? ROUNDS : FEW_ROUNDS;
    long repetitions =
        Math.max(1, Math.min(MOST_MESSAGES, BYTES_IN_BATCH / loop.bytes()) / loop.window());
    new Interleaving(0, rounds / 2, repetitions, world::barrier).measureTimed(timed, 0);
    JitCompiler.await();
    List<Interleaving.Cost> costs =
        new Interleaving(1, rounds, repetitions, world::barrier)
            .measureTimed(timed, 1 + repetitions / 4);
    for (int i = 0; i < candidates.size(); i++) {
      boolean usesArrays = candidates.get(i).usesArrays();
      results.add(
          candidates.get(i).name(),
          loop.bytes(),
          costs.get(i),
          usesArrays ? OF_ARRAYS : inC.name(),
          costs.get(usesArrays ? 0 : candidates.size()).seconds(),
          costs.get(candidates.size() + 1).seconds());
    }
  }

  private double timeInC(CLoops.Loop loop, long times) {
    double seconds = inC.time(loop, times);
    if (seconds < 0) {
      throw new IllegalStateException("A benchmark in C gave a wrong result");
    }
    return seconds;
  }

  private static <T extends Buffer> List<Candidate<T>> present(List<Candidate<T>> candidates) {
    return candidates.stream()
        .filter(one -> OpenMpiJava.isPresent() || !one.name().startsWith(THEIRS))
        .toList();
  }

  private static void verify(LongConsumer loop, BooleanSupplier right) {
    loop.accept(1);
    if (!right.getAsBoolean()) {
      throw new IllegalStateException("A benchmark gave a wrong result");
    }
  }

  /** Untouched pages would all be the kernel's one page of zeros. */
  private static Bytes written(int bytes) {
    Bytes buffer = Memory.host().bytes(bytes);
    for (int i = 0; i < bytes; i += 4096) {
      buffer.set(i, (byte) 1);
    }
    return buffer;
  }
}
