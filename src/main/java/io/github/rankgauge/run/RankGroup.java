package io.github.rankgauge.run;

/**
 * Ranks that are in the same place. What is not known, or does not apply, is empty.
 *
 * @param ranks such as {@code 0-2,5}
 * @param activity such as {@code mpi} or {@code computing}; see docs/hangs.md
 * @param peer the world ranks that their calls name, or {@code any}
 * @param waitsFor the ranks that have yet to do their part
 * @param nanos the longest time for which one of them has been there
 */
public record RankGroup(
    String ranks,
    String activity,
    String function,
    String communicator,
    String peer,
    String tag,
    String site,
    String waitsFor,
    long nanos) {}
