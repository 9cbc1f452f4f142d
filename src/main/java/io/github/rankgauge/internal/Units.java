package io.github.rankgauge.internal;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Locale;
import java.util.OptionalDouble;

/** Writes quantities for people, the same in every locale. */
public final class Units {
  /** Runs are in nanoseconds, and machine models in seconds. */
  public static final double NANOS_PER_SECOND = 1e9;

  private static final MathContext THREE_DIGITS = new MathContext(3);
  private static final String[] TIMES = {"ns", "us", "ms", "s"};
  private static final String[] SIZES = {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};

  private static final String[] RATES = {"B/s", "kB/s", "MB/s", "GB/s", "TB/s", "PB/s"};

  private Units() {}

  /** A time in seconds, as {@link #time} writes it. */
  public static String seconds(double seconds) {
    return time(seconds * NANOS_PER_SECOND);
  }

  /** A bandwidth such as {@code 12.5 GB/s}, in powers of ten. */
  public static String rate(double bytesPerSecond) {
    return scaled(bytesPerSecond, 1000, RATES);
  }

  /** A time such as {@code 1.25 ms}. */
  public static String time(double nanos) {
    return scaled(nanos, 1000, TIMES);
  }

  /** A change of time such as {@code +1.25 ms}. */
  public static String signedTime(double nanos) {
    return (nanos < 0 ? "-" : "+") + time(Math.abs(nanos));
  }

  /** A long time such as {@code 12 s}, {@code 5 min} or {@code 3.5 h}. */
  public static String duration(long nanos) {
    double seconds = (double) nanos / NANOS_PER_SECOND;
    if (seconds < 120) {
      return seconds < 1 ? time((double) nanos) : format("%.0f s", seconds);
    }
    return seconds < 7200 ? format("%.0f min", seconds / 60) : format("%.1f h", seconds / 3600);
  }

  /** A size such as {@code 64 KiB}. */
  public static String bytes(double bytes) {
    return scaled(bytes, 1024, SIZES);
  }

  /** An efficiency such as {@code 0.75}, or {@code n/a}. */
  public static String efficiency(OptionalDouble value) {
    return value.isPresent() ? format("%.2f", value.getAsDouble()) : "n/a";
  }

  /** A share such as {@code 12.5%}. One that is not 0 never reads as 0. */
  public static String share(double share) {
    return share > 0 && share < 0.0005 ? "under 0.1%" : format("%.1f%%", 100 * share);
  }

  /** A count with its noun, such as {@code 1 rank} or {@code 20,000 ranks}. */
  public static String count(long count, String noun) {
    return format("%,d %s%s", count, noun, count == 1 ? "" : "s");
  }

  /** {@link String#format} in the root locale. */
  @SuppressWarnings("AnnotateFormatMethod")
  public static String format(String pattern, Object... arguments) {
    return String.format(Locale.ROOT, pattern, arguments);
  }

  private static String scaled(double amount, int step, String[] units) {
    double value = amount;
    int unit = 0;
    for (; value >= step - 0.5 && unit < units.length - 1; unit++) {
      value /= step;
    }
    String digits =
        value >= 100
            ? format("%,.0f", value)
            : BigDecimal.valueOf(value).round(THREE_DIGITS).stripTrailingZeros().toPlainString();
    return digits + " " + units[unit];
  }
}
