package io.github.rankgauge.cli;

import io.github.rankgauge.metrics.Model;
import io.github.rankgauge.run.Run;
import java.util.Collection;
import java.util.stream.Collectors;
import picocli.CommandLine.Option;

/** The options that say how to look at a run. */
final class View {
  private static final int REGIONS_LISTED = 10;

  @Option(
      names = "--model",
      paramLabel = "MODEL",
      description = "hybrid-v2 (the default), hybrid-v1 or mpi.")
  private Model model = Model.HYBRID_V2;

  @Option(
      names = "--region",
      paramLabel = "NAME",
      description = "Look at this region, not the whole run.")
  private String region = Run.GLOBAL;

  Model model() {
    return model;
  }

  /**
   * The chosen region. If it is missing, {@code complaint} gets its name and some of the others.
   */
  @SuppressWarnings("AnnotateFormatMethod")
  String regionAmong(Collection<String> regions, String complaint) {
    if (!regions.contains(region)) {
      String more = regions.size() > REGIONS_LISTED ? " and more" : "";
      String some =
          regions.stream().limit(REGIONS_LISTED).collect(Collectors.joining(", ", "", more));
      throw CommandException.wrongUsage(complaint.formatted(region, some));
    }
    return region;
  }
}
