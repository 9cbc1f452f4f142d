package io.github.rankgauge.run;

/**
 * One MPI function's calls with the same region, size bucket and communicator size, over all ranks.
 *
 * @param region the innermost open region
 * @param maxBytes a power of two or 0: each call moved more than half of it, and at most it
 * @param commSize the size of a collective's communicator, or 0
 */
public record CallGroup(String region, long maxBytes, long commSize, CallSums sums) {}
