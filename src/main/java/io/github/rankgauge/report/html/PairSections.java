package io.github.rankgauge.report.html;

import io.github.rankgauge.analysis.Analysis;
import io.github.rankgauge.analysis.RankMatrix;
import io.github.rankgauge.analysis.Wait;
import io.github.rankgauge.internal.Units;
import io.github.rankgauge.report.RunRows;
import io.github.rankgauge.run.Traffic;
import java.io.IOException;
import java.util.List;

/** Who waits for whom, and who sends to whom: each as a matrix and as a table. */
final class PairSections {
  static final String WAITS = "waits";
  static final String MESSAGES = "messages";
  static final String WAIT_ROW = "wait-";

  private static final int SHOWN = 8;

  /** A wait with less than this share of the run is folded away. */
  private static final double LEAST_SHARE = 0.005;

  private PairSections() {}

  /** The waits that have a row to link to. */
  static List<Wait> shownWaits(Analysis analysis) {
    double least =
        LEAST_SHARE * (double) analysis.result().totals().elapsedTime() / Units.NANOS_PER_SECOND;
    return analysis.waits().stream().filter(wait -> wait.seconds() >= least).limit(SHOWN).toList();
  }

  static void addWaits(Html page, Analysis analysis) throws IOException {
    List<Wait> waits = analysis.waits();
    if (waits.isEmpty()) {
      return;
    }
    page.beginSection(
        WAITS,
        "Who waits for whom",
        "A rank waits when it is in an MPI call that cannot end until another rank has done its work."
            + " If that rank waits too, the one at the end of the chain is named."
            + " All waiting is here, whatever its cause, so one finding can have a part of a row, or several rows.");
    int shown = shownWaits(analysis).size();
    double rest = waits.stream().skip(shown).mapToDouble(Wait::seconds).sum();
    new HtmlTable(
            "Waits",
            Column.code("Waiting in", "the MPI function"),
            Column.code("Site", "where the program calls it"),
            Column.sampled("Time", "averaged over all ranks"),
            Column.text("Ranks", "those that wait"),
            Column.text("For ranks", "those that are late"),
            Column.code("Late at", "the call at which their work ends"))
        .explainingRows((row, function) -> MpiTerms.of(function))
        .withRowIds(WAIT_ROW)
        .addTo(
            page,
            HtmlTable.rowsOf(waits, RunRows::of),
            shown,
            Units.count(waits.size() - shown, "short wait")
                + ", about "
                + Units.seconds(rest)
                + " in all");
    addMatrix(page, analysis, WAITS, analysis.waitsByRank());
  }

  static void addMessages(Html page, Analysis analysis) throws IOException {
    List<Traffic> pairs = analysis.run().traffic();
    if (pairs.isEmpty() || !analysis.isWholeRun()) {
      return;
    }
    page.beginSection(
        MESSAGES,
        "Who sends to whom",
        "The messages from one rank to another, counted exactly."
            + " Calls in which a whole group of ranks takes part, such as a broadcast, are not here.");
    RankMatrix matrix = new RankMatrix();
    for (Traffic pair : pairs) {
      if (pair.to() != Traffic.OTHER_PEERS) {
        matrix.add(pair.from(), pair.to(), (double) pair.bytes(), (double) pair.count());
      }
    }
    addMatrix(page, analysis, MESSAGES, matrix);
    if (pairs.stream().anyMatch(pair -> pair.to() == Traffic.OTHER_PEERS)) {
      page.addNote(
          "A large run keeps only each rank's largest receivers. The table sums the rest as 'others', and the matrix lacks them.");
    }
    new HtmlTable(
            "Messages",
            Column.figure("From", "the sender"),
            Column.figure("To", "the receiver"),
            Column.figure("Messages", "how many"),
            Column.figure("Bytes", "of all of them"))
        .asGrid()
        .addFirstTo(
            page, HtmlTable.rowsOf(Traffic.largestFirst(pairs), RunRows::of), SHOWN, "pair");
  }

  private static void addMatrix(Html page, Analysis analysis, String kind, RankMatrix matrix)
      throws IOException {
    List<RankMatrix.Cell> cells = matrix.cells();
    if (cells.isEmpty()) {
      return;
    }
    String data =
        PageData.markup(
            json -> {
              json.writeStringField("kind", kind);
              json.writeNumberField("ranks", analysis.run().nodeOfRank().size());
              json.writeNumberField("ranksInMean", analysis.ranks());
              json.writeNumberField("block", matrix.block());
              json.writeNumberField("cells", cells.size());
              json.writeBinaryField(
                  "from",
                  PageData.packed(cells.stream().mapToInt(RankMatrix.Cell::from).toArray()));
              json.writeBinaryField(
                  "to", PageData.packed(cells.stream().mapToInt(RankMatrix.Cell::to).toArray()));
              json.writeBinaryField(
                  "amounts", PageData.packed(cells.stream().mapToDouble(RankMatrix.Cell::amount)));
              json.writeBinaryField(
                  "counts", PageData.packed(cells.stream().mapToDouble(RankMatrix.Cell::count)));
            });
    Colour colour = kind.equals(WAITS) ? Colour.WAITING : Colour.TRANSFER;
    page.addMarkup("<div class=\"matrix " + colour.style() + "\">" + data + "</div>");
    page.useScripts("zoom.js", "grid.js", "matrix.js");
  }
}
