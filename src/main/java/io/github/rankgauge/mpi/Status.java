package io.github.rankgauge.mpi;

/**
 * What a completed transfer was.
 *
 * @param source the sender's rank, or {@link Comm#NO_RANK}
 * @param tag the message's tag
 * @param count the number of elements in the message
 */
public record Status(int source, int tag, long count) {}
