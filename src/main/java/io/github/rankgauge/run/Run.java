package io.github.rankgauge.run;

import io.github.rankgauge.environment.Environment;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * The record of a run.
 *
 * @param ending empty if the job ended normally
 * @param written when, in ISO 8601
 * @param hosts each node's name
 * @param nodeOfRank each rank's index into {@code hosts}
 * @param regions by name; {@link #GLOBAL} is always there
 * @param calls by MPI function
 * @param traffic by sender and then by receiver; empty also if it was not recorded
 * @param files the costliest first; likewise
 */
public record Run(
    Origin origin,
    Optional<Ending> ending,
    String program,
    String written,
    List<String> hosts,
    List<Integer> nodeOfRank,
    Map<String, RegionResult> regions,
    Map<String, List<CallGroup>> calls,
    Environment environment,
    States states,
    List<Traffic> traffic,
    List<FileUse> files,
    MemoryGrowth memory) {
  /** The region that is the whole run. */
  public static final String GLOBAL = "Global";

  /** The limit of a file. */
  public static final int MOST_RANKS = 10_000_000;

  /** Stands for the name of a node that a file does not tell. */
  public static final String UNKNOWN_HOST = "unknown";

  /**
   * What measured a run. One of the two versions is empty.
   *
   * @param countsIdleWorkersTwice whether workers that idle during MPI are in mpiTime too
   * @param cpu the processor of rank 0, or empty
   * @param job the probe's id of the job, or empty
   * @param mayHaveStacks false if a stacks.bin beside the run is known to be another's
   */
  public record Origin(
      String rankgaugeVersion,
      String dlbVersion,
      boolean countsIdleWorkersTwice,
      String cpu,
      String job,
      boolean mayHaveStacks) {}

  /** Keeps unmodifiable copies, in the given order. */
  public Run {
    hosts = List.copyOf(hosts);
    nodeOfRank = List.copyOf(nodeOfRank);
    traffic = List.copyOf(traffic);
    files = List.copyOf(files);
    regions = Collections.unmodifiableMap(new LinkedHashMap<>(regions));
    calls = new LinkedHashMap<>(calls);
    calls.replaceAll((function, groups) -> List.copyOf(groups));
    calls = Collections.unmodifiableMap(calls);
  }

  /** Whether the job ended normally. */
  public boolean complete() {
    return ending.isEmpty();
  }

  /** What the job was in until it was ended. */
  public Optional<Verdict> hang() {
    return ending.flatMap(Ending::hang);
  }

  /** A region that the run has. */
  public RegionResult region(String name) {
    return Objects.requireNonNull(regions.get(name), name);
  }

  /**
   * For how many nanoseconds a region outlived the first rank that died, which says nothing of the
   * program.
   */
  public double timeAfterFirstExit(String region) {
    LongSummaryStatistics lives =
        Arrays.stream(region(region).ranks().column("elapsedTime")).summaryStatistics();
    return complete() || lives.getCount() == 0 ? 0 : (double) (lives.getMax() - lives.getMin());
  }

  /** The name of a rank's node. */
  public String hostOf(int rank) {
    return hosts.get(nodeOfRank.get(rank));
  }
}
