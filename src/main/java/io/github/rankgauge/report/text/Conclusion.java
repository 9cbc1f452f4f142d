package io.github.rankgauge.report.text;

import io.github.rankgauge.analysis.Analysis;
import io.github.rankgauge.analysis.Finding;
import io.github.rankgauge.analysis.Warning;
import io.github.rankgauge.run.Verdict;
import java.util.List;

/** The warnings and findings of a text report. They end it, but a hang leads it. */
final class Conclusion {
  private static final int FINDINGS = 3;

  private Conclusion() {}

  static String ofHang(Analysis analysis, Verdict hang) {
    Finding first = analysis.findings().get(0);
    return Lines.wrapped(first.message() + " " + first.evidence())
        + StatusText.details(hang)
        + "\nThe rest is about the time before that.\n";
  }

  static String of(Analysis analysis) {
    StringBuilder text = new StringBuilder("\n");
    for (Warning warning : analysis.warnings()) {
      text.append(Lines.wrapped("Warning: " + warning.message()));
    }
    List<Finding> findings = analysis.findings();
    if (findings.isEmpty()) {
      text.append(Lines.wrapped(analysis.headlines().get(0)));
    }
    int first = analysis.run().hang().isPresent() ? 1 : 0;
    for (int i = first; i < Math.min(FINDINGS, findings.size()); i++) {
      Finding finding = findings.get(i);
      text.append(Lines.wrapped(analysis.headlines().get(i)));
      // One screen has room for the evidence of one.
      text.append(Lines.indented(i == 0 ? finding.evidence() : ""));
      text.append(Lines.indented("Next (" + finding.id() + "): " + finding.nextStep()));
    }
    return text.toString();
  }
}
