package io.github.rankgauge.collectives.internal;

import io.github.rankgauge.collectives.Choice;
import io.github.rankgauge.collectives.Collectives;
import io.github.rankgauge.collectives.Operation;
import io.github.rankgauge.memory.Buffer;
import io.github.rankgauge.mpi.Blocks;
import io.github.rankgauge.mpi.Op;
import io.github.rankgauge.mpi.internal.CheckedCollective;
import io.github.rankgauge.mpi.internal.CollectiveKind;
import java.util.function.LongConsumer;
import java.util.stream.LongStream;

/** Rankgauge's form of a checked collective. */
public final class CollectivesLoop {
  private CollectivesLoop() {}

  /** Makes the call so many times, from Java. */
  public static LongConsumer of(
      Collectives fast, Operation operation, Choice choice, CheckedCollective checked, int ranks) {
    Buffer send = checked.sent(CollectiveKind.of(operation).isRecordedWhole() ? ranks : 1);
    Buffer receive = checked.received((int) CollectiveKind.of(operation).bufferBytes(ranks, 1));
    Blocks blocks = Blocks.of(LongStream.generate(send::size).limit(ranks).toArray());
    Op op = checked.holdsDoubles() ? Op.SUM : Op.BITWISE_XOR;
    // A loop for each, so that the JIT compiles each call as it would in a program.
    return switch (operation) {
      case ALLGATHERV -> times -> allGatherV(fast, send, receive, blocks, choice, times);
      case ALLGATHER -> times -> allGather(fast, send, receive, choice, times);
      case ALLREDUCE -> times -> allReduce(fast, send, receive, op, choice, times);
      case BROADCAST -> times -> broadcast(fast, receive, choice, times);
      case BARRIER -> times -> barrier(fast, choice, times);
      case REDUCE -> times -> reduce(fast, send, receive, op, choice, times);
      case ALLTOALL -> times -> allToAll(fast, send, receive, choice, times);
      case REDUCE_SCATTER -> times -> reduceScatter(fast, send, receive, op, choice, times);
    };
  }

  private static void allGatherV(
      Collectives fast, Buffer send, Buffer receive, Blocks blocks, Choice choice, long times) {
    for (long time = 0; time < times; time++) {
      fast.allGatherV(send, receive, blocks, choice);
    }
  }

  private static void allGather(
      Collectives fast, Buffer send, Buffer receive, Choice choice, long times) {
    for (long time = 0; time < times; time++) {
      fast.allGather(send, receive, choice);
    }
  }

  private static void allReduce(
      Collectives fast, Buffer send, Buffer receive, Op op, Choice choice, long times) {
    for (long time = 0; time < times; time++) {
      fast.allReduce(send, receive, op, choice);
    }
  }

  private static void broadcast(Collectives fast, Buffer data, Choice choice, long times) {
    int root = fast.size() - 1;
    for (long time = 0; time < times; time++) {
      fast.broadcast(data, root, choice);
      root = root + 1 == fast.size() ? 0 : root + 1;
    }
  }

  private static void barrier(Collectives fast, Choice choice, long times) {
    for (long time = 0; time < times; time++) {
      fast.barrier(choice);
    }
  }

  private static void reduce(
      Collectives fast, Buffer send, Buffer receive, Op op, Choice choice, long times) {
    int root = fast.size() - 1;
    for (long time = 0; time < times; time++) {
      fast.reduce(send, receive, op, root, choice);
      root = root + 1 == fast.size() ? 0 : root + 1;
    }
  }

  private static void allToAll(
      Collectives fast, Buffer send, Buffer receive, Choice choice, long times) {
    for (long time = 0; time < times; time++) {
      fast.allToAll(send, receive, choice);
    }
  }

  private static void reduceScatter(
      Collectives fast, Buffer send, Buffer receive, Op op, Choice choice, long times) {
    for (long time = 0; time < times; time++) {
      fast.reduceScatter(send, receive, op, choice);
    }
  }
}
