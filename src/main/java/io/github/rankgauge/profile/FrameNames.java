package io.github.rankgauge.profile;

import java.util.regex.Pattern;

/** Takes out of a frame's name what differs from one JVM to the next. */
final class FrameNames {
  private static final Pattern ADDRESS =
      Pattern.compile("[/+.]0x\\p{XDigit}{12,16}(?:\\.[0-9]+)?(?=[.:]|$)");
  private static final Pattern LAMBDA =
      Pattern.compile("(?<=\\$\\$Lambda)(?:\\$[0-9]+)?(?:[./][0-9]+(?=[.:]|$))?");

  private FrameNames() {}

  static String normal(String frame) {
    return frame.contains("Lambda") || frame.contains("0x0000")
        ? LAMBDA.matcher(ADDRESS.matcher(frame).replaceAll("")).replaceAll("")
        : frame;
  }
}
