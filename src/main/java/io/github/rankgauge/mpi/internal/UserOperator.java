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
 * padding. MPI may cut a buffer between any two elements, so for an operator on whole buffers that
 * datatype is the whole buffer, and the count is 1.
 */
public final class UserOperator {
  private static final int CHUNK_BYTES = 1 << 30;
  private static final Map<Long, Use> BY_DATATYPE = new ConcurrentHashMap<>();

  private static @Nullable Dispatcher dispatcher;

  private final Layout layout;
  private final BiConsumer<Buffer, Buffer> combine;
  private final boolean whole;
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

    /** How many elements the datatype has. */
    private final long elements;

    private final long datatype;
    private final long op;
    private volatile @Nullable Throwable failure;

    private Use(Call call, long elements) {
      this.elements = elements;
      session = call.session;
      Derived unused = spare.poll();
      long bytes = elements * layout.bytes();
      type = unused != null && unused.dataBytes() == bytes ? unused : operandOf(bytes);
      datatype = call.typeOf(type);
      op = commutative ? dispatcher(call).commutativeOp : dispatcher(call).orderedOp;
      BY_DATATYPE.put(datatype, this);
    }

    /** The datatype to give to MPI. */
    public long datatype() {
      return datatype;
    }

    /** The count to give to MPI, for so many elements. */
    public long count(long all) {
      return all / elements;
    }

    /** The operator to give to MPI. */
    public long op() {
      return op;
    }

    /** For the next start of a persistent reduction. */
    public void forgetFailure() {
      failure = null;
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
      long piece = whole ? elements : CHUNK_BYTES / layout.bytes();
      long all = count * elements;
      try {
        for (long done = 0; done < all && failure == null; done += piece) {
          long skip = done * layout.bytes();
          combinePiece(earlier + skip, later + skip, Math.min(piece, all - done));
        }
      } catch (Throwable thrown) {
        failure = thrown;
      }
    }

    private void combinePiece(long earlier, long later, long count) {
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
  public UserOperator(
      Layout layout, BiConsumer<Buffer, Buffer> combine, boolean whole, boolean commutative) {
    this.layout = layout;
    this.combine = combine;
    this.whole = whole;
    this.commutative = commutative;
  }

  /** The same operator, which MPI may apply in any order. */
  public UserOperator commutative() {
    return new UserOperator(layout, combine, whole, true);
  }

  /** The elements that it combines. */
  public Layout layout() {
    return layout;
  }

  /** Whether it must get all elements of a reduction at once. */
  public boolean takesWholeBuffers() {
    return whole;
  }

  /** Begins a reduction of so many elements. */
  public Use use(Call call, long count) {
    return new Use(call, whole ? Math.max(1, count) : 1);
  }

  private static Derived operandOf(long bytes) {
    Derived.Field rest = new Derived.Field(0, (int) (bytes % CHUNK_BYTES), Primitive.BYTE);
    if (bytes < CHUNK_BYTES) {
      return new Derived("operand", List.of(rest), 1, 0, -1);
    }
    Derived chunk =
        new Derived("chunk", List.of(new Derived.Field(0, CHUNK_BYTES, Primitive.BYTE)), 1, 0, -1);
    Derived.Field chunks = new Derived.Field(rest.length(), (int) (bytes / CHUNK_BYTES), chunk);
    return new Derived("operand", List.of(rest, chunks), 1, 0, -1);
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
