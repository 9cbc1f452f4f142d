package io.github.rankgauge.mpi;

import io.github.rankgauge.memory.Buffer;
import io.github.rankgauge.memory.internal.Layout;
import io.github.rankgauge.memory.internal.Primitive;
import io.github.rankgauge.memory.internal.Span;
import io.github.rankgauge.memory.internal.Type;
import io.github.rankgauge.mpi.internal.Call;
import io.github.rankgauge.mpi.internal.MemoryAccess;
import io.github.rankgauge.mpi.internal.PendingOperation;
import io.github.rankgauge.natives.Binding;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Carries out the accesses to a window. */
record WindowAccess(SharedHandle handle, Epochs epochs) {
  /**
   * A place in another rank's buffer.
   *
   * @param size the buffer's elements
   * @param displacement the index, as MPI counts it in this window
   */
  record Target(
      int rank, Layout layout, long size, long index, long displacement, @Nullable Type pattern) {
    /** A window of bytes takes any elements. */
    Layout elementFor(Span data) {
      return layout == Primitive.BYTE ? data.type().element() : layout;
    }

    Type typeFor(Layout element) {
      return pattern == null ? element : pattern;
    }

    /** How many of {@link #typeFor} have so many bytes. They must lie in the buffer. */
    long countFor(Call call, Layout element, long bytes) {
      Type type = typeFor(element);
      if (type.element() != element
          || (bytes > 0 && (type.dataBytes() == 0 || bytes % type.dataBytes() != 0))) {
        throw call.refusal(
            "the buffer is not a whole number of " + type + ", or the window does not hold those");
      }
      long count = bytes == 0 ? 0 : bytes / type.dataBytes();
      long room = index < 0 || index > size ? -1 : (size - index) * layout.bytes();
      if (room < 0
          || (count > 0
              && (type.reach() > room
                  || count - 1 > (room - type.reach()) / Math.max(1, type.extent())))) {
        throw call.refusal(
            "%d %s from %d on are not among rank %d's %d"
                .formatted(count, pattern == null ? "elements" : "of " + type, index, rank, size));
      }
      return count;
    }
  }

  static Span exposable(Call call, Buffer buffer) {
    Span memory = call.spanOf(buffer);
    if (memory.needsStaging() || memory.isSelection() || memory.isReadOnly()) {
      throw call.refusal(
          "a window needs a whole, writable buffer off the heap, in the host's memory");
    }
    return memory;
  }

  /** An access that ends with its epoch. */
  void run(int how, Buffer data, @Nullable Buffer old, Target target, Op op) {
    handle.run(call -> epochs.add(target.rank(), begin(call, false, how, data, old, target, op)));
  }

  Request start(int how, Buffer data, @Nullable Buffer old, Target target, Op op) {
    return handle.use(call -> handle.track(begin(call, true, how, data, old, target, op)));
  }

  /** With no operator, it compares and swaps. */
  long atomically(Target target, long value, long expected, @Nullable Op op) {
    return handle.use(
        call -> {
          boolean wide = target.layout() == Primitive.LONG;
          if (!wide
              && (target.layout() != Primitive.INT
                  || (int) value != value
                  || (int) expected != expected)) {
            throw call.refusal(
                "the values are not of the window's type, or that is not int or long");
          }
          target.countFor(call, target.layout(), target.layout().bytes());
          epochs.checkAccess(target.rank(), true);
          long type = call.typeOf(target.layout());
          long operator = op == null ? 0 : op.handleForWindow(target.layout(), call);
          // An int lies at the start of its word, since all supported processors are little-endian.
          call.words().putLong(Long.BYTES, value).putLong(2 * Long.BYTES, expected);
          call.check(
              Binding.fetchAndUpdate(
                  call.out(), type, target.rank(), target.displacement(), operator, handle.value));
          call.check(Binding.synchronize(Binding.FLUSH, target.rank(), handle.value));
          return wide ? call.word(0) : (int) call.word(0);
        });
  }

  /** It ends with its epoch. */
  void compareAndSwap(Buffer expected, Buffer value, Buffer old, Target target) {
    handle.run(
        call -> {
          call.beginRequest(PendingOperation.Kind.ACCESS);
          List<Span> spans = List.of(call.spanOf(old), call.spanOf(value), call.spanOf(expected));
          Layout element = target.elementFor(spans.get(0));
          if (!(element instanceof Primitive primitive)
              || primitive == Primitive.FLOAT
              || primitive == Primitive.DOUBLE
              || spans.stream().anyMatch(span -> span.type() != element || span.size() != 1)) {
            throw call.refusal("the buffers must each have one integer of the window's type");
          }
          call.checkWritable(spans.get(0));
          target.countFor(call, element, element.bytes());
          epochs.checkAccess(target.rank(), false);
          int word = Long.BYTES / element.bytes();
          Span operands = call.scratchBuffer(element, 3L * word);
          spans.get(1).copyTo(operands.slice(word, 1), 0, 1);
          spans.get(2).copyTo(operands.slice(2L * word, 1), 0, 1);
          call.check(
              Binding.fetchAndUpdate(
                  operands.address(),
                  call.typeOf(element),
                  target.rank(),
                  target.displacement(),
                  0,
                  handle.value));
          call.deliver(operands, spans.get(0), 0, 1);
          epochs.add(target.rank(), call.endRequest());
        });
  }

  private PendingOperation begin(
      Call call,
      boolean withRequest,
      int how,
      Buffer data,
      @Nullable Buffer old,
      Target target,
      Op op) {
    call.beginRequest(withRequest ? PendingOperation.Kind.ONCE : PendingOperation.Kind.ACCESS);
    Span span = call.spanOf(data);
    Span filled = how == Binding.GET_ACCUMULATE ? call.spanOf(old) : span;
    Layout element = target.elementFor(span);
    if (span.type().element() != element || filled.type() != span.type()) {
      throw call.refusal(
          "the buffers %s and %s differ in type"
              .formatted(span, filled.type() != span.type() ? filled : "of " + target.layout()));
    } else if (filled.size() != span.size()) {
      throw call.refusal("the buffers " + span + " and " + filled + " differ in size");
    } else if (Objects.requireNonNull(op, "The operator is null") == Op.NO_OP
        && how != Binding.GET_ACCUMULATE) {
      throw call.refusal("NO_OP is only for calls that return the old elements");
    }
    long count = target.countFor(call, element, span.dataBytes());
    epochs.checkAccess(target.rank(), withRequest);
    long operator = how >= Binding.ACCUMULATE ? op.handleForWindow(element, call) : 0;
    boolean reads = how == Binding.GET || how == Binding.GET_ACCUMULATE;
    Span result = reads ? call.writable(filled, MemoryAccess.HOST) : filled;
    Span used =
        how == Binding.GET
            ? result
            : reads
                ? call.readableBeside(span, filled, MemoryAccess.HOST)
                : call.readable(span, MemoryAccess.HOST);
    long targetType = call.typeOf(target.typeFor(element));
    call.check(
        Binding.access(
            how,
            used.address(),
            span.size(),
            call.typeOf(span),
            result.address(),
            target.rank(),
            target.displacement(),
            count,
            targetType,
            operator,
            handle.value,
            withRequest ? call.out() : 0));
    if (target.pattern() != null) {
      call.keep(target.typeFor(element));
    }
    call.deliver(result, filled, 0, filled.size());
    return call.endRequest();
  }
}
