package io.github.rankgauge.report.export;

import io.github.rankgauge.analysis.JobStatus;
import io.github.rankgauge.internal.Units;
import io.github.rankgauge.run.RankGroup;
import io.github.rankgauge.run.Verdict;
import io.github.rankgauge.storage.Fields;
import io.github.rankgauge.storage.FileFormat;
import java.io.IOException;
import java.io.Writer;

/** A job's status as JSON; see docs/files.md. What is not known, or does not apply, is null. */
public final class StatusJson {
  private static final FileFormat FORMAT = new FileFormat("rankgauge-status", 1);

  private StatusJson() {}

  /** Writes the document. */
  public static void write(JobStatus status, Writer out) throws IOException {
    Verdict verdict = status.verdict();
    FORMAT.write(
        out,
        withNulls(
            Fields.of("state", status.state())
                .with("program", status.program())
                .with("worldSize", status.worldSize() == 0 ? null : status.worldSize())
                .with("reason", status.reason())
                .with("hang", verdict.hangs() ? verdict.state() : null)
                .with("cause", verdict.cause())
                .with("message", verdict.message())
                .with("nextStep", verdict.nextStep())
                .with("suspects", verdict.suspects())
                .with("site", verdict.site())
                .with("seconds", (double) verdict.nanos() / Units.NANOS_PER_SECOND)
                .with("stack", verdict.stack())
                .with("groups", verdict.groups().stream().map(StatusJson::fieldsOf).toList())
                .with("soFar", status.soFar().map(StatusJson::fieldsOf).orElse(null))
                .with("recently", status.recently().map(StatusJson::fieldsOf).orElse(null))));
  }

  private static Fields fieldsOf(RankGroup group) {
    Fields fields = Columns.ofRecord(group);
    fields.remove("nanos");
    return withNulls(fields.with("seconds", (double) group.nanos() / Units.NANOS_PER_SECOND));
  }

  private static Fields fieldsOf(JobStatus.Efficiency period) {
    return Fields.of("seconds", period.seconds())
        .with("parallelEfficiency", Columns.orNull(period.parallel()))
        .with("mpiLoadBalance", Columns.orNull(period.loadBalance()))
        .with("mpiCommunicationEfficiency", Columns.orNull(period.communication()));
  }

  private static Fields withNulls(Fields fields) {
    fields.replaceAll((key, value) -> "".equals(value) ? null : value);
    return fields;
  }
}
