package io.github.rankgauge.cuda.internal;

/** The superclass of {@code Kernel}, through which a benchmark's C loop gets the same function. */
public abstract class FunctionHolder {
  final long functionAddress;

  /** Only {@code Kernel} extends this class. */
  protected FunctionHolder(long functionAddress) {
    this.functionAddress = functionAddress;
  }
}
