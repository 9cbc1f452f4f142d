package io.github.rankgauge.profile;

import io.github.rankgauge.mpi.Comm;
import io.github.rankgauge.mpi.TreeReduction;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Turns ranks' trees into a profile. A process adds its share of them, one at a time. Then the
 * processes agree on one tree, and reduce their sums in its numbering.
 */
final class Merger {
  private static final Pattern MPI =
      Pattern.compile(
          "(.*[.`])?P?MPI_[A-Z]\\w*|p?mpi_\\w+_|mpi\\.[A-Z]\\w*\\.\\w+|io\\.github\\.rankgauge\\.natives\\.Binding\\..*|\\[MPI.*");

  private static final String OF_LINES = "cost";

  private final CallTree union = new CallTree();
  private final List<Integer> ranks = new ArrayList<>();
  private final List<String> metrics;

  /** For each metric, the inclusive values and then the exclusive. */
  private final List<NodeSums> sums;

  /** Merges the trees' lines likewise; null in the merger that does so. */
  private final @Nullable Merger ofLines;

  Merger(List<String> ofTrees) {
    this(ofTrees, new Merger(List.of(OF_LINES), null));
  }

  private Merger(List<String> ofTrees, @Nullable Merger ofLines) {
    this.ofLines = ofLines;
    if (ofTrees.isEmpty() || ofTrees.contains(Profile.WORK)) {
      throw new IllegalArgumentException("A tree needs a metric, and none called " + Profile.WORK);
    }
    metrics = Stream.concat(ofTrees.stream(), Stream.of(Profile.WORK)).toList();
    sums = Stream.generate(NodeSums::new).limit(2L * metrics.size()).toList();
  }

  static boolean isMpi(String frame) {
    return (frame.contains("MPI") || frame.contains("mpi") || frame.contains("Binding"))
        && MPI.matcher(frame).matches();
  }

  /** Ranks come in rising order. */
  void add(int rank, CallTree tree) {
    int work = metrics.size() - 1;
    if (!tree.metrics().equals(metrics.subList(0, work))) {
      throw new IllegalArgumentException(
          "Rank " + rank + " has " + tree.metrics() + ", and not " + metrics.subList(0, work));
    }
    int[] places = union.include(tree);
    boolean[] inMpi = tree.within(Merger::isMpi);
    long[] values = new long[tree.size()];
    for (int metric = 0; metric <= work; metric++) {
      for (int node = 0; node < values.length; node++) {
        values[node] =
            metric < work ? tree.value(node, metric) : inMpi[node] ? 0 : tree.value(node, 0);
      }
      sums.get(2 * metric + 1).add(rank, values, places, union.size());
      for (int node = values.length - 1; node > CallTree.ROOT; node--) {
        values[tree.parent(node)] += values[node];
        if (values[tree.parent(node)] < 0) {
          throw new IllegalArgumentException("The sum of rank " + rank + " exceeds 63 bits");
        }
      }
      sums.get(2 * metric).add(rank, values, places, union.size());
    }
    ranks.add(rank);
    if (ofLines != null) {
      ofLines.add(rank, tree.byLine(OF_LINES));
    }
  }

  /** With no other process. */
  Profile finish() {
    return profileOf(
        renumbered(union.canonical()), Optional.ofNullable(ofLines).map(Merger::finish));
  }

  /** Collective; the result is rank 0's. */
  Optional<Profile> finish(Comm comm) {
    Optional<CallTree> whole =
        TreeReduction.reduce(
            comm,
            new CallTree().merge(union),
            CallTree::pack,
            (tree, packed) -> tree.merge(CallTree.unpack(packed)));
    CallTree canonical =
        renumbered(
            TreeReduction.broadcast(
                comm, whole.map(CallTree::canonical), CallTree::pack, CallTree::unpack));
    for (int i = 0; i < sums.size(); i++) {
      int id = i;
      TreeReduction.reduce(
          comm, sums.get(id), one -> one.pack(id), (one, packed) -> one.merge(id, packed));
    }
    Optional<Profile> lines = ofLines == null ? Optional.empty() : ofLines.finish(comm);
    return whole.map(any -> profileOf(canonical, lines));
  }

  private CallTree renumbered(CallTree canonical) {
    int[] places = canonical.include(union);
    sums.forEach(one -> one.renumber(ranks, places, canonical.size()));
    return canonical;
  }

  private Profile profileOf(CallTree canonical, Optional<Profile> lines) {
    return new Profile(
        canonical,
        sums.get(0).ranks(),
        metrics,
        sums.stream().map(NodeSums::finish).toList(),
        lines.map(Merger::linesIn).orElse(List.of()));
  }

  private static List<SourceLine> linesIn(Profile flat) {
    return IntStream.range(1, flat.size())
        .mapToObj(node -> SourceLine.of(flat.frame(node), flat.exclusive(node)))
        .sorted(Comparator.comparingLong(line -> -line.exclusive().sum()))
        .toList();
  }
}
