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
    Buffer send = checked.sent(1);
    Buffer receive = checked.received((int) CollectiveKind.of(operation).bufferBytes(ranks, 1));
    Blocks blocks = Blocks.of(LongStream.generate(send::size).limit(ranks).toArray());
    Op op = checked.holdsDoubles() ? Op.SUM : Op.BITWISE_XOR;
    // A loop for each, so that the JIT compiles each call as it would in a program.
    return switch (operation) {
      case ALLGATHERV ->
          times -> {
            for (long time = 0; time < times; time++) {
              fast.allGatherV(send, receive, blocks, choice);
            }
          };
      case ALLGATHER ->
          times -> {
            for (long time = 0; time < times; time++) {
              fast.allGather(send, receive, choice);
            }
          };
      case ALLREDUCE ->
          times -> {
            for (long time = 0; time < times; time++) {
              fast.allReduce(send, receive, op, choice);
            }
          };
      case BROADCAST ->
          times -> {
            for (long time = 0; time < times; time++) {
              fast.broadcast(receive, (int) ((time + ranks - 1) % ranks), choice);
            }
          };
      case BARRIER ->
          times -> {
            for (long time = 0; time < times; time++) {
              fast.barrier(choice);
            }
          };
    };
  }
}
