package io.github.rankgauge.analysis;

import java.util.Optional;

/**
 * Time that ranks spend in one call, waiting for others. A set of ranks is like {@code 0-2,5}, and
 * leaves out those with a small part. A site is {@code file:line}, a function, or {@code
 * module+0xOFFSET}.
 *
 * @param seconds how much of the elapsed time it took, as the mean over all ranks
 * @param function the MPI function that waits
 * @param site where the program calls it
 * @param ranks those that wait
 * @param lateRanks those at the root of the chain of waits
 * @param lateSite the call at which they arrive late
 */
public record Wait(
    double seconds,
    String function,
    Optional<String> site,
    String ranks,
    String lateRanks,
    Optional<String> lateSite) {}
