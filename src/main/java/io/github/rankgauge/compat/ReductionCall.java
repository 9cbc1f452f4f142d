package io.github.rankgauge.compat;

import io.github.rankgauge.memory.Buffer;
import io.github.rankgauge.mpi.Blocks;
import io.github.rankgauge.mpi.CollectiveOperations;
import io.github.rankgauge.mpi.Comm;
import io.github.rankgauge.mpi.Op;
import io.github.rankgauge.mpi.Request;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One collective call that combines {@link Data}. */
public final class ReductionCall {
  /** Its kinds. */
  public enum Kind {
    REDUCE,
    ALL_REDUCE,
    SCAN,
    EXCLUSIVE_SCAN,
    SCATTER,
    SCATTER_V
  }

  private final FasterCollectives faster;
  private final Kind kind;
  private final Operator operator;
  private final int root;
  private final Operand sent;
  private final Operand filled;
  private final @Nullable Blocks blocks;

  /**
   * For a reduce-scatter, the sides have a block's count.
   *
   * @param counts for {@code SCATTER_V} alone, in place of that count
   */
  public ReductionCall(
      FasterCollectives faster,
      Kind kind,
      Data send,
      Data receive,
      int @Nullable [] counts,
      Operator operator,
      int root) {
    this.faster = faster;
    this.kind = kind;
    this.operator = operator;
    this.root = root;
    Comm core = faster.comm();
    long all = kind == Kind.SCATTER ? (long) send.count() * core.size() : send.count();
    long own = kind != Kind.REDUCE || faster.isRoot(root) ? receive.count() : 0;
    if (kind == Kind.SCATTER_V) {
      new Data.Table(Objects.requireNonNull(counts, "The counts are null"), counts, 0)
          .check(core.size());
      long each = send.shape().size() / operator.element().bytes();
      blocks =
          Blocks.of(
              Arrays.stream(counts, 0, core.size()).mapToLong(count -> count * each).toArray());
      all = Arrays.stream(counts, 0, core.size()).asLongStream().sum();
      own = counts[core.rank()];
    } else {
      blocks = null;
    }
    sent = Operand.of(send.withCount(root >= 0 ? all : 0), operator.element());
    filled = Operand.of(receive.withCount(own), operator.element());
  }

  /** Makes the blocking call. */
  public void run() {
    Comm core = faster.comm();
    Buffer from = sent.buffer();
    Buffer to = filled.buffer();
    Op op = operator.op();
    switch (kind) {
      case REDUCE -> core.reduce(from, to, op, root);
      case ALL_REDUCE -> allReduce(from, to, op);
      case SCAN -> core.scan(from, to, op);
      case EXCLUSIVE_SCAN -> core.exclusiveScan(from, to, op);
      case SCATTER -> core.reduceScatter(from, to, op);
      case SCATTER_V -> core.reduceScatterV(from, to, Objects.requireNonNull(blocks), op);
    }
    filled.deliver();
  }

  /** Begins it. */
  public Transfer start() {
    Comm core = faster.comm();
    Buffer from = sent.buffer();
    Buffer to = filled.buffer();
    Op op = operator.op();
    Request request =
        switch (kind) {
          case REDUCE -> core.startReduce(from, to, op, root);
          case ALL_REDUCE -> core.startAllReduce(from, to, op);
          case SCAN -> core.startScan(from, to, op);
          case EXCLUSIVE_SCAN -> core.startExclusiveScan(from, to, op);
          case SCATTER -> core.startReduceScatter(from, to, op);
          case SCATTER_V -> core.startReduceScatterV(from, to, Objects.requireNonNull(blocks), op);
        };
    return Transfer.of(request, () -> filled.deliver());
  }

  @SuppressWarnings("ReferenceEquality")
  private void allReduce(Buffer from, Buffer to, Op op) {
    // Two ranks have only one way to add or multiply.
    boolean isSame =
        operator.isExact() || (faster.comm().size() <= 2 && (op == Op.SUM || op == Op.PRODUCT));
    CollectiveOperations all = isSame ? faster.get() : faster.comm();
    if (from == to) {
      all.allReduce(to, op);
    } else {
      all.allReduce(from, to, op);
    }
  }
}
