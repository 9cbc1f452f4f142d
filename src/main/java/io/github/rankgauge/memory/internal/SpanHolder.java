package io.github.rankgauge.memory.internal;

/** The superclass of {@code Buffer}, through which {@link Span#of} reaches a buffer's span. */
public abstract class SpanHolder {
  /**
   * The buffer's memory and type.
   *
   * @hidden
   */
  protected final Span span;

  /** Only {@code Buffer} extends this class. */
  protected SpanHolder(Span span) {
    this.span = span;
  }
}
