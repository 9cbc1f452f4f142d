package io.github.rankgauge.internal;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A set of ranks or of CPUs as rising ranges, so that its size does not follow their number. */
public final class Ranges {
  private static final Pattern RANGE =
      Pattern.compile("\\s*([0-9]{1,9})(?:\\s*-\\s*([0-9]{1,9}))?\\s*");

  private final List<Range> ranges = new ArrayList<>();

  private record Range(int first, int last) {}

  private Ranges(Stream<Range> any) {
    for (Range next : any.sorted(Comparator.comparingInt(Range::first)).toList()) {
      int end = ranges.size() - 1;
      if (end >= 0 && next.first <= ranges.get(end).last + 1) {
        ranges.set(
            end, new Range(ranges.get(end).first, Math.max(next.last, ranges.get(end).last)));
      } else {
        ranges.add(next);
      }
    }
  }

  /** The set of some numbers, in any order. */
  public static Ranges of(IntStream ranks) {
    return new Ranges(ranks.mapToObj(rank -> new Range(rank, rank)));
  }

  /** The numbers of any of some sets. */
  public static Ranges union(Stream<Ranges> sets) {
    return new Ranges(sets.flatMap(set -> set.ranges.stream()));
  }

  /** Empty unless the text is like {@code 0-2,5}, with numbers below a limit. */
  public static Optional<Ranges> parse(String text, int limit) {
    List<Range> ranges = new ArrayList<>();
    for (String part : text.split(",", -1)) {
      Matcher ends = RANGE.matcher(part);
      if (!ends.matches()) {
        return Optional.empty();
      }
      int first = Integer.parseInt(ends.group(1));
      int last = ends.group(2) == null ? first : Integer.parseInt(ends.group(2));
      if (last < first || last >= limit) {
        return Optional.empty();
      }
      ranges.add(new Range(first, last));
    }
    return Optional.of(new Ranges(ranges.stream()));
  }

  /** The numbers in a list of the kernel's, or in one that {@link #textOf} has written. */
  public static List<Integer> numbersIn(String text) {
    return parse(text, Integer.MAX_VALUE).stream().flatMap(set -> set.stream().boxed()).toList();
  }

  /** Such as {@code 0-2,5}. */
  public static String textOf(List<Integer> numbers) {
    return of(numbers.stream().mapToInt(number -> number)).toString();
  }

  /** How many there are. */
  public long size() {
    return ranges.stream().mapToLong(range -> range.last - range.first + 1).sum();
  }

  /** Whether a rank is among them. */
  public boolean contains(int rank) {
    return ranges.stream().anyMatch(range -> range.first <= rank && rank <= range.last);
  }

  /** In rising order. */
  public IntStream stream() {
    return ranges.stream().flatMapToInt(range -> IntStream.rangeClosed(range.first, range.last));
  }

  /** The text, cut after about so many letters. */
  public String shortened(int letters) {
    String text = toString();
    int cut = text.indexOf(',', letters);
    return cut < 0 ? text : text.substring(0, cut) + ",...";
  }

  @Override
  public String toString() {
    return ranges.stream()
        .map(range -> range.first + (range.last > range.first ? "-" + range.last : ""))
        .collect(Collectors.joining(","));
  }

  /** -1 if there is none. */
  public int first() {
    return ranges.isEmpty() ? -1 : ranges.get(0).first;
  }

  /** -1 if there is none. */
  public int last() {
    return ranges.isEmpty() ? -1 : ranges.get(ranges.size() - 1).last;
  }

  /** Those that another set lacks. */
  public Ranges minus(Ranges other) {
    List<Range> left = new ArrayList<>();
    int next = 0;
    for (Range own : ranges) {
      int from = own.first;
      for (; next < other.ranges.size() && other.ranges.get(next).first <= own.last; next++) {
        Range hole = other.ranges.get(next);
        left.add(new Range(from, hole.first - 1));
        from = Math.max(from, hole.last + 1);
        if (hole.last > own.last) {
          break;
        }
      }
      left.add(new Range(from, own.last));
    }
    return new Ranges(left.stream().filter(range -> range.first <= range.last));
  }
}
