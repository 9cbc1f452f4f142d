package io.github.rankgauge.bench;

import io.github.rankgauge.internal.Units;
import io.github.rankgauge.measure.Comparison;
import io.github.rankgauge.measure.Interleaving;
import io.github.rankgauge.memory.Buffer;
import io.github.rankgauge.memory.Bytes;
import io.github.rankgauge.memory.Doubles;
import io.github.rankgauge.memory.Memory;
import io.github.rankgauge.memory.internal.Span;
import io.github.rankgauge.mpi.Comm;
import io.github.rankgauge.mpi.Op;
import io.github.rankgauge.mpi.Request;
import io.github.rankgauge.mpi.internal.Communicator;
import io.github.rankgauge.natives.Binding;
import io.github.rankgauge.natives.DirectBuffers;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;

/**
 * Latency and bandwidth between ranks 0 and 1, and allreduce over all ranks: from a C loop, from
 * Rankgauge, and from Open MPI's Java bindings if they are there. All use the same memory.
 */
public final class BindingBenchmark {
  private static final String YARDSTICK = "the same loop in C";
  private static final int ROUNDS = 301;
  private static final int FEW_ROUNDS = 21;
  private static final long MANY_ROUNDS_UP_TO = 8L << 20;
  private static final long BYTES_IN_BATCH = 4L << 20;
  private static final long MOST_MESSAGES = 2000;
  private static final int WINDOW = 32;

  private final Comm world;
  private final int rank;
  private final boolean plays;
  private final long handle;
  private final Consumer<String> progress;
  private final List<Comparison> results = new ArrayList<>();

  private record Loops(LongConsumer inC, LongConsumer ours, LongConsumer theirs) {
    List<LongConsumer> all() {
      return OpenMpiJava.isPresent() ? List.of(inC, ours, theirs) : List.of(inC, ours);
    }
  }

  /** The world has at least two ranks. */
  public BindingBenchmark(Comm world, Consumer<String> progress) {
    this.world = world;
    this.progress = progress;
    rank = world.rank();
    plays = rank < 2;
    handle = Communicator.of(world).handle();
  }

  /** Collective. The results are rank 0's. */
  public List<Comparison> run(List<Long> sizes) {
    for (long bytes : sizes) {
      progress.accept("timing " + Units.bytes((double) bytes));
      pingPong((int) bytes);
      stream((int) bytes);
      allReduce((int) ((bytes + Double.BYTES - 1) / Double.BYTES));
    }
    return results;
  }

  private void pingPong(int bytes) {
    try (Bytes message = Memory.host().bytes(bytes)) {
      ByteBuffer direct = direct(message);
      long address = addressOf(message);
      Loops loops =
          new Loops(
              trips -> Binding.pingPongInC(address, bytes, 1 - rank, handle, plays ? trips : 0),
              trips -> pingPong(message, plays ? trips : 0),
              trips -> OpenMpiJava.pingPong(direct, rank, plays ? trips : 0));
      verifyTransfer(loops, message);
      compare("round trip", bytes, 1, loops);
    }
  }

  private void pingPong(Bytes message, long trips) {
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

  private void stream(int bytes) {
    int window = (int) Math.max(1, Math.min(WINDOW, BYTES_IN_BATCH / bytes));
    try (Bytes all = Memory.host().bytes((long) window * bytes)) {
      Bytes[] messages =
          IntStream.range(0, window)
              .mapToObj(slot -> all.slice((long) slot * bytes, bytes))
              .toArray(Bytes[]::new);
      ByteBuffer[] direct =
          Arrays.stream(messages).map(BindingBenchmark::direct).toArray(ByteBuffer[]::new);
      Bytes answer = all.slice(0, 0);
      long address = addressOf(all);
      Loops loops =
          new Loops(
              times -> Binding.streamInC(address, bytes, window, handle, plays ? times : 0),
              times -> stream(messages, answer, plays ? times : 0),
              times -> OpenMpiJava.stream(direct, rank, plays ? times : 0));
      verifyTransfer(loops, all);
      compare("stream of " + window, bytes, window, loops);
    }
  }

  private void stream(Bytes[] messages, Bytes answer, long times) {
    Request[] requests = new Request[messages.length];
    for (long time = 0; time < times; time++) {
      for (int slot = 0; slot < messages.length; slot++) {
        requests[slot] =
            rank == 0
                ? world.startSend(messages[slot], 1, 0)
                : world.startReceive(messages[slot], 0, 0);
      }
      Request.awaitAll(requests);
      if (rank == 0) {
        world.receive(answer, 1, 0);
      } else {
        world.send(answer, 0, 0);
      }
    }
  }

  private void allReduce(int count) {
    try (Doubles own = Memory.host().doubles(count);
        Doubles sum = Memory.host().doubles(count)) {
      long send = addressOf(own);
      long receive = addressOf(sum);
      ByteBuffer directOwn = direct(own);
      ByteBuffer directSum = direct(sum);
      Loops loops =
          new Loops(
              times -> Binding.allReduceInC(send, receive, count, handle, times),
              times -> allReduce(own, sum, times),
              times -> OpenMpiJava.allReduce(directOwn, directSum, times));
      for (int i = 0; i < count; i++) {
        own.set(i, rank + 1);
      }
      verify(
          loops,
          () -> sum.set(count - 1, 0),
          () -> sum.get(count - 1) == world.size() * (world.size() + 1.0) / 2);
      compare("allreduce", (long) count * Double.BYTES, 1, loops);
    }
  }

  private void allReduce(Doubles own, Doubles sum, long times) {
    for (long time = 0; time < times; time++) {
      world.allReduce(own, sum, Op.SUM);
    }
  }

  private void compare(String name, long bytes, int messages, Loops loops) {
    int rounds = bytes <= MANY_ROUNDS_UP_TO ? ROUNDS : FEW_ROUNDS;
    long repetitions = Math.max(1, Math.min(MOST_MESSAGES, BYTES_IN_BATCH / bytes) / messages);
    List<Interleaving.Cost> costs =
        new Interleaving(rounds / 2, rounds, repetitions, world::barrier).measure(loops.all());
    for (int i = 1; i < costs.size(); i++) {
      results.add(
          Comparison.of(
              i == 1 ? name : "mpi.jar " + name,
              bytes,
              costs.get(i),
              YARDSTICK,
              costs.get(0).seconds()));
    }
  }

  private void verifyTransfer(Loops loops, Bytes data) {
    long last = data.size() - 1;
    verify(loops, () -> data.set(last, (byte) (rank + 1)), () -> !plays || data.get(last) == 1);
  }

  private static void verify(Loops loops, Runnable clearResult, BooleanSupplier right) {
    for (LongConsumer loop : loops.all()) {
      clearResult.run();
      loop.accept(1);
      if (!right.getAsBoolean()) {
        throw new IllegalStateException("A benchmark gave a wrong result");
      }
    }
  }

  private static long addressOf(Buffer buffer) {
    return Span.of(buffer).address();
  }

  private static ByteBuffer direct(Buffer buffer) {
    return DirectBuffers.at(addressOf(buffer), (int) Span.of(buffer).dataBytes());
  }
}
