package io.github.rankgauge.internal;

import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.IntStream;

/** Reads and writes sets of ranks or of CPUs. */
public final class Ranges {
  private Ranges() {}

  /** The numbers in a list of the kernel's, or in one that {@link #of} has written. */
  public static List<Integer> parse(String text) {
    return Arrays.stream(text.strip().split(",", -1))
        .filter(range -> !range.isEmpty())
        .map(range -> range.split("-", -1))
        .flatMapToInt(
            ends ->
                IntStream.rangeClosed(
                    Integer.parseInt(ends[0]), Integer.parseInt(ends[ends.length - 1])))
        .boxed()
        .toList();
  }

  /** Rising numbers, such as {@code 0-2,5}. */
  public static String of(List<Integer> numbers) {
    StringJoiner text = new StringJoiner(",");
    int first = 0;
    for (int last = 0; last < numbers.size(); last++) {
      if (last + 1 == numbers.size() || numbers.get(last + 1) != numbers.get(last) + 1) {
        text.add(numbers.get(first) + (last > first ? "-" + numbers.get(last) : ""));
        first = last + 1;
      }
    }
    return text.toString();
  }
}
