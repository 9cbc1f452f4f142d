package mpi;

import io.github.rankgauge.compat.Data;
import io.github.rankgauge.compat.Elements;
import java.lang.ref.WeakReference;
import java.nio.Buffer;
import java.util.ArrayDeque;
import java.util.Deque;

/** Finds the memory around a slice, which a datatype with negative offsets reaches into. */
final class Slices {
  private static final int REMEMBERED = 256;
  private static final Deque<Origin> LATEST = new ArrayDeque<>();

  /** Whether there is such a datatype. */
  private static volatile boolean areNoted;

  private record Origin(WeakReference<Buffer> slice, WeakReference<Buffer> whole, int offset) {}

  private Slices() {}

  static void beginNoting() {
    areNoted = true;
  }

  static <B extends Buffer> B note(B slice, B whole, int offset) {
    if (areNoted) {
      synchronized (LATEST) {
        LATEST.push(new Origin(new WeakReference<>(slice), new WeakReference<>(whole), offset));
        if (LATEST.size() > REMEMBERED) {
          LATEST.removeLast();
        }
      }
    }
    return slice;
  }

  /** The data, in as much memory as is known to surround it. */
  static Data widened(Data data) {
    if (!areNoted || !(data.memory() instanceof Buffer nio)) {
      return data;
    } else if (nio.hasArray()) {
      return within(nio.array(), nio.arrayOffset(), data);
    }
    synchronized (LATEST) {
      for (Origin origin : LATEST) {
        Buffer whole = origin.whole().get();
        if (origin.slice().refersTo(nio) && whole != null) {
          return widened(within(whole, origin.offset(), data));
        }
      }
    }
    return data;
  }

  private static Data within(Object whole, int offset, Data data) {
    return new Data(
        whole,
        data.offset() + (long) offset * Elements.of(whole).kind().bytes(),
        data.count(),
        data.shape(),
        data.table());
  }
}
