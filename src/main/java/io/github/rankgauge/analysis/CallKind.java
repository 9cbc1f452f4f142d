package io.github.rankgauge.analysis;

import io.github.rankgauge.machine.Collective;
import io.github.rankgauge.mpi.internal.CollectiveKind;
import io.github.rankgauge.run.CallGroup;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What an MPI function does, as its name tells.
 *
 * @param collective which one, for those roles
 */
record CallKind(Role role, Optional<Collective> collective) {
  private static final Pattern POINT =
      Pattern.compile("(i?)(?:[bsr]?send|sendrecv(?:_replace)?|(m?recv))");
  private static final Pattern ONE_SIDED = Pattern.compile("r?(put|get|(get_)?accumulate)");
  private static final Pattern COMPLETION =
      Pattern.compile("(wait|test)(all|any|some)?|win_(fence|flush.*|unlock.*|complete|wait)");
  private static final Map<String, Collective> COLLECTIVES =
      Map.ofEntries(
          Map.entry("barrier", Collective.BARRIER),
          Map.entry("bcast", Collective.BROADCAST),
          Map.entry("reduce", Collective.REDUCE),
          Map.entry("scan", Collective.REDUCE),
          Map.entry("exscan", Collective.REDUCE),
          Map.entry("allreduce", Collective.ALL_REDUCE),
          Map.entry("reduce_scatter", Collective.REDUCE_SCATTER),
          Map.entry("gather", Collective.GATHER),
          Map.entry("scatter", Collective.GATHER),
          Map.entry("allgather", Collective.ALL_GATHER),
          Map.entry("alltoall", Collective.ALL_TO_ALL));

  enum Role {
    SEND,
    RECEIVE,
    /** It sends and receives, and ends when both have. */
    EXCHANGE,
    START_SEND,
    START_RECEIVE,
    /** It starts persistent requests, of which half are taken for receives. */
    START_BOTH,
    START_OTHER,
    COMPLETE,
    /** It waits for a message, and moves none. */
    PROBE,
    UNKNOWN;

    boolean starts() {
      return name().startsWith("START");
    }
  }

  static boolean accessesFile(String function) {
    return function.startsWith("MPI_File_");
  }

  static CallKind of(String function) {
    String name = function.toLowerCase(Locale.ROOT).replaceAll("^mpi_|_c$", "");
    Collective collective = COLLECTIVES.get(name.replaceAll("^i|([vw]|_block)$", ""));
    if (collective != null || name.matches("i?neighbor_all[a-z]+")) {
      return new CallKind(
          name.startsWith("i") ? Role.START_OTHER : Role.EXCHANGE, Optional.ofNullable(collective));
    }
    return new CallKind(roleOf(name), Optional.empty());
  }

  private static Role roleOf(String name) {
    Matcher point = POINT.matcher(name);
    if (point.matches()) {
      boolean starts = !point.group(1).isEmpty();
      if (name.contains("sendrecv")) {
        return starts ? Role.START_OTHER : Role.EXCHANGE;
      } else if (point.group(2) != null) {
        return starts ? Role.START_RECEIVE : Role.RECEIVE;
      }
      return starts ? Role.START_SEND : Role.SEND;
    } else if (ONE_SIDED.matcher(name).matches()) {
      return Role.START_OTHER;
    } else if (COMPLETION.matcher(name).matches()) {
      return Role.COMPLETE;
    } else if (name.matches("start(all)?")) {
      return Role.START_BOTH;
    }
    return name.matches("i?m?probe") ? Role.PROBE : Role.UNKNOWN;
  }

  /** The mean bytes of a group's calls, or of a block where a call is recorded with all of them. */
  long blockBytes(CallGroup group) {
    long bytes = Math.round(group.sums().meanBytes());
    boolean whole =
        collective.filter(kind -> CollectiveKind.of(kind).isRecordedWhole()).isPresent();
    return whole ? bytes / Math.max(1, group.commSize()) : bytes;
  }
}
