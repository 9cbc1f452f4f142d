package io.github.rankgauge.compat;

import io.github.rankgauge.memory.Datatype;
import io.github.rankgauge.memory.internal.Primitive;
import io.github.rankgauge.mpi.ErrorClass;
import io.github.rankgauge.mpi.MpiException;
import java.util.Arrays;
import java.util.function.IntFunction;
import java.util.function.IntToLongFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * One of MPI's datatypes as a list of runs of bytes. Unlike a {@link Datatype}, it may have
 * negative offsets and a lower bound.
 */
public final class Shape {
  private static final int MOST_RUNS = 1 << 26;

  /** In the order in which a message carries them. */
  private long[] offsets = new long[1];

  private long[] lengths = new long[1];
  private Primitive[] kinds = new Primitive[1];
  private int runs;

  private long size;
  private long lower;
  private long upper;
  private boolean isLowerSet;
  private boolean isUpperSet;
  private long first;
  private long end;
  private int alignment = 1;
  private boolean isUniform = true;
  private boolean hasBounds;
  private @Nullable Datatype pattern;

  private Shape() {}

  /** One element. A boolean is a byte. */
  public static Shape of(Primitive kind) {
    Shape one = new Shape();
    one.addRun(0, kind.bytes(), kind == Primitive.BOOLEAN ? Primitive.BYTE : kind);
    one.upper = kind.bytes();
    return one;
  }

  /** MPI-1's markers of the lower or the upper bound. */
  public static Shape marker(boolean ofLower) {
    Shape marker = new Shape();
    marker.isLowerSet = ofLower;
    marker.isUpperSet = !ofLower;
    return marker;
  }

  /** So many blocks, each of a length, at an offset in bytes, and of a shape. */
  public static Shape ofBlocks(
      int count,
      IntUnaryOperator lengthOf,
      IntToLongFunction offsetOf,
      IntFunction<Shape> shapeOf) {
    Shape all = new Shape();
    requireCount(count);
    try {
      for (int i = 0; i < count; i++) {
        all.addBlock(
            requireCount(lengthOf.applyAsInt(i)), offsetOf.applyAsLong(i), shapeOf.apply(i));
      }
    } catch (ArithmeticException overflow) {
      throw new MpiException("The datatype is too large", ErrorClass.ARG);
    }
    if (!all.isUpperSet) {
      all.upper += Math.floorMod(-all.extent(), all.alignment);
    }
    return all;
  }

  /** So many in a row. */
  public Shape times(int count) {
    return ofBlocks(1, any -> count, any -> 0, any -> this);
  }

  /** The same runs with other bounds. */
  public Shape resized(long lowerBound, long extent) {
    Shape copy = times(1);
    copy.lower = lowerBound;
    copy.upper = lowerBound + extent;
    copy.isLowerSet = true;
    copy.isUpperSet = true;
    return copy;
  }

  /** A shape of bytes, with a primitive in place of each. */
  public Shape scaledTo(Primitive kind) {
    Shape one = of(kind);
    int unit = kind.bytes();
    return ofBlocks(
            runs, run -> Math.toIntExact(lengths[run]), run -> offsets[run] * unit, run -> one)
        .resized(lower * unit, extent() * unit);
  }

  /** The offset of each byte of so many repeats, in a message's order. */
  public LongStream offsets(int count) {
    return LongStream.range(0, count)
        .flatMap(
            repeat ->
                IntStream.range(0, runs)
                    .boxed()
                    .flatMapToLong(
                        run ->
                            LongStream.range(offsets[run], offsets[run] + lengths[run])
                                .map(at -> at + repeat * extent())));
  }

  /** The bytes that a message carries. */
  public long size() {
    return size;
  }

  /** The lower bound. */
  public long lower() {
    return lower;
  }

  /** The distance from one repeat to the next. */
  public long extent() {
    return upper - lower;
  }

  /** The offset of its first byte. */
  public long first() {
    return first;
  }

  /** The offset after its last byte. */
  public long end() {
    return end;
  }

  /** What all of it is made of, or else bytes. */
  public Primitive element() {
    return isUniform && runs > 0 ? kinds[0] : Primitive.BYTE;
  }

  /** Whether repeats of it are one stretch of memory. */
  public boolean isDense() {
    return runs == 1 && first == 0 && size == extent();
  }

  /** The primitives in a message of so many bytes, or -1 if it ends within one. */
  public long elementsIn(long bytes) {
    long each = 0;
    long partial = 0;
    long left = size == 0 ? 0 : bytes % size;
    for (int run = 0; run < runs; run++) {
      long taken = Math.min(left, lengths[run]);
      if (taken % kinds[run].bytes() != 0) {
        return -1;
      }
      each += lengths[run] / kinds[run].bytes();
      partial += taken / kinds[run].bytes();
      left -= taken;
    }
    return size == 0 ? 0 : bytes / size * each + partial;
  }

  /** The bytes of its first so many primitives, over any number of repeats. */
  public long bytesOfElements(long elements) {
    long each = Math.max(1, elementsIn(size));
    long bytes = elements / each * size;
    long left = elements % each;
    for (int run = 0; run < runs; run++) {
      long taken = Math.min(left, lengths[run] / kinds[run].bytes());
      bytes += taken * kinds[run].bytes();
      left -= taken;
    }
    return bytes;
  }

  /** For a window: the same runs counted from {@link #first}, with the same extent. */
  public synchronized Datatype pattern() {
    if (pattern == null) {
      pattern = patternOf(isAlignedTo(element().bytes()) ? element() : Primitive.BYTE);
    }
    return pattern;
  }

  /** The same of bytes, for a file's view. */
  public Datatype bytePattern() {
    return patternOf(Primitive.BYTE);
  }

  boolean isAlignedTo(int unit) {
    long bits = extent();
    for (int run = 0; run < runs; run++) {
      bits |= offsets[run] | lengths[run];
    }
    return bits % unit == 0;
  }

  int runs() {
    return runs;
  }

  long offsetOf(int run) {
    return offsets[run];
  }

  long lengthOf(int run) {
    return lengths[run];
  }

  Primitive kindOf(int run) {
    return kinds[run];
  }

  static int requireCount(int count) {
    if (count < 0) {
      throw new MpiException("The count " + count + " is negative", ErrorClass.COUNT);
    }
    return count;
  }

  private Datatype patternOf(Primitive kind) {
    Datatype one = datatypeOf(kind);
    if (runs == 0 || (isDense() && (size == kind.bytes() || kind == Primitive.BYTE))) {
      return runs == 0 ? one.contiguous(0) : one;
    }
    int[] counts = new int[runs];
    long[] starts = new long[runs];
    for (int run = 0; run < runs; run++) {
      counts[run] = Math.toIntExact(lengths[run] / kind.bytes());
      starts[run] = offsets[run] - first;
    }
    Datatype[] types = new Datatype[runs];
    Arrays.fill(types, one);
    return Datatype.struct(counts, starts, types).resized(extent() / kind.bytes());
  }

  private static Datatype datatypeOf(Primitive kind) {
    return switch (kind) {
      case BYTE, BOOLEAN -> Datatype.BYTE;
      case SHORT -> Datatype.SHORT;
      case CHAR -> Datatype.CHAR;
      case INT -> Datatype.INT;
      case LONG -> Datatype.LONG;
      case FLOAT -> Datatype.FLOAT;
      case DOUBLE -> Datatype.DOUBLE;
    };
  }

  private void addBlock(int length, long offset, Shape inner) {
    if (length == 0 || (inner.size == 0 && !inner.isLowerSet && !inner.isUpperSet)) {
      return;
    }
    long last = Math.multiplyExact(length - 1, inner.extent());
    long from = Math.addExact(offset, Math.min(last, 0)) + inner.lower;
    long to = Math.addExact(offset, Math.max(last, 0)) + inner.upper;
    // A bound that was set outweighs any that merely follows from the data.
    lower =
        !hasBounds || (inner.isLowerSet && !isLowerSet)
            ? from
            : inner.isLowerSet == isLowerSet ? Math.min(lower, from) : lower;
    upper =
        !hasBounds || (inner.isUpperSet && !isUpperSet)
            ? to
            : inner.isUpperSet == isUpperSet ? Math.max(upper, to) : upper;
    hasBounds = true;
    isLowerSet |= inner.isLowerSet;
    isUpperSet |= inner.isUpperSet;
    if (inner.isDense()) {
      addRun(offset, Math.multiplyExact(length, inner.size), inner.kinds[0]);
      return;
    }
    for (long repeat = 0; repeat < length && inner.runs > 0; repeat++) {
      for (int run = 0; run < inner.runs; run++) {
        addRun(
            offset + repeat * inner.extent() + inner.offsets[run],
            inner.lengths[run],
            inner.kinds[run]);
      }
    }
  }

  private void addRun(long offset, long length, Primitive kind) {
    first = runs == 0 ? offset : Math.min(first, offset);
    end = runs == 0 ? offset + length : Math.max(end, offset + length);
    size = Math.addExact(size, length);
    alignment = Math.max(alignment, kind.bytes());
    if (runs > 0 && kinds[runs - 1] == kind && offsets[runs - 1] + lengths[runs - 1] == offset) {
      lengths[runs - 1] += length;
      return;
    } else if (runs == MOST_RUNS) {
      throw new MpiException(
          "A datatype may have " + MOST_RUNS + " separate pieces", ErrorClass.ARG);
    } else if (runs == offsets.length) {
      offsets = Arrays.copyOf(offsets, 2 * runs);
      lengths = Arrays.copyOf(lengths, 2 * runs);
      kinds = Arrays.copyOf(kinds, 2 * runs);
    }
    offsets[runs] = offset;
    lengths[runs] = length;
    kinds[runs++] = kind;
    isUniform &= kind == kinds[0];
  }
}
