package io.github.rankgauge.report;

import io.github.rankgauge.internal.Printable;
import io.github.rankgauge.internal.Units;
import io.github.rankgauge.run.RankGroup;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The words for a group of ranks that are in the same place. */
public final class GroupRows {
  private static final int RANKS_WIDTH = 60;

  private GroupRows() {}

  /** Its ranks, where they are, the details of their call, whom they wait for, and since when. */
  public static List<String> of(RankGroup group) {
    return List.of(
        Printable.shortened(group.ranks(), RANKS_WIDTH),
        placeOf(group),
        detailsOf(group),
        Printable.shortened(group.waitsFor(), RANKS_WIDTH),
        group.nanos() == 0 ? "" : Units.duration(group.nanos()));
  }

  private static String placeOf(RankGroup group) {
    String what =
        switch (group.activity()) {
          case "mpi", "finalizing" -> "in " + group.function();
          case "polling", "after" -> group.activity() + " " + group.function();
          case "running" -> "making progress";
          case "sleeping" -> "waiting outside MPI";
          case "io" -> "in I/O";
          case "exited" -> "exited without MPI_Finalize";
          case "unknown" -> "not known";
          case "late" ->
              "no recent news" + (group.function().isEmpty() ? "" : "; was in " + group.function());
          default -> group.activity();
        };
    return Printable.of(what + (group.site().isEmpty() ? "" : " at " + group.site()));
  }

  private static String detailsOf(RankGroup group) {
    String peer =
        group.tag().isEmpty() && !group.function().matches(".*(Wait|Test|end|ecv|robe).*")
            ? "root "
            : "peer ";
    return Stream.of(
            group.communicator(),
            group.peer().isEmpty() ? "" : peer + Printable.shortened(group.peer(), RANKS_WIDTH / 3),
            group.tag().isEmpty() ? "" : "tag " + group.tag())
        .filter(part -> !part.isEmpty())
        .map(Printable::of)
        .collect(Collectors.joining(", "));
  }
}
