package io.github.rankgauge.analysis;

import io.github.rankgauge.environment.Environment;
import io.github.rankgauge.internal.Ranges;
import io.github.rankgauge.internal.Units;
import io.github.rankgauge.run.Ending;
import io.github.rankgauge.run.MemoryGrowth;
import io.github.rankgauge.run.RankTable;
import io.github.rankgauge.run.Run;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The finding {@code memory}, which costs no time; docs/diagnosis.md has the rules. */
final class MemoryFindings {
  private static final double NEAR_LIMIT = 0.85;
  private static final long LEAST_EXCESS = 100 << 20;
  private static final long LEAST_GROWTH = 32 << 20;

  /** The first quarter is the program's set-up. */
  private static final int AFTER_SET_UP = 1;

  private static final String USE_LESS =
      "Ask for more memory, put fewer ranks on a node, or keep less on that rank.";

  private final Run run;
  private final RankTable ranks;
  private final long[] peaks;
  private final Map<String, String[]> facts = new HashMap<>();

  MemoryFindings(Run run) {
    this.run = run;
    ranks = run.region(Run.GLOBAL).ranks();
    peaks = ranks.column("peakMemory");
  }

  Optional<Finding> killed() {
    return run.ending()
        .flatMap(Ending::killedForMemory)
        .map(
            rank ->
                finding(
                    IntStream.of(rank),
                    "Rank " + rank + " was killed for lack of memory.",
                    Evidence.joined(
                        rows()
                            .filter(row -> ranks.rankAt(row) == rank)
                            .mapToObj(
                                row -> "It had at least " + Units.bytes((double) peaks[row]) + ".")
                            .findAny()
                            .orElse(""),
                        limitOf(rank) > 0
                            ? "The limit is " + Units.bytes((double) limitOf(rank)) + "."
                            : ""),
                    USE_LESS));
  }

  /** The most pressing of the other cases. */
  Optional<Finding> risk() {
    return nearLimit().or(this::growing).or(this::aboveOthers);
  }

  private Optional<Finding> nearLimit() {
    return rows()
        .boxed()
        .collect(
            Collectors.groupingBy(
                row ->
                    List.of(
                        run.nodeOfRank().get(ranks.rankAt(row)),
                        fact(ranks.rankAt(row), "memoryGroup"))))
        .values()
        .stream()
        .max(Comparator.comparingDouble(this::shareOfLimit))
        .filter(sharers -> shareOfLimit(sharers) >= NEAR_LIMIT)
        .map(
            sharers -> {
              int largest =
                  sharers.stream().max(Comparator.comparingLong(row -> peaks[row])).orElseThrow();
              int rank = ranks.rankAt(largest);
              return finding(
                  IntStream.of(rank),
                  Units.format(
                      "Memory is near its limit: rank %d has %s.",
                      rank, Units.bytes((double) peaks[largest])),
                  Units.format(
                      "The peaks of the %s under that limit add up to %.0f%% of its %s.",
                      Units.count(sharers.size(), "rank"),
                      100 * shareOfLimit(sharers),
                      Units.bytes((double) limitOf(rank))),
                  USE_LESS);
            });
  }

  private double shareOfLimit(List<Integer> sharers) {
    long limit = limitOf(ranks.rankAt(sharers.get(0)));
    return limit == 0
        ? 0
        : sharers.stream().mapToDouble(row -> (double) peaks[row]).sum() / (double) limit;
  }

  private Optional<Finding> growing() {
    MemoryGrowth memory = run.memory();
    int[] rows = IntStream.range(0, memory.ranks().length).filter(this::growsSteadily).toArray();
    return Arrays.stream(rows)
        .boxed()
        .max(Comparator.comparingLong(this::growthOf))
        .map(
            row ->
                finding(
                    Arrays.stream(rows).map(any -> (int) memory.ranks()[any]),
                    Units.format(
                        "Memory grows steadily: rank %d goes from %s to %s after the first quarter of the run.",
                        memory.ranks()[row],
                        Units.bytes((double) memory.peak(row, AFTER_SET_UP)),
                        Units.bytes((double) memory.peak(row, MemoryGrowth.STEPS - 1))),
                    "",
                    "Look for what each step allocates and never frees, MPI's requests and datatypes included."));
  }

  private long growthOf(int row) {
    return run.memory().peak(row, MemoryGrowth.STEPS - 1) - run.memory().peak(row, AFTER_SET_UP);
  }

  private boolean growsSteadily(int row) {
    MemoryGrowth memory = run.memory();
    int steps = MemoryGrowth.STEPS - 1 - AFTER_SET_UP;
    long growing =
        IntStream.range(AFTER_SET_UP, MemoryGrowth.STEPS - 1)
            .filter(
                step ->
                    memory.peak(row, step + 1) - memory.peak(row, step) > growthOf(row) / steps / 3)
            .count();
    return growthOf(row) >= Math.max(LEAST_GROWTH, memory.peak(row, AFTER_SET_UP) / 4)
        && growing >= steps - 1
        && !isJvm((int) memory.ranks()[row]);
  }

  private Optional<Finding> aboveOthers() {
    long median =
        Arrays.stream(peaks).sorted().skip(Math.max(0, peaks.length - 1) / 2).findFirst().orElse(0);
    int[] rows =
        rows()
            .filter(
                row ->
                    median > 0
                        && peaks[row] - median >= Math.max(median, LEAST_EXCESS)
                        && !isJvm(ranks.rankAt(row)))
            .toArray();
    return Arrays.stream(rows)
        .boxed()
        .max(Comparator.comparingLong(row -> peaks[row]))
        .map(
            row ->
                finding(
                    Arrays.stream(rows).map(ranks::rankAt),
                    Units.format(
                        "Memory is uneven: rank %d has %s, and the median rank %s.",
                        ranks.rankAt(row),
                        Units.bytes((double) peaks[row]),
                        Units.bytes((double) median)),
                    "",
                    "Spread the data that only that rank holds, such as a gathered array."));
  }

  /** Its heap grows until the collector has a reason to run. */
  private boolean isJvm(int rank) {
    return !fact(rank, "jvmVersion").isEmpty();
  }

  private long limitOf(int rank) {
    String bytes = fact(rank, "nodeMemory");
    return bytes.matches("\\d{1,18}") ? Long.parseLong(bytes) : 0;
  }

  private String fact(int rank, String name) {
    return facts.computeIfAbsent(name, this::byRank)[rank];
  }

  private String[] byRank(String name) {
    String[] values = new String[run.nodeOfRank().size()];
    Arrays.fill(values, "");
    for (Environment.Value value : run.environment().facts().getOrDefault(name, List.of())) {
      value.ranks().stream().forEach(rank -> values[rank] = value.text().orElse(""));
    }
    return values;
  }

  private IntStream rows() {
    return IntStream.range(0, peaks.length);
  }

  private static Finding finding(
      IntStream named, String message, String evidence, String nextStep) {
    return new Finding(
        "memory",
        0,
        message,
        evidence,
        nextStep,
        Optional.of(Ranges.of(named).toString()),
        Optional.empty(),
        false);
  }
}
