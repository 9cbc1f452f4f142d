package io.github.rankgauge.report.html;

import io.github.rankgauge.analysis.Analysis;
import io.github.rankgauge.analysis.Timeline;
import io.github.rankgauge.internal.Units;
import io.github.rankgauge.report.RunRows;
import java.io.IOException;
import java.util.List;

/** What each rank did when, with its memory beside it. */
final class TimelineSection {
  static final String ID = "timeline";

  private TimelineSection() {}

  static void addTo(Html page, Analysis analysis) throws IOException {
    Timeline timeline = analysis.timeline().orElse(null);
    if (timeline == null || timeline.isTooCoarse()) {
      return;
    }
    TimelineData data = new TimelineData(analysis, timeline);
    List<Series> kinds = data.kindsInUse();
    if (kinds.isEmpty()) {
      return;
    }
    page.beginSection(
        ID,
        "Timeline",
        "What each rank did, from the start of the run on the left to its end on the right."
            + " It comes from samples: a look at every rank once in each "
            + Units.time((double) timeline.step())
            + ". So it shows phases and proportions, and not each call. Where it is blank, a rank was "
            + (analysis.isWholeRun() ? "not measured." : "outside the region.")
            + (data.ranksPerRow() > 1
                ? Units.format(
                    " In a job this large, each %d ranks take turns to give one sample.",
                    data.ranksPerRow())
                : ""));
    page.addMarkup(
        "<div class=\"timeline\">"
            + PageData.markup(data::writeTo)
            + Series.legendOf(kinds)
            + "</div>");
    page.useScripts("zoom.js", "grid.js", "timeline.js");
    RunRows.clocksOf(analysis).ifPresent(page::addNote);
  }
}
