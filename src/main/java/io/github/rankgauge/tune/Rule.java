package io.github.rankgauge.tune;

import io.github.rankgauge.internal.Units;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A range of sizes in which a candidate beats the default.
 *
 * @param wins one for each measured size in it
 */
record Rule(MeasurementSeries series, long least, long most, List<Result.Win> wins) {
  /** The rules for {@code Collectives}. */
  static List<Rule> ofOurs(Result result) {
    return merged(result, point -> point.ours().wins().stream().findFirst());
  }

  /** The rules that Open MPI's rules file can express. */
  static List<Rule> ofLibrary(Result result, boolean unsafeToo) {
    MeasurementSeries series = result.series();
    Predicate<Result.Win> allowed =
        win ->
            unsafeToo || CollectiveFacts.condition(series.target(), win.candidate().id()).isEmpty();
    List<Rule> rules =
        merged(result, point -> point.library().wins().stream().filter(allowed).findFirst());
    if (CollectiveFacts.blocksInRuleSize(series.target(), series.ranks()) > 0) {
      return rules;
    }
    List<Result.Win> wins = rules.stream().flatMap(rule -> rule.wins().stream()).toList();
    boolean always =
        wins.size() == series.sizes().size()
            && wins.stream().map(Result.Win::candidate).distinct().count() == 1;
    return always ? List.of(new Rule(series, 0, Long.MAX_VALUE, wins)) : List.of();
  }

  Candidate candidate() {
    return wins.get(0).candidate();
  }

  /** What a program must keep to for this to be safe. */
  Optional<String> condition() {
    return candidate().ours()
        ? Optional.empty()
        : CollectiveFacts.condition(series.target(), candidate().id());
  }

  @Override
  public String toString() {
    double low = wins.stream().mapToDouble(Result.Win::gain).min().orElseThrow();
    double high = wins.stream().mapToDouble(Result.Win::gain).max().orElseThrow();
    return Units.format(
        "%s, %s: %s is %s times as fast",
        series,
        most == Long.MAX_VALUE || most == 0
            ? "any size"
            : Units.format("%,d to %,d bytes", least, most),
        candidate(),
        high - low < 0.01 ? Units.format("%.2f", low) : Units.format("%.2f to %.2f", low, high));
  }

  private static List<Rule> merged(
      Result result, Function<Result.Point, Optional<Result.Win>> winOf) {
    MeasurementSeries series = result.series();
    List<Rule> rules = new ArrayList<>();
    for (int i = 0; i < series.sizes().size(); i++) {
      Result.Win win = winOf.apply(result.points().get(i)).orElse(null);
      Rule last = rules.isEmpty() ? null : rules.get(rules.size() - 1);
      if (win != null
          && last != null
          && last.candidate().equals(win.candidate())
          && last.most + 1 == series.least(i)) {
        List<Result.Win> wins = Stream.concat(last.wins.stream(), Stream.of(win)).toList();
        rules.set(rules.size() - 1, new Rule(series, last.least, series.most(i), wins));
      } else if (win != null) {
        rules.add(new Rule(series, series.least(i), series.most(i), List.of(win)));
      }
    }
    return rules;
  }
}
