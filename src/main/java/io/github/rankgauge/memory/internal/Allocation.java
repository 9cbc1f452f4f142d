package io.github.rankgauge.memory.internal;

import io.github.rankgauge.internal.Units;
import io.github.rankgauge.natives.Boot;
import io.github.rankgauge.natives.DirectBuffers;
import io.github.rankgauge.natives.NativeLibraries;
import java.lang.ref.Cleaner;
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/**
 * Native memory. It is freed when the last NIO buffer over it is unreachable, never earlier, so no
 * race can make the JVM touch unmapped memory.
 */
final class Allocation {
  private static final int CACHE_LINE = 64;
  private static final int TWO_PAGES = 8192;
  private static final int BYTES_PER_WEIGHT_WHEN_CLOSED = 64;
  private static final long FIRST_COLLECTION = 256L << 20;
  private static final Cleaner CLEANER = Cleaner.create();

  /** The collector does not feel native memory, so it is called whenever this has doubled. */
  private static final AtomicLong ALL_WEIGHT = new AtomicLong();

  private static volatile long nextCollection = FIRST_COLLECTION;

  private final long base;
  private final long bytes;
  private final boolean shared;
  private final AtomicLong weight = new AtomicLong();
  private final AtomicInteger windows = new AtomicInteger();

  private Allocation(long base, long bytes, boolean shared) {
    this.base = base;
    this.bytes = bytes;
    this.shared = shared;
    weigh(bytes);
  }

  static Allocation zeroed(long bytes) {
    NativeLibraries.loadCore();
    if (bytes > Boot.physicalMemory()) {
      throw tooLarge(bytes);
    }
    collectIfDue();
    long address = Boot.allocateZeroed(bytes + CACHE_LINE);
    if (address == 0) {
      collect();
      address = Boot.allocateZeroed(bytes + CACHE_LINE);
    }
    if (address == 0) {
      throw tooLarge(bytes);
    }
    return new Allocation(address, bytes, false);
  }

  /** Takes over a mapping that {@code Boot.mapAgain} has made. */
  static Allocation ofMapping(long address, long bytes) {
    collectIfDue();
    return new Allocation(address, bytes, true);
  }

  long address() {
    return shared ? base : (base + CACHE_LINE - 1) & -CACHE_LINE;
  }

  /** The caller must keep every window until it has made the last. */
  ByteBuffer window(long offset, int length) {
    ByteBuffer window = DirectBuffers.at(address() + offset, length);
    windows.incrementAndGet();
    CLEANER.register(window, this::dropWindow);
    return window;
  }

  /** The caller must keep a window until this returns. */
  void releasePages() {
    if (shared) {
      Boot.detach(base, bytes);
    } else {
      Boot.releasePages(address(), bytes);
    }
    // The pages at its ends remain, and so do its addresses and their page tables.
    weigh(Math.min(bytes, TWO_PAGES + bytes / BYTES_PER_WEIGHT_WHEN_CLOSED));
  }

  private void dropWindow() {
    if (windows.decrementAndGet() > 0) {
      return;
    }
    if (shared) {
      Boot.unmap(base, bytes);
    } else {
      Boot.freeMemory(base);
    }
    weigh(0);
  }

  private void weigh(long now) {
    ALL_WEIGHT.addAndGet(now - weight.getAndSet(now));
  }

  private static void collectIfDue() {
    if (ALL_WEIGHT.get() > nextCollection) {
      collect();
    }
  }

  private static void collect() {
    System.gc();
    // The cleaner's thread gets a moment, and more while it is making progress.
    long before;
    do {
      before = ALL_WEIGHT.get();
      LockSupport.parkNanos(5_000_000);
    } while (ALL_WEIGHT.get() < before);
    nextCollection = Math.max(FIRST_COLLECTION, 2 * ALL_WEIGHT.get());
  }

  private static OutOfMemoryError tooLarge(long bytes) {
    return new OutOfMemoryError(
        "Cannot allocate %s off the heap; this machine has %s"
            .formatted(Units.bytes((double) bytes), Units.bytes((double) Boot.physicalMemory())));
  }
}
