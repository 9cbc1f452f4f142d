package io.github.rankgauge.internal;

import java.util.List;
import java.util.StringJoiner;

/** Writes sets of ranks. */
public final class Ranges {
  private Ranges() {}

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
