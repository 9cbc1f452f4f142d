package io.github.rankgauge.profile;

import io.github.rankgauge.internal.Printable;
import io.github.rankgauge.internal.Units;
import io.github.rankgauge.mpi.Comm;
import io.github.rankgauge.mpi.internal.Agreement;
import io.github.rankgauge.natives.Pause;
import io.github.rankgauge.storage.WholeFile;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * The call trees of all ranks as one, with statistics over the ranks. Nodes are numbered depth
 * first from the root, 0, and the result does not depend on who merged what.
 */
public final class Profile {
  /** The metric that every profile has: the part of its first metric that lies outside MPI. */
  public static final String WORK = "work";

  /** Of a job with native ranks: the part of {@link #WORK} on the thread that has started MPI. */
  public static final String MAIN_THREAD_WORK = "mainThreadWork";

  private static final int SHOWN = 5;

  private final CallTree tree;
  private final int ranks;
  private final List<String> metrics;
  private final List<Statistics> statistics;
  private final List<SourceLine> lines;

  /**
   * A call path on which some ranks work longer than others.
   *
   * @param saving what balancing it would save, in the profile's unit
   * @param work the node's inclusive {@link #WORK}, or {@link #MAIN_THREAD_WORK} where there is
   *     that
   */
  public record Imbalance(int node, double saving, Statistic work) {}

  /** {@code statistics} has each metric's inclusive ones, and then its exclusive ones. */
  Profile(
      CallTree tree,
      int ranks,
      List<String> metrics,
      List<Statistics> statistics,
      List<SourceLine> lines) {
    this.lines = lines;
    this.tree = tree;
    this.ranks = ranks;
    this.metrics = metrics;
    this.statistics = statistics;
  }

  /** Merges trees with the same metrics, one for each rank. It needs no MPI. */
  public static Profile of(List<CallTree> ofRanks) {
    Merger merger = new Merger(ofRanks.isEmpty() ? List.of() : ofRanks.get(0).metrics());
    for (int rank = 0; rank < ofRanks.size(); rank++) {
      merger.add(rank, ofRanks.get(rank));
    }
    return merger.finish();
  }

  /** Merges each rank's tree, for rank 0. Collective. */
  public static Optional<Profile> merge(Comm comm, CallTree own) {
    try (Pause pause = new Pause()) {
      Optional<String> mistake = Agreement.difference(comm, own.metrics().toString());
      if (mistake.isPresent()) {
        throw new IllegalArgumentException("The trees' metrics differ: " + mistake.get());
      }
      Merger merger = new Merger(own.metrics());
      try {
        merger.add(comm.rank(), own);
      } catch (IllegalArgumentException tooLarge) {
        mistake = Optional.of(String.valueOf(tooLarge.getMessage()));
      }
      Agreement.refuse(comm, mistake, IllegalArgumentException::new);
      return merger.finish(comm);
    }
  }

  /**
   * Merges JFR recordings or collapsed stacks, one file for each rank. One path may also be a saved
   * profile, or a run that has one.
   *
   * @param warnings gets a line for each file that has no samples
   */
  public static Profile read(List<Path> files, Consumer<String> warnings) throws IOException {
    return ProfileReader.read(files, warnings);
  }

  /** The same, with the files shared among the ranks, for rank 0. Collective; all throw alike. */
  public static Optional<Profile> read(Comm comm, List<Path> files, Consumer<String> warnings)
      throws IOException {
    try (Pause pause = new Pause()) {
      return ProfileReader.read(comm, files, warnings);
    }
  }

  /** Writes the profile as JSON, for {@code rankgauge profile}. */
  public void save(Path file) throws IOException {
    WholeFile.write(file, this::writeJson);
  }

  /** Writes what {@link #save} does, and leaves the writer open. */
  public void writeJson(Writer out) throws IOException {
    ProfileFile.write(this, out);
  }

  /** The number of ranks. */
  public int ranks() {
    return ranks;
  }

  /** The trees' metrics, and last {@link #WORK}. */
  public List<String> metrics() {
    return metrics;
  }

  /** The first metric: {@code nanoseconds} for a sampled job, and {@code samples} for files. */
  public String unit() {
    return metrics.get(0);
  }

  /** Whether that unit is nanoseconds. */
  public boolean isTime() {
    return unit().equals(Profiler.UNIT);
  }

  /** The number of nodes. */
  public int size() {
    return tree.size();
  }

  /** A node's parent; -1 for the root. */
  public int parent(int node) {
    return tree.parent(node);
  }

  /** A node's function. */
  public String frame(int node) {
    return tree.frame(node);
  }

  /** Whether a node's function is the program's own, and not a library's or unnamed. */
  public boolean isOwnCode(int node) {
    return !CodeFrame.isForeign(frame(node));
  }

  /** The frames from below the root down to a node. */
  public List<String> path(int node) {
    return tree.path(node);
  }

  /** The first metric of a node and all below it. */
  public Statistic inclusive(int node) {
    return statistics.get(0).of(Objects.checkIndex(node, size()));
  }

  /** Any metric of a node and all below it. */
  public Statistic inclusive(int node, String metric) {
    return statistics.get(2 * indexOf(metric)).of(Objects.checkIndex(node, size()));
  }

  /** The first metric of a node alone. */
  public Statistic exclusive(int node) {
    return statistics.get(1).of(Objects.checkIndex(node, size()));
  }

  /** Any metric of a node alone. */
  public Statistic exclusive(int node, String metric) {
    return statistics.get(2 * indexOf(metric) + 1).of(Objects.checkIndex(node, size()));
  }

  /** How much of the first metric lies in MPI, summed over the ranks. */
  public long inMpi() {
    return inclusive(CallTree.ROOT).sum() - inclusive(CallTree.ROOT, WORK).sum();
  }

  /** The call paths whose uneven work makes the other ranks wait, the largest saving first. */
  public List<Imbalance> imbalances() {
    return Imbalances.of(this);
  }

  /** The lines of the program's own code, the costliest first; none without debug information. */
  public List<SourceLine> lines() {
    return lines;
  }

  /** The most uneven line of a loss's function, or of the nearest caller that has lines. */
  public Optional<SourceLine> lineOf(Imbalance loss) {
    for (int node = loss.node(); node > CallTree.ROOT; node = parent(node)) {
      String function = frame(node);
      Optional<SourceLine> line =
          lines.stream()
              .filter(any -> any.function().equals(function) && any.exclusive().excess() > 0)
              .max(Comparator.comparingDouble(any -> any.exclusive().excess()));
      if ((line.isPresent() && !hasOwnCaller(node)) || isOwnCode(node)) {
        return line;
      }
    }
    return Optional.empty();
  }

  /** An amount of the first metric for people, such as {@code 1.25 s}. */
  public String format(double amount) {
    return isTime()
        ? Units.time(amount)
        : Units.format(amount >= 100 || amount == Math.rint(amount) ? "%,.0f" : "%.1f", amount);
  }

  /** The total, and the largest imbalances. */
  @Override
  public String toString() {
    StringJoiner lines = new StringJoiner("\n");
    String suffix = isTime() ? "" : " " + Printable.of(unit());
    lines.add(
        "%s%s summed over %s, %s of it in MPI; %s"
            .formatted(
                format((double) inclusive(CallTree.ROOT).sum()),
                suffix,
                Units.count(ranks, "rank"),
                format((double) inMpi()),
                Units.count(size(), "call path")));
    for (Imbalance uneven : imbalances().stream().limit(SHOWN).toList()) {
      String frame = Printable.of(frame(uneven.node()));
      lines.add(
          "Balancing %s would save %s%s: rank %s has most"
              .formatted(frame, format(uneven.saving()), suffix, uneven.work().maxRank()));
    }
    return lines.toString();
  }

  private boolean hasOwnCaller(int node) {
    return IntStream.iterate(parent(node), at -> at > CallTree.ROOT, this::parent)
        .anyMatch(this::isOwnCode);
  }

  private int indexOf(String metric) {
    if (!metrics.contains(metric)) {
      throw new IllegalArgumentException("There is no metric '" + metric + "' among " + metrics);
    }
    return metrics.indexOf(metric);
  }
}
