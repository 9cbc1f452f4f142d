package io.github.rankgauge.mpi;

/**
 * A value and where it is, for {@link Op#MIN_LOCATION} and {@link Op#MAX_LOCATION}.
 *
 * @param value what is compared
 * @param index a rank or any other place; of equal values, the lowest index wins
 */
public record ValueAt(double value, int index) {}
