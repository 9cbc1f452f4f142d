package io.github.rankgauge.memory.internal;

/** Keeps host memory in place for a GPU. */
@FunctionalInterface
public interface PageLock {
  /** Locks a range, and returns what unlocks it. */
  Runnable lock(long address, long bytes);
}
