package io.github.rankgauge.tune;

import io.github.rankgauge.internal.Printable;
import io.github.rankgauge.internal.Shell;
import io.github.rankgauge.internal.Units;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The tuner's results for people. */
final class Summary {
  private static final String ROW = "%10s %10s  %-28s %10s  %s";

  private static final String OURS = "For Java programs alone, through Rankgauge's Collectives";
  private static final String OF_LIBRARY =
      "For C, Fortran and any other program, through Open MPI's rules";

  private final List<Result> results;
  private final StringBuilder text = new StringBuilder();

  Summary(List<Result> results) {
    this.results = results;
  }

  /** For each series a row for each size, and with {@code all} one for each candidate. */
  void addTables(boolean all) {
    line("The library's times hold for programs in any language, and Rankgauge's for Java alone.");
    line("x1.50 is 1.5 times as fast as the default time on its left.\n");
    for (Result result : results) {
      Result.Point any = result.points().get(0);
      boolean single = any.ours().timings().size() + any.library().timings().size() == 1;
      line(
          "%s%s",
          result.series(),
          single ? " (it has a single algorithm, so there is nothing to choose)" : "");
      line(
          ROW,
          "size",
          "library",
          "its best",
          any.ours().timings().isEmpty() ? "" : "Rankgauge",
          any.ours().timings().isEmpty() ? "" : "its best");
      for (int i = 0; i < result.points().size(); i++) {
        Result.Point point = result.points().get(i);
        line(
            ROW,
            Units.bytes((double) result.series().sizes().get(i)),
            timeOf(point.library()),
            bestOf(point.library()),
            timeOf(point.ours()),
            bestOf(point.ours()));
        if (all) {
          Stream.concat(point.library().timings().stream(), point.ours().timings().stream())
              .forEach(this::addTiming);
        }
      }
      line("");
    }
  }

  void addOurs(Path xml) {
    List<Rule> rules = results.stream().flatMap(result -> Rule.ofOurs(result).stream()).toList();
    String path = Printable.of(xml.toString());
    if (results.stream()
        .allMatch(result -> CollectiveFacts.operation(result.series().target()).isEmpty())) {
      line("%s: they have none of these calls.", OURS);
    } else if (rules.isEmpty()) {
      line("%s: the defaults are already best.", OURS);
    } else {
      line("%s: %s.", OURS, Units.count(rules.size(), "rule"));
      rules.forEach(rule -> line("  %s", rule));
      line(
          "To use them:\n  export RANKGAUGE_RULES=%s",
          Shell.quoted(xml.toAbsolutePath().toString()));
    }
    line("The timings are in %s.", path);
  }

  void addLibrary(List<Rule> rules, Optional<Path> file, OpenMpiTuned library) {
    if (library.obstacle().isPresent()) {
      line(
          "A C or Fortran program can save nothing by this. The MPI library was timed with its defaults: %s.",
          library.obstacle().get());
      return;
    }
    List<Rule> leftOut =
        results.stream()
            .flatMap(result -> Rule.ofLibrary(result, true).stream())
            .filter(rule -> rule.condition().isPresent() && !rules.contains(rule))
            .toList();
    if (rules.isEmpty()) {
      line(
          "%s: %s.",
          OF_LIBRARY,
          leftOut.isEmpty()
              ? "the defaults are already best"
              : "no rule that is safe for every program beats the defaults");
    } else {
      line("%s: %s.", OF_LIBRARY, Units.count(rules.size(), "rule"));
      addRules(rules);
      if (file.isEmpty()) {
        line("--rules FILE writes them.");
      } else {
        line("To use them:\n  export %s=1", OpenMpiTuned.SWITCH);
        line(
            "  export %s=%s",
            OpenMpiTuned.FILE, Shell.quoted(file.get().toAbsolutePath().toString()));
        text.append(library.needsHanOff() ? "  export OMPI_MCA_coll_han_priority=0\n" : "");
      }
    }
    if (!leftOut.isEmpty()) {
      line("Left out, since they can break a correct program. --unsafe includes them.");
      addRules(leftOut);
    }
  }

  void addSavings(MeasuredCalls usage, List<Rule> rules) {
    double byRules = 0;
    double byOurs = 0;
    for (Result result : results) {
      MeasurementSeries series = result.series();
      for (int i = 0; i < series.sizes().size(); i++) {
        Result.Point point = result.points().get(i);
        long size = series.sizes().get(i);
        for (Result.Win win : point.library().wins()) {
          if (rules.stream().anyMatch(rule -> rule.wins().contains(win))) {
            byRules += usage.saving(series, size, win.defaultSeconds() - win.seconds());
          }
        }
        if (!point.ours().timings().isEmpty()) {
          double gain =
              point.library().timings().get(0).seconds() - point.ours().ranking().get(0).seconds();
          byOurs += usage.saving(series, size, Math.max(0, gain));
        }
      }
    }
    line(
        "A rank of the run spent %s in its main collectives, waiting included.",
        Units.seconds(usage.seconds()));
    line(
        "In C, Fortran or any other language, Open MPI's rules would save about %s.",
        Units.seconds(byRules));
    line(
        "In Java alone, Rankgauge's Collectives would save about %s instead.",
        Units.seconds(byOurs));
  }

  void line(String pattern, Object... arguments) {
    text.append(Units.format(pattern, arguments).stripTrailing()).append('\n');
  }

  @Override
  public String toString() {
    return text.toString();
  }

  private void addRules(List<Rule> rules) {
    rules.stream()
        .collect(
            Collectors.groupingBy(
                rule -> rule.condition().orElse(""), TreeMap::new, Collectors.toList()))
        .forEach(
            (condition, some) -> {
              text.append(condition.isEmpty() ? "" : " Only if " + condition + ":\n");
              some.forEach(rule -> line("  %s", rule));
            });
  }

  private void addTiming(Result.Timing timing) {
    line(
        "%21s  %s %s, spread %.0f%%",
        Units.seconds(timing.seconds()),
        timing.candidate().ours() ? "Rankgauge:" : "library:",
        timing.candidate(),
        100 * timing.spread());
  }

  private static String timeOf(Result.Ranking ranking) {
    return ranking.timings().isEmpty() ? "" : Units.seconds(ranking.timings().get(0).seconds());
  }

  private static String bestOf(Result.Ranking ranking) {
    return ranking.wins().stream()
        .map(win -> Units.format("%s x%.2f", win.candidate(), win.gain()))
        .findFirst()
        .orElse(ranking.timings().isEmpty() ? "" : ranking.timings().get(0).candidate().toString());
  }
}
