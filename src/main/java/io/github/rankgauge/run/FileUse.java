package io.github.rankgauge.run;

import io.github.rankgauge.internal.Ranges;

/**
 * The accesses to one file, summed over the ranks. Times are nanoseconds.
 *
 * @param path or a pattern, with a star for each number, where the files were too many
 * @param time of all calls, opening and closing included
 */
public record FileUse(
    String path,
    Ranges ranks,
    long readBytes,
    long writtenBytes,
    long reads,
    long writes,
    long syncs,
    long opens,
    long time,
    long syncTime) {
  /** Those that read, write or sync. */
  public long calls() {
    return reads + writes + syncs;
  }
}
