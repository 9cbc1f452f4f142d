package io.github.rankgauge.metrics;

/**
 * A value that comes from samples.
 *
 * @param value the best guess
 * @param error the true value is within this of it, 19 times in 20
 */
public record Estimate(double value, double error) {}
