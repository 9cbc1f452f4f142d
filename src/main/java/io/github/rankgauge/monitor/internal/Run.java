package io.github.rankgauge.monitor.internal;

import java.util.List;
import java.util.Map;

/**
 * The record of a run.
 *
 * @param complete whether the job ended normally
 * @param written when, in ISO 8601
 * @param hosts each node's name
 * @param nodeOfRank each rank's index into {@code hosts}
 * @param regions by name; {@link #GLOBAL} is always there
 * @param calls by MPI function
 */
public record Run(
    String rankgaugeVersion,
    boolean complete,
    String program,
    String written,
    List<String> hosts,
    List<Integer> nodeOfRank,
    Map<String, RegionResult> regions,
    Map<String, List<CallGroup>> calls) {
  /** The region that is the whole run. */
  public static final String GLOBAL = "Global";

  /** The name of a rank's node. */
  public String hostOf(int rank) {
    return hosts.get(nodeOfRank.get(rank));
  }
}
