package io.github.rankgauge.cli.bench;

import io.github.rankgauge.internal.Units;
import io.github.rankgauge.measure.Comparison;
import io.github.rankgauge.measure.Interleaving;
import io.github.rankgauge.memory.Bytes;
import io.github.rankgauge.memory.Doubles;
import io.github.rankgauge.memory.Memory;
import io.github.rankgauge.memory.internal.Span;
import io.github.rankgauge.mpi.Comm;
import io.github.rankgauge.mpi.Op;
import io.github.rankgauge.mpi.internal.Communicator;
import io.github.rankgauge.natives.Binding;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongConsumer;

/** Ping-pong between ranks 0 and 1, and allreduce over all ranks: from Java, and from a C loop. */
public final class BindingBenchmark {
  private static final String YARDSTICK = "the same loop in C";
  private static final int ROUNDS = 301;
  private static final int FEW_ROUNDS = 21;
  private static final long MANY_ROUNDS_UP_TO = 4L << 20;
  private static final long BYTES_IN_BATCH = 4L << 20;
  private static final long MOST_REPETITIONS = 2000;

  private final Comm world;
  private final long handle;
  private final Consumer<String> progress;

  /** The world has at least two ranks. */
  public BindingBenchmark(Comm world, Consumer<String> progress) {
    this.world = world;
    this.handle = Communicator.of(world).handle();
    this.progress = progress;
  }

  /** Collective. The results are rank 0's. */
  public List<Comparison> run(List<Long> sizes) {
    List<Comparison> results = new ArrayList<>();
    for (long bytes : sizes) {
      progress.accept("timing " + Units.bytes((double) bytes));
      results.add(pingPong(bytes));
      results.add(allReduce((bytes + Double.BYTES - 1) / Double.BYTES));
    }
    return results;
  }

  private Comparison pingPong(long bytes) {
    try (Bytes message = Memory.host().bytes(bytes)) {
      boolean plays = world.rank() < 2;
      long address = Span.of(message).address();
      LongConsumer inJava = trips -> pingPong(message, plays ? trips : 0);
      LongConsumer inC =
          trips -> Binding.pingPongInC(address, (int) bytes, handle, plays ? trips : 0);
      for (LongConsumer loop : List.of(inJava, inC)) {
        message.set(bytes - 1, (byte) (world.rank() + 1));
        loop.accept(1);
        verify(!plays || message.get(bytes - 1) == 1, "ping-pong");
      }
      return compare("round trip", bytes, inJava, inC);
    }
  }

  private void pingPong(Bytes message, long trips) {
    int rank = world.rank();
    for (long trip = 0; trip < trips; trip++) {
      if (rank == 0) {
        world.send(message, 1, 0);
      }
      world.receive(message, 1 - rank, 0);
      if (rank == 1) {
        world.send(message, 0, 0);
      }
    }
  }

  private Comparison allReduce(long count) {
    try (Doubles own = Memory.host().doubles(count);
        Doubles sum = Memory.host().doubles(count)) {
      long send = Span.of(own).address();
      long receive = Span.of(sum).address();
      LongConsumer inJava = times -> allReduce(own, sum, times);
      LongConsumer inC = times -> Binding.allReduceInC(send, receive, (int) count, handle, times);
      for (long i = 0; i < count; i++) {
        own.set(i, world.rank() + 1);
      }
      for (LongConsumer loop : List.of(inJava, inC)) {
        sum.set(count - 1, 0);
        loop.accept(1);
        verify(sum.get(count - 1) == world.size() * (world.size() + 1.0) / 2, "allreduce");
      }
      return compare("allreduce", count * Double.BYTES, inJava, inC);
    }
  }

  private void allReduce(Doubles own, Doubles sum, long times) {
    for (long time = 0; time < times; time++) {
      world.allReduce(own, sum, Op.SUM);
    }
  }

  private Comparison compare(String name, long bytes, LongConsumer inJava, LongConsumer inC) {
    int rounds = bytes <= MANY_ROUNDS_UP_TO ? ROUNDS : FEW_ROUNDS;
    long repetitions = Math.max(1, Math.min(MOST_REPETITIONS, BYTES_IN_BATCH / bytes));
    List<Interleaving.Cost> costs =
        new Interleaving(rounds / 2, rounds, repetitions, world::barrier)
            .measure(List.of(inJava, inC));
    return Comparison.of(name, bytes, costs.get(0), YARDSTICK, costs.get(1).seconds());
  }

  private static void verify(boolean right, String what) {
    if (!right) {
      throw new IllegalStateException("The " + what + " gave a wrong result");
    }
  }
}
