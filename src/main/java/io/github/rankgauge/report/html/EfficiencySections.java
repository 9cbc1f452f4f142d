package io.github.rankgauge.report.html;

import io.github.rankgauge.analysis.Analysis;
import io.github.rankgauge.internal.Units;
import io.github.rankgauge.metrics.Factor;
import io.github.rankgauge.metrics.Metrics;
import io.github.rankgauge.metrics.internal.FactorTree;
import io.github.rankgauge.report.RunRows;
import io.github.rankgauge.run.DeviceSummary;
import java.util.List;
import java.util.OptionalDouble;

/** The efficiency factors of a run, and of its regions and GPUs. */
final class EfficiencySections {
  static final String EFFICIENCY = "efficiency";
  static final String REGIONS = "regions";
  static final String GPUS = "gpus";

  private static final int SHOWN = 12;

  /** POP takes 0.8 as good, and so is what rounds to that. */
  private static final double GOOD = 0.795;

  private EfficiencySections() {}

  static void addTree(Html page, Metrics metrics) {
    page.beginSection(
        EFFICIENCY,
        "Efficiency",
        "Each factor is the share of the time that one kind of loss leaves. 1.00 is perfect, and below 0.80 is low."
            + " The factors on one branch multiply to the factor above them.");
    StringBuilder rows = new StringBuilder("<table class=\"tree\"><tbody>");
    for (FactorTree.Line line : FactorTree.of(metrics)) {
      OptionalDouble value = metrics.get(line.factor());
      String error = RunRows.errorOf(metrics, line.factor()).replace("+-", "\u00b1");
      String remark =
          value.isEmpty()
              ? "not measured"
              : line.factor().isEstimate() ? error + ", from samples" : "";
      String name = line.label().replaceFirst("^[^A-Za-z]*", "");
      rows.append(
          Units.format(
              "<tr><th scope=\"row\" style=\"--depth:%d\">%s%s</th><td class=\"figure\">%s%s%s</td><td><div class=\"bar\"><div style=\"width:%.1f%%\"></div></div></td></tr>",
              (line.label().length() - name.length()) / 3,
              Html.escaped(name),
              Html.element("small", "", Terms.of(line.factor())),
              value.orElse(1) < GOOD ? Html.element("b", "low", "low") + " " : "",
              Units.efficiency(value),
              remark.isEmpty() ? "" : Html.element("small", "", remark),
              100 * Math.max(0, Math.min(1, value.orElse(0)))));
    }
    page.addMarkup(rows + "</tbody></table>");
  }

  static void addRegions(Html page, Analysis analysis) {
    if (analysis.otherRegions().isEmpty()) {
      return;
    }
    page.beginSection(
        REGIONS,
        "Regions",
        "A region is a part of the program that its author has named. Its factors are those of the whole run, for that part alone; n/a is one that was not measured.");
    new HtmlTable(
            "Regions",
            Column.text("Region", ""),
            Column.figure("Ranks", "how many ran it"),
            Column.figure("Time", "of the slowest rank"),
            Column.figure("Parallel", "the share spent computing"),
            Column.figure("Communication", "low if all ranks are long in MPI"),
            Column.sampled("Serialization", "low if they are late in turn"),
            Column.sampled("Transfer", "low if messages take long"),
            Column.figure("Balance", "low if their work is uneven"),
            Column.figure("Memory traffic", "the bytes that it declares, each second"))
        .addFirstTo(
            page,
            HtmlTable.rowsOf(analysis.otherRegions(), region -> rowOf(analysis, region)),
            SHOWN,
            "region");
  }

  private static List<String> rowOf(Analysis analysis, Metrics region) {
    OptionalDouble rate = analysis.bytesPerSecond(region.region());
    OptionalDouble share = analysis.streamShare(region.region());
    return List.of(
        region.region(),
        Units.format("%,d", region.totals().numMpiRanks()),
        Units.time((double) region.totals().elapsedTime()),
        Units.efficiency(region.parallelEfficiency()),
        Units.efficiency(region.mpiCommunicationEfficiency()),
        Units.efficiency(region.get(Factor.MPI_SERIALIZATION_EFFICIENCY)),
        Units.efficiency(region.get(Factor.MPI_TRANSFER_EFFICIENCY)),
        Units.efficiency(region.mpiLoadBalance()),
        (rate.isEmpty() ? "" : Units.rate(rate.orElse(0)))
            + (share.isEmpty()
                ? ""
                : Units.format(" (%.0f%% of the machine's)", 100 * share.orElse(0))));
  }

  static void addGpus(Html page, Analysis analysis) {
    List<DeviceSummary> gpus = DeviceSummary.of(analysis.run(), analysis.result());
    if (!gpus.isEmpty()) {
      page.beginSection(GPUS, "GPUs", "How each GPU spent the elapsed time.");
      new HtmlTable(
              "GPUs",
              Column.code("GPU", "its unique id"),
              Column.text("Host", "the computer that has it"),
              Column.text("Used by", "ranks"),
              Column.figure("Kernels", "it computes"),
              Column.figure("Copies", "it only moves data"),
              Column.figure("Idle", "it does neither"))
          .addFirstTo(page, HtmlTable.rowsOf(gpus, RunRows::of), SHOWN, "GPU");
    }
  }
}
