package io.github.rankgauge.mpi.internal;

import io.github.rankgauge.memory.Buffer;
import io.github.rankgauge.memory.internal.Buffers;
import io.github.rankgauge.memory.internal.Derived;
import io.github.rankgauge.memory.internal.Layout;
import io.github.rankgauge.memory.internal.Primitive;
import io.github.rankgauge.memory.internal.Span;
import io.github.rankgauge.mpi.MpiException;
import io.github.rankgauge.natives.Binding;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A reduction operator in Java. MPI tells its callback nothing but the datatype, so each operator
 * has one of its own. That is plain bytes, so that MPI's scratch buffers include a record's
 * padding.
 */
public final class UserOperator {
  private static final int MOST_BYTES_AT_ONCE = 1 << 30;
  private static final Map<Long, Use> BY_DATATYPE = new ConcurrentHashMap<>();

  private static @Nullable Dispatcher dispatcher;

  private final Layout layout;
  private final BiConsumer<Buffer, Buffer> combine;
  private final boolean commutative;

  /**
   * Datatypes that no reduction is using. Each has its own, so that a failure reaches the right
   * one.
   */
  private final Queue<Derived> spare = new ConcurrentLinkedQueue<>();

  /** One reduction's use of the operator, until it is closed. */
  public final class Use implements AutoCloseable {
    private final Session session;
    private final Derived type;
    private final long datatype;
    private final long op;
    private volatile @Nullable Throwable failure;

    private Use(Call call) {
      session = call.session;
      Derived unused = spare.poll();
      type =
          unused != null
              ? unused
              : new Derived(
                  "operand",
                  List.of(new Derived.Field(0, layout.bytes(), Primitive.BYTE)),
                  1,
                  0,
                  -1);
      datatype = call.typeOf(type);
      op = commutative ? dispatcher(call).commutativeOp : dispatcher(call).orderedOp;
      BY_DATATYPE.put(datatype, this);
    }

    /** The datatype to give to MPI. */
    public long datatype() {
      return datatype;
    }

    /** The operator to give to MPI. */
    public long op() {
      return op;
    }

    /** Whether the operator has thrown on this rank. */
    public boolean hasFailed() {
      return failure != null;
    }

    /** The exception for a reduction in which the operator has thrown, here or on another rank. */
    public MpiException failure() {
      MpiException wrapped =
          new MpiException(
              session.explain(
                  failure == null
                      ? "the operator threw on another rank"
                      : "the operator threw " + failure));
      wrapped.initCause(failure);
      return wrapped;
    }

    @Override
    public void close() {
      if (BY_DATATYPE.remove(datatype, this)) {
        spare.add(type);
      }
    }

    // Nothing may be thrown through MPI.
    private void apply(long earlier, long later, int count) {
      int piece = MOST_BYTES_AT_ONCE / layout.bytes();
      try {
        for (long done = 0; done < count && failure == null; done += piece) {
          long skip = done * layout.bytes();
          combinePiece(earlier + skip, later + skip, (int) Math.min(piece, count - done));
        }
      } catch (Throwable thrown) {
        failure = thrown;
      }
    }

    private void combinePiece(long earlier, long later, int count) {
      try (Buffer left = Buffers.over(Span.borrow(layout, earlier, count));
          Buffer right = Buffers.over(Span.borrow(layout, later, count))) {
        session.runOperator(() -> combine.accept(left, right));
      }
    }
  }

  private static final class Dispatcher extends Binding.Combiner {
    long commutativeOp;
    long orderedOp;

    @Override
    public void call(long type, long earlier, long later, int count) {
      Use use = BY_DATATYPE.get(type);
      if (use == null) {
        Failures.abortWithin("MPI called a Java operator with a datatype that is not its own");
      } else {
        use.apply(earlier, later, count);
      }
    }
  }

  /**
   * {@code combine} leaves the first buffer's elements, combined with the second's, in the second.
   */
  public UserOperator(Layout layout, BiConsumer<Buffer, Buffer> combine, boolean commutative) {
    this.layout = layout;
    this.combine = combine;
    this.commutative = commutative;
  }

  /** The same operator, which MPI may apply in any order. */
  public UserOperator commutative() {
    return new UserOperator(layout, combine, true);
  }

  /** The elements that it combines. */
  public Layout layout() {
    return layout;
  }

  /** Begins a reduction. */
  public Use use(Call call) {
    return new Use(call);
  }

  private static synchronized Dispatcher dispatcher(Call call) {
    if (dispatcher == null) {
      Dispatcher made = new Dispatcher();
      call.check(Binding.createUserOps(made, call.out()));
      made.commutativeOp = call.word(0);
      made.orderedOp = call.word(1);
      dispatcher = made;
    }
    return dispatcher;
  }
}
