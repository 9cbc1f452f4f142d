package io.github.rankgauge.mpi.internal;

import io.github.rankgauge.memory.Buffer;
import io.github.rankgauge.memory.internal.DeviceBlock;
import io.github.rankgauge.memory.internal.Layout;
import io.github.rankgauge.memory.internal.Primitive;
import io.github.rankgauge.memory.internal.Span;
import io.github.rankgauge.memory.internal.Type;
import io.github.rankgauge.mpi.Status;
import io.github.rankgauge.natives.Binding;
import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One thread's call into MPI, from {@link Session}'s checks until it is closed. A thread uses the
 * same object for all its calls, so that blocking calls on off-heap buffers allocate nothing. An
 * operation is written once: after {@link #beginRequest} the same steps start its non-blocking
 * form.
 */
public final class Call implements AutoCloseable {
  final Session session;

  /** Set while MPI runs a Java operator on this thread. */
  boolean inOperator;

  /** Released when the call ends. */
  @Nullable Communicator using;

  /** How many rows {@link Completions} has filled. */
  int rows;

  private final OperationResources own = new OperationResources();
  private final ThreadStaging threadStaging = new ThreadStaging();
  private final RecentStatuses statuses = new RecentStatuses();
  private Span scratch = Span.allocate(Primitive.BYTE, Binding.ROW * Long.BYTES);
  private ByteBuffer words = (ByteBuffer) scratch.chunkAt(0);
  private LongBuffer longs = words.asLongBuffer();
  private long out = scratch.address();
  private @Nullable PendingOperation pending;

  Call(Session session) {
    this.session = session;
  }

  /** The address of a few words for the binding's results, or for a scalar and its reduction. */
  public long out() {
    return out;
  }

  /** The memory at {@link #out}. */
  public ByteBuffer words() {
    return words;
  }

  /** One of the words at {@link #out}. */
  public long word(int index) {
    return longs.get(index);
  }

  /** Makes this call the start of an operation that outlasts it. */
  public void beginRequest(PendingOperation.Kind kind) {
    session.requests().reapIfMany(this);
    pending = new PendingOperation(session, kind);
  }

  /**
   * As {@link #beginRequest}, and keeps the communicator alive. A collective needs that, and Open
   * MPI aborts the job if a receive fails on one that has been freed.
   */
  public void beginRequestOn(Communicator comm, PendingOperation.Kind kind) {
    beginRequest(kind);
    Objects.requireNonNull(pending).using = comm.retain();
  }

  /** Where the binding leaves the request, or 0 for a blocking call. */
  public long request() {
    return pending == null ? 0 : out + (isPersistent() ? Binding.PERSISTENT : 0);
  }

  /** Whether the operation will be started again and again. */
  public boolean isPersistent() {
    return pending != null && pending.isPersistent();
  }

  /** The operation that has started, which now owns the resources that it uses. */
  public PendingOperation endRequest() {
    PendingOperation started = Objects.requireNonNull(pending);
    pending = null;
    started.begin(word(0));
    return started;
  }

  /** The span of a buffer that must be open. */
  public Span spanOf(@Nullable Buffer buffer) {
    if (buffer == null) {
      throw new NullPointerException(session.explain("the buffer is null"));
    }
    Span span = Span.of(buffer);
    requireOpen(span);
    if (pending != null) {
      pending.pin(span, session);
    }
    return span;
  }

  /** The datatype of a span's elements. */
  public long typeOf(Span span) {
    if (span.datatype() == 0) {
      span.rememberDatatype(typeOf(span.type()));
    }
    return span.datatype();
  }

  /** MPI's handle for a type, valid while the type is reachable. */
  public long typeOf(Type type) {
    return session.datatypes().of(type, this);
  }

  /** As {@link #typeOf(Type)}, for a file's view or data. */
  public long typeForFile(Type type) {
    return session.datatypes().withoutPairs(type, this);
  }

  /** The span, or a copy where the code that gets it can read it. */
  public Span readable(Span span, MemoryAccess access) {
    return span.needsStaging() && !usesDeviceAddress(span, access) ? copyOf(span) : span;
  }

  /** As {@link #readable}, and also clear of the span that MPI writes, as MPI demands. */
  public Span readableBeside(Span span, Span written, MemoryAccess access) {
    return span.overlaps(written) ? copyOf(span) : readable(span, access);
  }

  /**
   * The span, or a staging buffer that MPI can write instead. That holds an earlier call's data, so
   * {@link #deliver} only what MPI is known to have written, or else {@link #prefill} it.
   */
  public Span writable(Span span, MemoryAccess access) {
    checkWritable(span);
    return span.needsStaging() && !usesDeviceAddress(span, access) ? stagingFor(span) : span;
  }

  /** As {@link #writable}, for a collective's result: the first elements are prefilled. */
  public Span writable(Span span, MemoryAccess access, long count) {
    Span staging = writable(span, access);
    prefill(staging, span, 0, count);
    return staging;
  }

  /**
   * Copies a part of a span into its staging buffer. A collective does not tell how much it has
   * written, and writes less if another rank's buffer is shorter.
   */
  public void prefill(Span staging, Span span, long from, long count) {
    if (staging == span || count == 0) {
      return;
    } else if (isPersistent()) {
      resources().beforehand(() -> span.copyTo(staging, from, count));
    } else {
      span.copyTo(staging, from, count);
    }
  }

  /** Off-heap memory of at least this size, with any contents, until the operation has ended. */
  public Span scratchBuffer(Layout layout, long size) {
    return resources().takeStaging(layout, size, null);
  }

  /** As {@link #writable}, with the span's contents. */
  public Span updatable(Span span, MemoryAccess access) {
    checkWritable(span);
    return readable(span, access);
  }

  /** Which memory a collective can access. Open MPI's non-blocking ones read on the host. */
  public MemoryAccess collectiveAccess() {
    return pending == null ? MemoryAccess.DEVICES : MemoryAccess.HOST;
  }

  /** When the operation has ended, brings a part of what MPI has written to where it belongs. */
  public void deliver(Span written, Span span, long from, long count) {
    if (written != span && pending == null) {
      written.copyTo(span, from, count);
    } else if (written != span) {
      afterwards(() -> written.copyTo(span, from, count));
    }
    Reference.reachabilityFence(span);
  }

  /** Runs a step now, or when the request has completed. */
  public void afterwards(Runnable step) {
    if (pending == null) {
      step.run();
    } else {
      pending.afterwards(step);
    }
  }

  /** Runs a step once MPI is done with the operation, however that has ended. */
  public void onRelease(Runnable step) {
    resources().onRelease(step);
  }

  /** Keeps something that MPI uses reachable until the operation has ended. */
  public void keep(Object used) {
    resources().keep(used);
  }

  /** Tells a request that it receives a message of unknown length through a staging buffer. */
  public void expectMessage(Span staging, Span span, int from, int tag) {
    Objects.requireNonNull(pending).expectMessage(this, staging, span, from, tag);
  }

  /** Tells a request that it reads a file, which may end early. */
  public void expectFileData(Span staging, Span span) {
    Objects.requireNonNull(pending).expectFileData(staging, span);
  }

  /** Tells a request that it has failed if it writes less. */
  public void expectWritten(long bytes) {
    Objects.requireNonNull(pending).bytesToWrite = bytes;
  }

  /** Runs a step now, and again whenever a persistent request starts. */
  public void beforehand(Runnable step) {
    resources().beforehand(step);
  }

  /** Ends a receive whose source and tag the binding has left at {@link #out}. */
  public Status received(long outcome, Span staging, Span span) {
    return received(outcome, staging, span, (int) word(0), (int) word(1));
  }

  /** Ends a receive through a staging buffer. The outcome is bytes, or minus an error. */
  public Status received(long outcome, Span staging, Span span, int source, int tag) {
    long count = outcome == span.dataBytes() ? span.size() : partialCount(outcome, span, source);
    if (staging != span) {
      staging.copyTo(span, 0, count);
    }
    return status(source, tag, count);
  }

  /** A status, which may be an earlier one that is equal. */
  public Status status(int source, int tag, long count) {
    return statuses.of(source, tag, count);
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

  /** As {@link #check(int)}, and names the file, which MPI's text may not. */
  public void check(int code, String file) {
    if (code != 0) {
      throw session.failure(code, file + ": ");
    }
  }

  /** Throws if an outcome is minus an error. */
  public void checkOutcome(long outcome) {
    session.check((int) Math.max(-outcome, 0));
  }

  /** The exception for a wrong argument. */
  public IllegalArgumentException refusal(String reason) {
    return session.refusal(reason);
  }

  @Override
  public void close() {
    if (pending != null) {
      pending.changePins(-1, session);
      pending.release();
      pending.releaseCommunicator();
      pending = null;
    }
    threadStaging.release();
    if (own.hasExtras()) {
      own.release();
    }
    if (using != null) {
      using.release();
      using = null;
    }
    session.leave();
  }

  /** Throws if a span is closed. Its arena, if it has one, cannot close during this call. */
  void requireOpen(Span span) {
    if (span.isClosed()) {
      throw session.misuse("the buffer " + span + " is closed");
    }
    if (span.isInArena()) {
      holdArena(span);
    }
  }

  void setWord(int index, long value) {
    longs.put(index, value);
  }

  /** Grows the scratch memory at {@link #out} to {@code count} words. Its address may change. */
  void reserveWords(int count) {
    if ((long) count * Long.BYTES > scratch.size()) {
      scratch = Span.allocate(Primitive.BYTE, 2L * count * Long.BYTES);
      words = (ByteBuffer) scratch.chunkAt(0);
      longs = words.asLongBuffer();
      out = scratch.address();
    }
  }

  private void holdArena(Span span) {
    try {
      own.hold(span);
    } catch (IllegalStateException refused) {
      throw new IllegalStateException(
          session.explain(
              "the Arena of the buffer " + span + " is closed, or is confined to another thread"),
          refused.getCause());
    }
  }

  private Span stagingFor(Span span) {
    Span kept = pending == null ? threadStaging.take(span) : null;
    return kept != null ? kept : resources().stagingFor(span);
  }

  private OperationResources resources() {
    return pending == null ? own : pending;
  }

  /** Whether MPI gets a device's address. If so, the span is readied for that. */
  private boolean usesDeviceAddress(Span span, MemoryAccess access) {
    DeviceBlock device = span.device();
    if (device == null || access == MemoryAccess.HOST || !DirectDevice.has(device)) {
      return false;
    }
    if (pending == null) {
      own.hold(span);
    }
    // MPI knows no stream.
    resources().beforehand(device::awaitDefaultStream);
    return true;
  }

  /** A copy off the heap, made anew for each start of a persistent request. */
  public Span copyOf(Span span) {
    Span staging = stagingFor(span);
    prefill(staging, span, 0, span.size());
    return staging;
  }

  /** Throws if a span is read-only. */
  public void checkWritable(Span span) {
    if (span.isReadOnly()) {
      throw refusal("the buffer " + span + " is read-only");
    }
  }

  private long partialCount(long outcome, Span span, int source) {
    checkOutcome(outcome);
    if (outcome % span.type().dataBytes() != 0) {
      throw refusal(
          "the message of %d bytes from rank %d is not made of %s values"
              .formatted(outcome, source, span.type()));
    }
    return outcome / span.type().dataBytes();
  }
}
