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
 * Zeroed native memory. It is freed when the last NIO buffer over it is unreachable, never earlier,
 * so no race can make the JVM touch unmapped memory.
 */
final class Allocation {
  private static final int CACHE_LINE = 64;
  private static final long FIRST_COLLECTION = 256L << 20;
  private static final Cleaner CLEANER = Cleaner.create();
  private static final AtomicLong HELD = new AtomicLong();

  private static volatile long nextCollection = FIRST_COLLECTION;

  private final long base;
  private final long bytes;
  private final AtomicLong held;
  private final AtomicInteger windows = new AtomicInteger();

  Allocation(long bytes) {
    NativeLibraries.loadCore();
    if (bytes > Boot.physicalMemory()) {
      throw tooLarge(bytes);
    }
    // The collector does not feel native memory, so buffers that were dropped unclosed would pile
    // up.
    if (HELD.get() > nextCollection) {
      collect();
    }
    long address = Boot.allocateZeroed(bytes + CACHE_LINE);
    if (address == 0) {
      collect();
      address = Boot.allocateZeroed(bytes + CACHE_LINE);
    }
    if (address == 0) {
      throw tooLarge(bytes);
    }
    this.base = address;
    this.bytes = bytes;
    this.held = new AtomicLong(bytes);
    HELD.addAndGet(bytes);
  }

  long address() {
    return (base + CACHE_LINE - 1) & -CACHE_LINE;
  }

  /** The caller must keep every window until it has made the last. */
  ByteBuffer window(long offset, int length) {
    ByteBuffer window = DirectBuffers.at(address() + offset, Math.max(length, 1));
    windows.incrementAndGet();
    CLEANER.register(window, this::dropWindow);
    return window;
  }

  /** The caller must keep a window until this returns. */
  void releasePages() {
    Boot.releasePages(address(), bytes);
    HELD.addAndGet(-held.getAndSet(0));
  }

  private void dropWindow() {
    if (windows.decrementAndGet() == 0) {
      Boot.freeMemory(base);
      HELD.addAndGet(-held.getAndSet(0));
    }
  }

  private static void collect() {
    System.gc();
    // The cleaner's thread gets a moment, and more while it is making progress.
    long before;
    do {
      before = HELD.get();
      LockSupport.parkNanos(5_000_000);
    } while (HELD.get() < before);
    nextCollection = Math.max(FIRST_COLLECTION, 2 * HELD.get());
  }

  private static OutOfMemoryError tooLarge(long bytes) {
    return new OutOfMemoryError(
        "Cannot allocate %s off the heap; this machine has %s"
            .formatted(Units.bytes((double) bytes), Units.bytes((double) Boot.physicalMemory())));
  }
}
