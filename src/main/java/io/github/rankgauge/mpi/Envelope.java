package io.github.rankgauge.mpi;

import io.github.rankgauge.memory.Datatype;

/**
 * What a probe tells of a message.
 *
 * @param source the sender's rank
 * @param tag the message's tag
 * @param bytes its length
 */
public record Envelope(int source, int tag, long bytes) {
  /** The size of the buffer that the message needs, as in {@code count(Datatype.DOUBLE)}. */
  public long count(Datatype type) {
    long each = Math.max(1, type.messageBytes());
    if (bytes % each != 0) {
      throw new IllegalArgumentException(
          "A message of " + bytes + " bytes is not made of " + type + " values");
    }
    return bytes / each;
  }
}
