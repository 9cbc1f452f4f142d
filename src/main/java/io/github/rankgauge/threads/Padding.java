package io.github.rankgauge.threads;

/**
 * Keeps a subclass's fields off the cache lines of the object before it. The JVM would put one of
 * them into the gap after the header, so an int fills that.
 */
@SuppressWarnings("UnusedVariable")
abstract class Padding {
  private int gap;
  private long p0, p1, p2, p3, p4, p5, p6, p7, p8, p9, pa, pb, pc, pd, pe, pf;
}
