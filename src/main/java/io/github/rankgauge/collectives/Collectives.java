package io.github.rankgauge.collectives;

import io.github.rankgauge.memory.Buffer;
import io.github.rankgauge.memory.internal.Primitive;
import io.github.rankgauge.memory.internal.Span;
import io.github.rankgauge.mpi.Blocks;
import io.github.rankgauge.mpi.CollectiveOperations;
import io.github.rankgauge.mpi.Comm;
import io.github.rankgauge.mpi.Op;
import io.github.rankgauge.mpi.ValueAt;
import io.github.rankgauge.mpi.internal.Call;
import io.github.rankgauge.mpi.internal.Operators;
import io.github.rankgauge.natives.Binding;
import io.github.rankgauge.natives.Pause;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Faster forms of a communicator's blocking collectives, with the same arguments and results.
 * Within a node they pass through shared memory.
 *
 * <pre>{@code
 * try (Collectives fast = Collectives.on(world)) {
 *   double sum = fast.allReduce(part, Op.SUM);
 * }
 * }</pre>
 *
 * <p>The algorithm is the one that the call names, or else the one that a setting forces, a rules
 * file gives, or Rankgauge chooses. Every rank must make the same calls, with the same choice.
 */
public final class Collectives extends DistributingCalls
    implements CollectiveOperations, AutoCloseable {
  private static final int REMEMBERED_SIZES = 16;

  /** The blocks of the latest sizes of allgather, so that a loop over a few makes no new ones. */
  private final Blocks[] equalBlocks = new Blocks[REMEMBERED_SIZES];

  private int sizesSeen;

  private Collectives(Comm parent) {
    super(parent);
    Arrays.fill(equalBlocks, Blocks.of(new long[comm.size()]));
  }

  /**
   * Reads the settings and the rules, and sets up the shared memory. Collective.
   *
   * @throws IllegalArgumentException on every rank, if they are wrong or differ between ranks
   */
  public static Collectives on(Comm comm) {
    try (Pause pause = new Pause()) {
      return new Collectives(Objects.requireNonNull(comm, "The communicator is null"));
    }
  }

  @Override
  public int rank() {
    return comm.rank();
  }

  @Override
  public int size() {
    return comm.size();
  }

  /** The algorithms that can run on these ranks. */
  public List<Algorithm> algorithms(Operation operation) {
    return operation.algorithms().stream()
        .filter(any -> any != Algorithm.IGNORE && engine.geometry.obstacleTo(any) == null)
        .toList();
  }

  /** The value of each setting {@code rankgauge.OPERATION.NAME}, by name. */
  public Map<String, String> parameters(Operation operation) {
    return ForcedChoices.parameters(operation, decisionTable.forced(operation));
  }

  /** What a call of that {@linkplain Operation size} would run if it named nothing, and why. */
  public Decision explain(Operation operation, long bytes) {
    if (bytes < 0) {
      throw new IllegalArgumentException("The size " + bytes + " is negative");
    }
    return decisionTable.decide(operation, bytes);
  }

  /** Puts each rank's buffer in its block on every rank. What lies between the blocks stays. */
  @Override
  public void allGatherV(Buffer send, Buffer receive, Blocks blocks) {
    allGatherV(send, receive, blocks, Choice.OPEN);
  }

  /** By a named algorithm. */
  public void allGatherV(Buffer send, Buffer receive, Blocks blocks, Choice choice) {
    gather(given(send), receive, given(blocks), choice);
  }

  /** In place: this rank's block is in the buffer already. */
  @Override
  public void allGatherV(Buffer data, Blocks blocks) {
    allGatherV(data, blocks, Choice.OPEN);
  }

  /** In place, by a named algorithm. */
  public void allGatherV(Buffer data, Blocks blocks, Choice choice) {
    gather(null, data, given(blocks), choice);
  }

  /** Lines up the ranks' buffers in every rank's {@code receive}. */
  @Override
  public void allGather(Buffer send, Buffer receive) {
    allGather(send, receive, Choice.OPEN);
  }

  /** By a named algorithm. */
  public void allGather(Buffer send, Buffer receive, Choice choice) {
    gather(given(send), receive, null, choice);
  }

  /** In place: the buffer has an equal block for each rank, and this rank's is there already. */
  @Override
  public void allGather(Buffer data) {
    allGather(data, Choice.OPEN);
  }

  /** In place, by a named algorithm. */
  public void allGather(Buffer data, Choice choice) {
    gather(null, data, null, choice);
  }

  /** Reduces each element of {@code send} over all ranks into {@code receive}. */
  @Override
  public void allReduce(Buffer send, Buffer receive, Op op) {
    allReduce(send, receive, op, Choice.OPEN);
  }

  /** By a named algorithm. */
  public void allReduce(Buffer send, Buffer receive, Op op, Choice choice) {
    if (!reduceToAll(given(send), receive, given(op), choice)) {
      comm.allReduce(send, receive, op);
    }
  }

  /** Replaces each element with its reduction over all ranks. */
  @Override
  public void allReduce(Buffer data, Op op) {
    allReduce(data, op, Choice.OPEN);
  }

  /** In place, by a named algorithm. */
  public void allReduce(Buffer data, Op op, Choice choice) {
    if (!reduceToAll(null, data, given(op), choice)) {
      comm.allReduce(data, op);
    }
  }

  /** The reduction of one value from each rank. */
  @Override
  public int allReduce(int value, Op op) {
    if (!Operators.combines(given(op), Primitive.INT)) {
      return comm.allReduce(value, op);
    }
    try (Call call = core.call()) {
      call.words().putInt(0, value);
      return reduceWord(call, Primitive.INT, op).getInt(0);
    }
  }

  /** The reduction of one value from each rank. */
  @Override
  public long allReduce(long value, Op op) {
    if (!Operators.combines(given(op), Primitive.LONG)) {
      return comm.allReduce(value, op);
    }
    try (Call call = core.call()) {
      call.words().putLong(0, value);
      return reduceWord(call, Primitive.LONG, op).getLong(0);
    }
  }

  /** The reduction of one value from each rank. */
  @Override
  public double allReduce(double value, Op op) {
    if (!Operators.combines(given(op), Primitive.DOUBLE)) {
      return comm.allReduce(value, op);
    }
    try (Call call = core.call()) {
      call.words().putDouble(0, value);
      return reduceWord(call, Primitive.DOUBLE, op).getDouble(0);
    }
  }

  /** The least or the greatest of the ranks' values, and where it is. */
  @Override
  public ValueAt allReduce(ValueAt value, Op op) {
    return comm.allReduce(value, op);
  }

  /** Copies the root's buffer to every rank's, which must have the same size. */
  @Override
  public void broadcast(Buffer data, int root) {
    broadcast(data, root, Choice.OPEN);
  }

  /** By a named algorithm. */
  public void broadcast(Buffer data, int root, Choice choice) {
    try (Call call = core.call();
        EngineLock lock = lockEngine()) {
      Span span = call.spanOf(data);
      Choice chosen = choose(call, Operation.BROADCAST, span.dataBytes(), choice);
      check(call, engine.broadcast(call, chosen, span, core.member(root)));
    }
  }

  /** Returns when every rank has called it. */
  @Override
  public void barrier() {
    barrier(Choice.OPEN);
  }

  /** By a named algorithm. */
  public void barrier(Choice choice) {
    try (Call call = core.call();
        EngineLock lock = lockEngine()) {
      check(call, engine.barrier(choose(call, Operation.BARRIER, 0, choice)));
    }
  }

  /** Frees the memory and the private communicators. Collective; closing twice does nothing. */
  @Override
  public void close() {
    try (Pause pause = new Pause()) {
      free();
    }
  }

  @Override
  public String toString() {
    return "Collectives[rank " + comm.rank() + " of " + comm.size() + "]";
  }

  /** A null {@code send} means in place, and null blocks equal ones. */
  private void gather(
      @Nullable Buffer send, Buffer receive, @Nullable Blocks given, Choice choice) {
    try (Call call = core.call();
        EngineLock lock = lockEngine()) {
      Span to = call.spanOf(receive);
      Span from = send == null ? null : call.spanOf(send);
      Blocks blocks = given == null ? equalBlocks(call, from, to) : given;
      long bytes = engine.prepareGather(call, from, to, blocks);
      Choice chosen =
          choose(call, given == null ? Operation.ALLGATHER : Operation.ALLGATHERV, bytes, choice);
      check(call, engine.allGather(call, chosen, from, to, blocks, given == null));
    }
  }

  private Blocks equalBlocks(Call call, @Nullable Span from, Span to) {
    if (from == null && to.size() % comm.size() != 0) {
      throw call.refusal(
          "the buffer " + to + " does not divide into " + comm.size() + " equal blocks");
    }
    long count =
        from == null
            ? to.size() / comm.size()
            : from.dataBytes() / Math.max(1, to.type().dataBytes());
    for (Blocks known : equalBlocks) {
      if (known.count(0) == count) {
        return known;
      }
    }
    Blocks made = Blocks.of(LongStream.generate(() -> count).limit(comm.size()).toArray());
    equalBlocks[Math.floorMod(sizesSeen++, REMEMBERED_SIZES)] = made;
    return made;
  }

  /** Returns false, with nothing done, for what the library must do or refuse. */
  private boolean reduceToAll(@Nullable Buffer send, Buffer receive, Op op, Choice choice) {
    try (Call call = core.call();
        EngineLock lock = lockEngine()) {
      Span to = call.spanOf(receive);
      Span from = send == null ? null : call.spanOf(send);
      Choice chosen =
          choose(call, Operation.ALLREDUCE, (from == null ? to : from).dataBytes(), choice);
      if (!Operators.combines(op, to.type())
          || (from != null && (from.type() != to.type() || from.size() > to.size()))) {
        return false;
      }
      check(call, engine.allReduce(call, chosen, from, to, op));
      return true;
    }
  }

  private ByteBuffer reduceWord(Call call, Primitive type, Op op) {
    try (EngineLock lock = lockEngine()) {
      Choice chosen = decisionTable.decide(Operation.ALLREDUCE, type.bytes()).choice();
      check(call, engine.allReduce(chosen, Binding.IN_PLACE, call.out(), 1, type, op));
      return call.words();
    }
  }
}
