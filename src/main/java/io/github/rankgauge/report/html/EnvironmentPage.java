package io.github.rankgauge.report.html;

import io.github.rankgauge.environment.Environment;
import io.github.rankgauge.internal.Units;
import io.github.rankgauge.report.Tables;
import java.io.IOException;
import java.io.Writer;
import java.util.List;

/** A job's environment in HTML. */
public final class EnvironmentPage {
  static final String EXPLANATION =
      "How each rank was set up. A fact that differs between ranks has a row for each of its values.";

  private static final int MOST_ROWS = 500;

  private EnvironmentPage() {}

  /** A page of the warnings and the facts. */
  public static void write(Environment environment, Writer out) throws IOException {
    Html page = new Html("Environment");
    if (environment.problems().isEmpty()) {
      page.addLead("healthy", "No warnings.");
    }
    environment.problems().forEach(problem -> page.addWarning(problem.id(), problem.message()));
    page.beginSection(
        "facts",
        "Facts",
        EXPLANATION + " A rank is one process of the job, and a node is one computer.");
    page.addMarkup(tableOf(environment));
    page.writeTo(out);
  }

  static String tableOf(Environment environment) {
    List<List<String>> rows = Tables.rowsOf(environment);
    String rest =
        "The last %,d rows are left out here. With --format json, the command lists them all.";
    return new HtmlTable(
                "Facts",
                Column.code("Fact", ""),
                Column.text("Ranks", "those that have this value"),
                Column.text("Value", ""),
                Column.text("Differs", "between ranks"))
            .explainingRows((row, fact) -> meaningOf(fact))
            .markup(
                rows.stream()
                    .limit(MOST_ROWS)
                    .map(
                        row ->
                            List.of(
                                row.get(1),
                                row.get(2),
                                row.get(3),
                                row.get(0).isEmpty() ? "" : "yes"))
                    .toList())
        + (rows.size() > MOST_ROWS
            ? Html.element("p", "faint", Units.format(rest, rows.size() - MOST_ROWS))
            : "");
  }

  private static String meaningOf(String fact) {
    return switch (fact) {
      case "host" -> "the computer's name";
      case "node" -> "the computer's number in the job";
      case "ranksOnNode" -> "the ranks on that computer";
      case "jobId" -> "the batch system's or the launcher's name for the job";
      case "workingDirectory" -> "the folder in which the rank runs";
      case "libraryPath" -> "where it looks for libraries";
      case "clockSource" -> "the clock that the system reads";
      case "rankgaugeVersion" -> "the version that measured it";
      case "cpus" -> "the hardware threads on which it may run";
      case "cores" -> "the cores that those belong to";
      case "numaNode" -> "the bank of memory nearest to them";
      case "nodeCpus" -> "the hardware threads of the whole computer";
      case "nodeMemory" -> "the most memory that it may use";
      case "memoryGroup" -> "the processes that share that limit";
      case "threads" -> "the most threads that work together in it";
      case "mpiLibrary", "mpiLibraryFile" -> "the MPI that it uses";
      case "mpiThreadLevel" -> "which of its threads may call MPI";
      case "mpiTransport" -> "the ways in which MPI moves messages";
      case "mpiEagerLimits" ->
          "the largest messages that are sent without waiting for the receiver";
      case "mpiWaitMode" -> "whether a waiting rank gives up its core";
      case "networkAdapter" -> "the network hardware";
      case "jvmVersion" -> "the version of Java";
      case "jvmHeap" -> "the most memory for Java's objects";
      case "jvmCollector" -> "the method by which Java frees memory";
      case "gpus" -> "the GPUs that it sees";
      case "gpusInUse" -> "the GPUs that it uses";
      default -> "an environment variable";
    };
  }
}
