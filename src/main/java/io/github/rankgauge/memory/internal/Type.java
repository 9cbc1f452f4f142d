package io.github.rankgauge.memory.internal;

/** What a message counts in: an element, or a pattern of elements. Distances are bytes. */
public sealed interface Type permits Layout, Derived {
  /** Takes a stretch of bytes that belong to a type. */
  @FunctionalInterface
  interface RunVisitor {
    /** One stretch. */
    void visit(long offset, long bytes);
  }

  /** The distance from one to the next. */
  long extent();

  /** The distance from its start to the end of its last element. */
  long reach();

  /** The bytes that are not padding or gaps, which are what a message carries. */
  long dataBytes();

  /** The elements that it is made of; bytes, if they are of several kinds. */
  Layout element();

  /** Visits what {@code count} of these cover, from an offset on. */
  void forEachRun(long offset, long count, RunVisitor visitor);
}
