package io.github.rankgauge.memory.internal;

/** Memory that only a GPU's driver can reach. The package {@code cuda} provides it. */
public interface DeviceBlock {
  /** In the address space that the host and all devices share. */
  long address();

  /** The device's number. */
  int ordinal();

  /** As {@link Span#copyTo}. One span lies in this block, and neither on the heap. */
  void copy(Span source, Span target, long from, long count);

  /** New host memory that the device copies to and from at full speed, if there is any left. */
  Span allocateStaging(Layout layout, long size);

  /** Waits for the device's default stream, and makes its context this thread's. */
  void awaitDefaultStream();

  /** What makes the device's context a thread's own. It does not keep this block alive. */
  Runnable contextSetter();

  /** What a host's read or write of a span in this block throws. */
  RuntimeException hostAccess(Span span);

  /** Gives the memory back, unless it is another library's. */
  void free();
}
