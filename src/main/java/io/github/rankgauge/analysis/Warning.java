package io.github.rankgauge.analysis;

/**
 * A reason to read the figures with care, or a fault of the job's set-up.
 *
 * @param id such as {@code incomplete}
 * @param message one or two sentences
 */
public record Warning(String id, String message) {}
