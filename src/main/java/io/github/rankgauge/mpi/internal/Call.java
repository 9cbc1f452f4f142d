package io.github.rankgauge.mpi.internal;

import io.github.rankgauge.memory.Buffer;
import io.github.rankgauge.memory.internal.Layout;
import io.github.rankgauge.memory.internal.Primitive;
import io.github.rankgauge.memory.internal.Span;
import io.github.rankgauge.mpi.Status;
import io.github.rankgauge.natives.Binding;
import java.lang.ref.Reference;
import java.nio.ByteBuffer;

/**
 * One thread's call into MPI, from the gate until it is closed. A thread uses the same object for
 * all its calls, so that they allocate nothing.
 */
public final class Call implements AutoCloseable {
  private static final int WORDS = 4;
  private static final int STATUSES = 64;

  private final Session session;
  private final Span scratch = Span.allocate(Primitive.BYTE, WORDS * Long.BYTES);
  private final ByteBuffer words = (ByteBuffer) scratch.chunkAt(0);
  private final Staging input = new Staging();
  private final Staging output = new Staging();
  private final Staging table = new Staging();
  private final Status[] recentStatuses = new Status[STATUSES];
  private boolean staged;

  Call(Session session) {
    this.session = session;
  }

  /** The address of a few words for the binding's results, or for a scalar and its reduction. */
  public long out() {
    return scratch.address();
  }

  /** The memory at {@link #out}. */
  public ByteBuffer words() {
    return words;
  }

  /** One of the words at {@link #out}. */
  public long word(int index) {
    return words.getLong(index * Long.BYTES);
  }

  /** The span of a buffer that must be open. */
  public Span spanOf(Buffer buffer) {
    Span span = Span.of(buffer);
    if (span.isClosed()) {
      throw new IllegalStateException(session.explain("the buffer " + span + " is closed"));
    }
    return span;
  }

  /** The datatype of a span's elements. */
  public long typeOf(Span span) {
    if (span.datatype() == 0) {
      span.rememberDatatype(typeOf(span.layout()));
    }
    return span.datatype();
  }

  /** The datatype of a layout. */
  public long typeOf(Layout layout) {
    return session.datatypes().of(layout, this);
  }

  /** The span, or a copy where MPI can read it. */
  public Span readable(Span span) {
    return span.isOnHeap() ? stagedIn(input).copyOf(span) : span;
  }

  /** As {@link #readable}, and also clear of the span that MPI writes, as MPI demands. */
  public Span readableBeside(Span span, Span written) {
    return span.isOnHeap() || span.overlaps(written) ? stagedIn(input).copyOf(span) : span;
  }

  /** A copy of a heap table of counts or offsets. */
  public Span readableTable(Span span) {
    return stagedIn(table).copyOf(span);
  }

  /** The span, or room where MPI can write in its stead; see {@link #deliver}. */
  public Span writable(Span span) {
    return span.isOnHeap() ? stagedIn(output).roomFor(span) : span;
  }

  /** As {@link #writable}, with the span's contents. */
  public Span updatable(Span span) {
    return span.isOnHeap() ? stagedIn(output).copyOf(span) : span;
  }

  /** Brings the first elements that MPI has written to the span that they were meant for. */
  public static void deliver(Span written, Span span, long count) {
    if (written != span) {
      written.copyTo(span, 0, count);
    }
    Reference.reachabilityFence(written);
  }

  /** The status of a message whose source and tag the binding has left at {@link #out}. */
  public Status status(long outcome, Span span) {
    return status(outcome, span, (int) word(0), (int) word(1));
  }

  /** The status of a message for a span, from the binding's outcome: bytes, or minus an error. */
  public Status status(long outcome, Span span, int source, int tag) {
    long count = outcome == span.dataBytes() ? span.size() : partialCount(outcome, span, source);
    int slot = (source * 7 + tag * 13 + (int) count) & (STATUSES - 1);
    Status recent = recentStatuses[slot];
    if (recent == null
        || recent.source() != source
        || recent.tag() != tag
        || recent.count() != count) {
      recent = new Status(source, tag, count);
      recentStatuses[slot] = recent;
    }
    return recent;
  }

  /** Returns a tag that a message may have, or throws. */
  public int tag(int tag) {
    if (tag < 0 || tag > session.largestTag()) {
      throw refusal("the tag " + tag + " is not in 0.." + session.largestTag());
    }
    return tag;
  }

  /** As {@link #tag}, and lets the wildcard pass. */
  public int tagOrAny(int tag) {
    return tag == Binding.ANY ? tag : tag(tag);
  }

  /** Throws unless the binding has succeeded. */
  public void check(int code) {
    session.check(code);
  }

  /**
   * As {@link #check(int)}; the span that MPI used stays reachable, and so allocated, until now.
   */
  public void check(int code, Span used) {
    Reference.reachabilityFence(used);
    session.check(code);
  }

  /** Throws if a receive or a wait has returned minus an error. */
  public void checkOutcome(long outcome) {
    session.check((int) Math.max(-outcome, 0));
  }

  /** The exception for a wrong argument. */
  public IllegalArgumentException refusal(String reason) {
    return new IllegalArgumentException(session.explain(reason));
  }

  @Override
  public void close() {
    if (staged) {
      staged = false;
      input.release();
      output.release();
      table.release();
    }
    session.leave();
  }

  private long partialCount(long outcome, Span span, int source) {
    checkOutcome(outcome);
    if (outcome % span.layout().dataBytes() != 0) {
      throw refusal(
          "the message of %d bytes from rank %d is not made of %s values"
              .formatted(outcome, source, span.layout()));
    }
    return outcome / span.layout().dataBytes();
  }

  private Staging stagedIn(Staging staging) {
    staged = true;
    return staging;
  }
}
