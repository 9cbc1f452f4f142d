package io.github.rankgauge.memory.internal;

import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The process's spare off-heap memory, through which heap arrays and device buffers are copied.
 * Pinning an array for as long as a call may block would stop the collector. A block serves any
 * thread, any type and a range of sizes, and is given back to the system once it lies idle.
 */
public final class StagingPool {
  private static final long MIB = 1 << 20;
  private static final long SMALLEST = 64;
  private static final int MOST_OVERSIZE = 4;
  private static final long KEPT_WHEN_IDLE = 16 * MIB;
  private static final long KEPT_WHEN_BUSY = 256 * MIB;
  private static final int SWEEP_SECONDS = 2;

  // Sizes are rounded up to powers of two, and beyond a step to its multiples. That costs plain
  // memory nothing, since the pages at the end are never touched.
  private static final long PLAIN_STEP = 256 * MIB;
  private static final long PINNED_STEP = 8 * MIB;

  private static final StagingPool POOL = new StagingPool();

  // Spare blocks by their bytes, with the latest to come back first.
  private final NavigableMap<Long, Deque<Block>> plain = new TreeMap<>();
  private final NavigableMap<Long, Deque<Block>> pinned = new TreeMap<>();

  /** Pinned blocks are never given up, since unpinning waits for every stream of every device. */
  private long leftToPin = 256 * MIB;

  private long plainBytes;

  /** Counts the blocks that have come back, and so orders them. */
  private long returns;

  private boolean sweepIsDue;

  /** Memory on loan until it is closed, once. It holds whatever its last user left. */
  public static final class Block implements AutoCloseable {
    private final Span bytes;
    private final IdentityHashMap<Layout, Span> views = new IdentityHashMap<>(2);
    private Span latestView;
    private long returned;

    private Block(Span bytes) {
      this.bytes = bytes;
      latestView = bytes;
      views.put(Primitive.BYTE, bytes);
    }

    /** All of it, as these elements. */
    public Span as(Layout layout) {
      if (latestView.layout() != layout) {
        latestView = views.computeIfAbsent(layout, bytes::reinterpret);
      }
      return latestView;
    }

    @Override
    public void close() {
      POOL.giveBack(this);
    }
  }

  private StagingPool() {}

  /** At least so many bytes. For a device they are pinned, as long as pinned memory lasts. */
  public static Block take(long bytes, @Nullable DeviceBlock device) {
    if (device != null) {
      long size = roundUp(bytes, PINNED_STEP);
      Block spare = POOL.poll(true, size);
      if (spare != null) {
        return spare;
      } else if (POOL.mayPin(size)) {
        return new Block(device.allocateStaging(Primitive.BYTE, size));
      }
    }
    long size = roundUp(bytes, PLAIN_STEP);
    Block spare = POOL.poll(false, size);
    return spare != null ? spare : new Block(Span.allocate(Primitive.BYTE, size));
  }

  private static long roundUp(long bytes, long step) {
    return bytes <= step
        ? Long.highestOneBit(2 * Math.max(bytes, SMALLEST) - 1)
        : (bytes + step - 1) / step * step;
  }

  private synchronized @Nullable Block poll(boolean isPinned, long size) {
    NavigableMap<Long, Deque<Block>> bySize = isPinned ? pinned : plain;
    for (var sizeClass = bySize.ceilingEntry(size);
        sizeClass != null && sizeClass.getKey() / MOST_OVERSIZE <= size;
        sizeClass = bySize.higherEntry(sizeClass.getKey())) {
      if (!sizeClass.getValue().isEmpty()) {
        plainBytes -= isPinned ? 0 : sizeClass.getKey();
        return sizeClass.getValue().pop();
      }
    }
    return null;
  }

  private synchronized boolean mayPin(long size) {
    boolean fits = size <= leftToPin;
    leftToPin -= fits ? size : 0;
    return fits;
  }

  private synchronized void giveBack(Block block) {
    long size = block.bytes.size();
    boolean isPinned = block.bytes.isGpuAccessible();
    block.returned = ++returns;
    (isPinned ? pinned : plain).computeIfAbsent(size, first -> new ArrayDeque<>()).push(block);
    plainBytes += isPinned ? 0 : size;
    if (plainBytes > KEPT_WHEN_BUSY) {
      // A call has up to two buffers. However large they are, the next call may need them again.
      trim(Math.max(KEPT_WHEN_BUSY, largestSpare() / 2 * 5), returns);
    }
    scheduleSweep();
  }

  private void scheduleSweep() {
    if (!sweepIsDue && plainBytes > KEPT_WHEN_IDLE) {
      sweepIsDue = true;
      long soFar = returns;
      CompletableFuture.delayedExecutor(SWEEP_SECONDS, TimeUnit.SECONDS, Runnable::run)
          .execute(() -> sweep(soFar));
    }
  }

  private synchronized void sweep(long lastIdle) {
    sweepIsDue = false;
    trim(KEPT_WHEN_IDLE, lastIdle);
    scheduleSweep();
  }

  /** Frees the oldest blocks down to a limit, but none that came back after the given one. */
  private void trim(long limit, long lastToFree) {
    while (plainBytes > limit) {
      Block oldest =
          plain.values().stream()
              .map(Deque::peekLast)
              .filter(Objects::nonNull)
              .min(Comparator.comparingLong(block -> block.returned))
              .orElseThrow();
      if (oldest.returned > lastToFree) {
        return;
      }
      Objects.requireNonNull(plain.get(oldest.bytes.size())).removeLast();
      plainBytes -= oldest.bytes.size();
      oldest.bytes.close();
    }
  }

  private long largestSpare() {
    return plain.descendingMap().entrySet().stream()
        .filter(sizeClass -> !sizeClass.getValue().isEmpty())
        .mapToLong(Map.Entry::getKey)
        .findFirst()
        .orElse(0);
  }
}
