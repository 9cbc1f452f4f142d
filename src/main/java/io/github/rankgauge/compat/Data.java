package io.github.rankgauge.compat;

import io.github.rankgauge.mpi.ErrorClass;
import io.github.rankgauge.mpi.MpiException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * What a call names on one side: so many repeats of a shape, in some memory.
 *
 * @param offset in bytes
 * @param table for a v-form, in place of the count
 */
public record Data(
    @Nullable Object memory, long offset, int count, Shape shape, @Nullable Table table) {
  /**
   * Each peer's count and displacement.
   *
   * @param unit the bytes of a displacement of 1
   */
  @SuppressWarnings("ArrayRecordComponent")
  public record Table(int[] counts, int[] displacements, long unit) {
    void check(int peers) {
      if (counts.length < peers || displacements.length < peers) {
        throw new UnsafeCallException(peers + " ranks need as many counts and displacements");
      }
      Arrays.stream(counts, 0, peers).forEach(Shape::requireCount);
    }
  }

  /** With no table. */
  public Data(@Nullable Object memory, long offset, int count, Shape shape) {
    this(memory, offset, count, shape, null);
  }

  /** Refuses a negative count. */
  public Data {
    Shape.requireCount(count);
  }

  /** The bytes of its message. */
  public long bytes() {
    return count * shape.size();
  }

  /** One rank's block, where this has one for each. */
  public Data block(int rank) {
    if (table != null) {
      table.check(rank + 1);
    }
    return table == null
        ? new Data(memory, offset + (long) rank * count * shape.extent(), count, shape)
        : new Data(
            memory, offset + table.displacements[rank] * table.unit, table.counts[rank], shape);
  }

  /** The same start and shape, with another count. */
  public Data withCount(long other) {
    if (other > Integer.MAX_VALUE) {
      throw new MpiException("The count " + other + " is too large", ErrorClass.COUNT);
    }
    return new Data(memory, offset, (int) other, shape);
  }

  /** With no more repeats than its memory holds, if they have no gaps. */
  Data fitting() {
    if (bytes() == 0 || !shape.isDense()) {
      return this;
    }
    long room = (Elements.of(memory).bytes() - offset) / shape.size();
    return room >= 0 && room < count ? withCount(room) : this;
  }

  /** Writes its bytes from a position on. */
  public void pack(ByteBuffer packed, int position) {
    copy(true, packed, position, bytes());
  }

  /** Takes so many of its first bytes from a position on. */
  public void unpack(ByteBuffer packed, int position, long bytes) {
    copy(false, packed, position, bytes);
  }

  private void copy(boolean packs, ByteBuffer packed, int position, long bytes) {
    if (position < 0 || bytes > packed.capacity() - position) {
      throw new MpiException(
          "%d bytes from %d on are not among the %d packed ones"
              .formatted(bytes, position, packed.capacity()),
          ErrorClass.TRUNCATE);
    } else if (bytes > 0) {
      Elements all = Elements.of(memory);
      all.check(offset, count, shape);
      all.copy(packs, offset, shape, packed, position, bytes);
    }
  }
}
