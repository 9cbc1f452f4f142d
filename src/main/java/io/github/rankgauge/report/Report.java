package io.github.rankgauge.report;

import io.github.rankgauge.metrics.Metrics;
import io.github.rankgauge.metrics.Model;
import io.github.rankgauge.monitor.internal.RegionResult;
import io.github.rankgauge.monitor.internal.Run;

/**
 * A run, and how to look at it.
 *
 * @param region the region that the findings and the text are about
 */
public record Report(Run run, Model model, String region) {
  /** The whole run in the default model. */
  public Report(Run run) {
    this(run, Model.HYBRID_V2, Run.GLOBAL);
  }

  /** The chosen region's metrics. */
  public Metrics metrics() {
    return metricsOf(region);
  }

  Metrics metricsOf(String name) {
    return new Metrics(name, resultOf(name).totals(), model);
  }

  RegionResult result() {
    return resultOf(region);
  }

  RegionResult resultOf(String name) {
    return run.region(name);
  }

  boolean isWholeRun() {
    return region.equals(Run.GLOBAL);
  }
}
