package io.github.rankgauge.analysis;

import io.github.rankgauge.metrics.Metrics;
import io.github.rankgauge.metrics.Model;
import io.github.rankgauge.run.Run;
import java.util.Optional;

/** A run, with what its state samples say. That is costly, so it is worked out once. */
record SampledRun(Run run, Optional<Timeline> timeline, Optional<TransferEstimates> transfers) {
  static SampledRun of(Run run) {
    Optional<Timeline> timeline = Timeline.of(run);
    return new SampledRun(run, timeline, timeline.map(known -> new TransferEstimates(run, known)));
  }

  Metrics metricsOf(String region, Model model) {
    return new Metrics(
        region, run.region(region).totals(), model, transfers.flatMap(all -> all.of(region)));
  }
}
