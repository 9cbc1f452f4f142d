package io.github.rankgauge.mpi;

import io.github.rankgauge.memory.internal.Layout;
import io.github.rankgauge.memory.internal.Primitive;
import io.github.rankgauge.memory.internal.Span;
import io.github.rankgauge.memory.internal.Struct;
import io.github.rankgauge.memory.internal.Type;
import io.github.rankgauge.mpi.internal.Call;

/**
 * The part of a file that a rank sees: a pattern, repeated from a byte on. MPI is told that its
 * elements are bytes, because the libraries disagree on records with padding.
 */
record FileView(long start, Type pattern) {
  static final FileView WHOLE = new FileView(0, Primitive.BYTE);

  /** Throws if MPI forbids it. The libraries do not check, and would write to wrong places. */
  void check(Call call) {
    long[] end = {0};
    pattern.forEachRun(
        0,
        1,
        (offset, bytes) ->
            end[0] = bytes == 0 ? end[0] : offset < end[0] ? Long.MAX_VALUE : offset + bytes);
    if (start < 0) {
      throw call.refusal("a view cannot start at byte " + start);
    } else if (end[0] > pattern.extent()) {
      throw call.refusal(
          "the elements of " + pattern + " must follow each other, and end within its extent");
    }
  }

  /** Open MPI divides by the size of an empty pattern. */
  Type patternForMpi() {
    return pattern.dataBytes() == 0 ? Primitive.BYTE : pattern;
  }

  boolean hasGaps() {
    return pattern.dataBytes() != pattern.extent();
  }

  /** The bytes of so many elements. */
  long bytesOf(Call call, long position) {
    long unit = pattern.element().dataBytes();
    // Half, so that the end of an access is a long too.
    if (position < 0 || position > Long.MAX_VALUE / 2 / unit) {
      throw call.refusal("there is no position " + position);
    }
    return position * unit;
  }

  long elementsOf(long bytes) {
    return bytes / pattern.element().dataBytes();
  }

  void checkHolds(Call call, Span data) {
    if (pattern.element() != Primitive.BYTE && pattern.element() != data.type().element()) {
      throw call.refusal("the buffer " + data + " and the view of " + pattern + " differ in type");
    } else if (pattern.dataBytes() == 0 && data.dataBytes() > 0) {
      throw call.refusal("the view has no elements");
    }
  }

  /** The bytes that it has of a file of this size. */
  long bytesWithin(long size) {
    // The padding after the last record is never written.
    long fileSize = size + endPaddingOf(pattern.element());
    if (fileSize <= start || pattern.dataBytes() == 0) {
      return 0;
    }
    long rest = (fileSize - start) % pattern.extent();
    long[] covered = {0};
    pattern.forEachRun(
        0, 1, (offset, bytes) -> covered[0] += Math.max(0, Math.min(bytes, rest - offset)));
    // A record's padding lies in the file too.
    long inLast = covered[0] / pattern.element().bytes() * pattern.element().dataBytes();
    return (fileSize - start) / pattern.extent() * pattern.dataBytes()
        + Math.min(inLast, pattern.dataBytes());
  }

  private static long endPaddingOf(Layout layout) {
    if (!(layout instanceof Struct struct) || struct.fields().isEmpty()) {
      return 0;
    }
    Struct.Field last = struct.fields().get(struct.fields().size() - 1);
    return struct.bytes()
        - last.offset()
        - (long) last.length() * last.layout().bytes()
        + endPaddingOf(last.layout());
  }
}
