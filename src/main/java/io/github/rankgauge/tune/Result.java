package io.github.rankgauge.tune;

import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;

/**
 * The results of one series.
 *
 * @param ranksPerNode on its fullest node
 * @param points one for each size
 * @param wrong the algorithms that gave a wrong result, and so were left out
 */
record Result(MeasurementSeries series, int ranksPerNode, List<Point> points, List<String> wrong) {
  // These constructors refuse what a damaged checkpoint may hold.
  Result {
    points = List.copyOf(points);
    wrong = List.copyOf(wrong);
  }

  /** The slowest rank's median time for one call. */
  record Timing(Candidate candidate, double seconds, double spread) {
    Timing {
      Objects.requireNonNull(candidate.name());
    }
  }

  /** A candidate that has beaten the default twice. The times are of the second measurement. */
  record Win(Candidate candidate, double seconds, double defaultSeconds) {
    Win {
      Objects.requireNonNull(candidate.name());
    }

    double gain() {
      return defaultSeconds / seconds;
    }
  }

  /**
   * The algorithms of one side at one size.
   *
   * @param timings the default first; none if that side has no such call
   * @param wins at most the best candidate, and the best that is safe for any program, in that
   *     order
   */
  record Ranking(List<Timing> timings, List<Win> wins) {
    static final Ranking NONE = new Ranking(List.of(), List.of());

    Ranking {
      timings = List.copyOf(timings);
      wins = List.copyOf(wins);
    }

    /** The winners, then the default, then the rest by their times. */
    List<Timing> ranking() {
      List<Candidate> ahead =
          Stream.concat(
                  wins.stream().map(Win::candidate),
                  timings.stream().limit(1).map(Timing::candidate))
              .toList();
      ToIntFunction<Timing> place =
          one -> ahead.contains(one.candidate()) ? ahead.indexOf(one.candidate()) : ahead.size();
      return timings.stream()
          .sorted(Comparator.comparingInt(place).thenComparingDouble(Timing::seconds))
          .toList();
    }
  }

  record Point(Ranking ours, Ranking library) {
    Point {
      Objects.requireNonNull(ours);
      Objects.requireNonNull(library);
    }
  }
}
