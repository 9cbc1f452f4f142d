package io.github.rankgauge.analysis;

import io.github.rankgauge.internal.Printable;
import io.github.rankgauge.internal.Ranges;
import io.github.rankgauge.internal.Units;
import java.util.stream.IntStream;

/** The words for ranks, calls and phases in a finding. */
final class CallWords {
  private static final int RANKS_WIDTH = 20;
  private static final int SITE_WIDTH = 60;

  /** A loss belongs to a phase if this much of it lies within three tenths of the run. */
  private static final double PHASE_SHARE = 0.75;

  private static final String[] LENGTHS = {"tenth", "fifth", "three tenths"};

  private CallWords() {}

  static String named(Ranges ranks) {
    String numbers = ranks.shortened(RANKS_WIDTH);
    return numbers.endsWith("...")
        ? Units.count(ranks.size(), "rank") + " (" + numbers + ")"
        : (ranks.size() == 1 ? "rank " : "ranks ") + numbers;
  }

  /** Such as {@code MPI_Recv at solve.c:12}. */
  static String placeOf(CallTime call) {
    return Printable.shortened(call.key.function(), SITE_WIDTH)
        + call.site().map(site -> " at " + Printable.shortened(site, SITE_WIDTH)).orElse("");
  }

  /** Such as {@code ranks 0-2 wait in MPI_Recv at solve.c:12 for rank 3}. */
  static String waitOf(CallTime wait) {
    Ranges ranks = wait.ranks();
    Ranges late = wait.roots();
    return "%s %s in %s for %s"
        .formatted(
            named(ranks),
            ranks.size() == 1 ? "waits" : "wait",
            placeOf(wait),
            late.size() > 1 && late.toString().equals(ranks.toString())
                ? "each other"
                : named(late));
  }

  /** A sentence, or nothing if the late ranks come to the same call. */
  static String arrivalOf(CallTime wait) {
    String site = wait.lateSite().orElse("");
    return site.isEmpty() || site.equals(wait.key.site())
        ? ""
        : "The late work ends at " + Printable.shortened(site, SITE_WIDTH) + ".";
  }

  /** A clause that begins with a comma, or nothing if the time is spread over the run. */
  static String phaseOf(CallTime call) {
    for (int length = 1; length <= LENGTHS.length; length++) {
      for (int start = 0; start + length <= CallTime.PHASES; start++) {
        double inside =
            IntStream.range(start, start + length).mapToDouble(call::nanosInPhase).sum();
        if (inside < PHASE_SHARE * call.nanos()) {
          continue;
        } else if (start == 0) {
          String when = length == 1 ? "at start-up" : "at the start";
          return ", mostly " + when + ", in the first " + LENGTHS[length - 1] + " of the run";
        } else if (start + length == CallTime.PHASES) {
          return ", mostly in the last " + LENGTHS[length - 1] + " of the run";
        }
        return ", mostly from " + 10 * start + "% to " + 10 * (start + length) + "% of the run";
      }
    }
    return "";
  }
}
