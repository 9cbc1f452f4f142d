package io.github.rankgauge.report.html;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The MPI function behind a method of Rankgauge's binding, or of a package {@code mpi}. */
final class JavaMpiNames {
  private static final Pattern METHOD =
      Pattern.compile(
          "(?:io[./]github[./]rankgauge[./](?:mpi|collectives)|mpi)[./]([A-Z]\\w*)\\.(\\w+)");

  /** From Java's words in lower case to MPI's, in this order. */
  private static final List<Map.Entry<String, String>> WORDS =
      List.of(
          Map.entry("objects?$|interruptibly$", ""),
          Map.entry("^await|^waitfor$", "wait"),
          Map.entry("^start(?!all$|$)|^try", "i"),
          Map.entry("^prepare(.+)|^(.+)init$", "$1$2_init"),
          Map.entry("receive", "recv"),
          Map.entry("broadcast", "bcast"),
          Map.entry("sendsynchronous", "ssend"),
          Map.entry("sendbuffered", "bsend"),
          Map.entry("sendready", "rsend"),
          Map.entry("matchedprobe", "mprobe"),
          Map.entry("exclusivescan", "exscan"),
          Map.entry("reduce_?scatter(v|block)?", "reduce_scatter"),
          Map.entry("neighbor", "neighbor_"));

  private static final Pattern COMMUNICATION =
      Pattern.compile(
          "i?([bsr]?send|recv|sendrecv|m?probe|barrier|bcast|(all)?reduce|reduce_scatter|(ex)?scan|(gather|scatter)v?|(neighbor_)?all(gather|toall)[vw]?)(_init)?|(wait|test)(all|any|some)?|start(all)?");

  private JavaMpiNames() {}

  /** Empty for any other frame. */
  static Optional<String> of(String frame) {
    Matcher method = METHOD.matcher(frame);
    if (!method.matches()) {
      return Optional.empty();
    }
    String type = method.group(1);
    String name = method.group(2).toLowerCase(Locale.ROOT);
    if (type.endsWith("File")) {
      return Optional.of(name.replaceFirst("^start", "i"))
          .filter(access -> access.matches("i?(read|write)(at)?(all|shared|ordered)?"))
          .map(access -> "MPI_File_" + access.replaceAll("at|all|shared|ordered", "_$0"));
    } else if (type.contains("Win")) {
      return Optional.of(name)
          .filter(call -> call.matches("put|get|accumulate|fence|lock|unlock|flush"))
          .map(call -> call.matches("put|get|accumulate") ? named(call) : "MPI_Win_" + call);
    }
    for (Map.Entry<String, String> word : WORDS) {
      name = name.replaceFirst(word.getKey(), word.getValue());
    }
    return Optional.of(name).filter(COMMUNICATION.asMatchPredicate()).map(JavaMpiNames::named);
  }

  private static String named(String function) {
    return "MPI_" + Character.toUpperCase(function.charAt(0)) + function.substring(1);
  }
}
