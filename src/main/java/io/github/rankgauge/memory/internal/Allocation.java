package io.github.rankgauge.memory.internal;

import io.github.rankgauge.internal.Units;
import io.github.rankgauge.natives.Boot;
import io.github.rankgauge.natives.DirectBuffers;
import io.github.rankgauge.natives.NativeLibraries;
import java.lang.ref.Cleaner;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Native memory. It is freed when the last NIO buffer over it is unreachable, never earlier, so no
 * race can make the JVM touch unmapped memory.
 */
public final class Allocation {
  private static final int CACHE_LINE = 64;
  private static final int LARGEST_PAGE = 64 << 10;
  private static final int TWO_PAGES = 8192;
  private static final int CLOSED_FOOTPRINT_DIVISOR = 64;
  private static final long FIRST_COLLECTION = 256L << 20;
  private static final Cleaner CLEANER = Cleaner.create();

  /** The collector does not feel native memory, so it is called whenever this has doubled. */
  private static final AtomicLong TOTAL_FOOTPRINT = new AtomicLong();

  private static volatile long nextCollection = FIRST_COLLECTION;

  private final long base;
  private final int alignment;
  private final long bytes;
  private final boolean shared;
  private final AtomicLong footprint = new AtomicLong();
  private final AtomicInteger views = new AtomicInteger();

  private volatile @Nullable Runnable unlock;

  private Allocation(long base, int alignment, long bytes, boolean shared) {
    this.base = base;
    this.alignment = alignment;
    this.bytes = bytes;
    this.shared = shared;
    setFootprint(bytes);
  }

  static Allocation zeroed(long bytes) {
    return zeroed(bytes, CACHE_LINE);
  }

  /** It begins on a page of its own, since a driver refuses to lock a page twice. */
  static Allocation locked(long bytes, PageLock pages) {
    Allocation made = zeroed(bytes, LARGEST_PAGE);
    try {
      made.unlock = pages.lock(made.address(), Math.max(1, bytes));
      return made;
    } catch (RuntimeException refused) {
      made.free();
      throw refused;
    }
  }

  private static Allocation zeroed(long bytes, int alignment) {
    NativeLibraries.loadCore();
    if (bytes > Boot.physicalMemory()) {
      throw tooLarge(bytes);
    }
    collectIfDue();
    long address = Boot.allocateZeroed(bytes + alignment);
    if (address == 0) {
      collect();
      address = Boot.allocateZeroed(bytes + alignment);
    }
    if (address == 0) {
      throw tooLarge(bytes);
    }
    return new Allocation(address, alignment, bytes, false);
  }

  /** Takes over a mapping that {@code Boot.mapAgain} has made. */
  static Allocation ofMapping(long address, long bytes) {
    collectIfDue();
    return new Allocation(address, 1, bytes, true);
  }

  /** Runs a step once an object is unreachable, or when the result is cleaned. */
  public static Cleaner.Cleanable whenUnreachable(Object object, Runnable step) {
    return CLEANER.register(object, step);
  }

  long address() {
    return (base + alignment - 1) & -alignment;
  }

  boolean isLocked() {
    return unlock != null;
  }

  /** The caller must keep every window until it has made the last. */
  ByteBuffer view(long offset, int length) {
    ByteBuffer view = DirectBuffers.at(address() + offset, length);
    views.incrementAndGet();
    CLEANER.register(view, this::dropView);
    return view;
  }

  /** The caller must keep a window until this returns. */
  void releasePages() {
    unlockPages();
    if (shared) {
      Boot.detach(base, bytes);
    } else {
      Boot.releasePages(address(), bytes);
    }
    // The pages at its ends remain, and so do its addresses and their page tables.
    setFootprint(Math.min(bytes, TWO_PAGES + bytes / CLOSED_FOOTPRINT_DIVISOR));
  }

  private void dropView() {
    if (views.decrementAndGet() == 0) {
      free();
    }
  }

  private void unlockPages() {
    Runnable step = unlock;
    unlock = null;
    if (step != null) {
      step.run();
    }
  }

  private void free() {
    unlockPages();
    if (shared) {
      Boot.unmap(base, bytes);
    } else {
      Boot.freeMemory(base);
    }
    setFootprint(0);
  }

  private void setFootprint(long now) {
    TOTAL_FOOTPRINT.addAndGet(now - footprint.getAndSet(now));
  }

  private static void collectIfDue() {
    if (TOTAL_FOOTPRINT.get() > nextCollection) {
      collect();
    }
  }

  /** Frees what is unreachable. */
  public static void collect() {
    WeakReference<Object> witness = new WeakReference<>(new Object());
    System.gc();
    if (!witness.refersTo(null)) {
      Boot.forceCollection();
    }
    // The cleaner's thread gets a moment, and more while it is making progress.
    long before;
    do {
      before = TOTAL_FOOTPRINT.get();
      LockSupport.parkNanos(5_000_000);
    } while (TOTAL_FOOTPRINT.get() < before);
    nextCollection = Math.max(FIRST_COLLECTION, 2 * TOTAL_FOOTPRINT.get());
  }

  private static OutOfMemoryError tooLarge(long bytes) {
    return new OutOfMemoryError(
        "Cannot allocate %s off the heap; this process may use %s"
            .formatted(Units.bytes((double) bytes), Units.bytes((double) Boot.physicalMemory())));
  }
}
