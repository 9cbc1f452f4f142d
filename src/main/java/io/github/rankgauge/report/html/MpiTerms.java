package io.github.rankgauge.report.html;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What an MPI function does, in plain words. */
final class MpiTerms {
  /** By the name in lower case and without MPI_; the first that matches counts. */
  private static final List<Map.Entry<Pattern, String>> MEANINGS =
      Stream.of(
              "i[bsr]?send: starts to send a message",
              "im?recv: starts to receive a message",
              "[bsr]?send: sends a message to one rank",
              "m?recv: waits for a message, and receives it",
              "i?sendrecv.*: sends one message, and receives another",
              "wait.*: waits for transfers that were started earlier",
              "test.*|request_get_status|parrived: asks whether a started transfer has ended",
              "im?probe: asks whether a message has come",
              "m?probe: waits until a message has come",
              "start(all)?: starts transfers that were prepared earlier",
              ".*_init: prepares a transfer for repeated use",
              "i?barrier: waits until all ranks have arrived",
              "i?bcast: sends one rank's data to all ranks",
              "i?allreduce: combines all ranks' values, as in a sum, for all of them",
              "i?reduce: combines all ranks' values, as in a sum, for one rank",
              "i?reduce_scatter.*: combines all ranks' values, and gives each a part",
              "i?(ex)?scan: gives each rank the combined values of those up to it",
              "i?allgather.*: gives every rank the data of all",
              "i?gather.*: collects all ranks' data on one rank",
              "i?scatter.*: deals out one rank's data to all ranks",
              "i?alltoall.*: every rank sends a block to every other",
              "i?neighbor_.*: exchanges data with neighbouring ranks",
              "r?(put|get|(get_)?accumulate)|fetch_and_op|compare_and_swap: reads or changes another rank's memory",
              "win_.*: sets up or orders access to other ranks' memory",
              "file_i?read.*: reads from a file",
              "file_i?write.*: writes to a file",
              "file_.*: opens, closes or sets up a file",
              "finalize: ends MPI, once all ranks have come to their end",
              "comm_(rank|size): asks for this rank's number, or how many ranks there are",
              "(inter)?comm_.*|group_.*: makes, frees or looks at a group of ranks",
              "cart.*|(dist_)?graph.*|dims_create: arranges ranks in a grid or a graph, or looks them up there",
              "type_.*|(un)?pack.*|get_(count|elements.*|address): describes or packs data for a message")
          .map(line -> line.split(": ", 2))
          .map(parts -> Map.entry(Pattern.compile(parts[0]), parts[1]))
          .toList();

  private MpiTerms() {}

  static String of(String function) {
    String name = function.toLowerCase(Locale.ROOT).replaceAll("^mpi_|_c$", "");
    return MEANINGS.stream()
        .filter(meaning -> meaning.getKey().matcher(name).matches())
        .map(Map.Entry::getValue)
        .findFirst()
        .orElse("sets up MPI, or asks it something");
  }
}
