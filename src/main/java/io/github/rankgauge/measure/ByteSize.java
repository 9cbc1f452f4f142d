package io.github.rankgauge.measure;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Sizes as people type them. */
public final class ByteSize {
  private static final Pattern SIZE = Pattern.compile("([0-9]{1,18}) *(?:([KMGT])I?)?B?");

  private ByteSize() {}

  /** The bytes in a size such as {@code 8}, {@code 64K} or {@code 1 MiB}. K is always 1024. */
  public static long parse(String text) {
    Matcher size = SIZE.matcher(text.strip().toUpperCase(Locale.ROOT));
    if (size.matches()) {
      long number = Long.parseLong(size.group(1));
      int shift = size.group(2) == null ? 0 : 10 * ("KMGT".indexOf(size.group(2)) + 1);
      if (number <= Long.MAX_VALUE >> shift) {
        return number << shift;
      }
    }
    String fault =
        text.strip().startsWith("-")
            ? ": it is negative"
            : size.matches() ? ": it is too large" : "";
    throw new IllegalArgumentException("'" + text + "' is not a size such as 8, 64K or 1M" + fault);
  }
}
