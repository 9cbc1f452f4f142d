package io.github.rankgauge.profile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.github.rankgauge.mpi.Comm;
import io.github.rankgauge.mpi.MpiException;
import io.github.rankgauge.mpi.TreeReduction;
import io.github.rankgauge.report.export.ProfileExports;
import io.github.rankgauge.storage.WholeFile;
import io.github.rankgauge.testing.Scenarios;
import io.github.rankgauge.testing.Site;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

class MergeTest {
  @TestFactory
  Stream<DynamicTest> onEightRanks(@TempDir Path folder) {
    return Scenarios.run(List.of(Site.OPEN_MPI_4), MergeTest.class, 8, folder);
  }

  @Property(seed = "8", tries = 100)
  void statisticsAreThoseOfEveryRanksOwnValue(@ForAll long seed) {
    List<CallTree> trees = trees(seed, 1 + Math.floorMod(seed, 6));
    Profile profile = Profile.of(trees);
    for (int node = 0; node < profile.size(); node++) {
      List<String> path = profile.path(node);
      assertStatistic(profile.exclusive(node), trees, 0, path::equals);
      Predicate<List<String>> below =
          other -> other.size() >= path.size() && other.subList(0, path.size()).equals(path);
      assertStatistic(profile.inclusive(node, "bytes"), trees, 1, below);
      assertStatistic(
          profile.inclusive(node, Profile.WORK),
          trees,
          0,
          below.and(other -> !other.contains("MPI_Send")));
    }
  }

  @Property(seed = "9")
  void aPackedTreeComesBackWholeOrIsRefused(@ForAll long seed) {
    CallTree tree = trees(seed, 1).get(0);
    byte[] packed = tree.pack();
    assertThat(CallTree.unpack(packed).pack()).isEqualTo(packed);
    assertThat(Profile.of(List.of(CallTree.unpack(packed).merge(tree))).inclusive(0).sum())
        .isEqualTo(2 * Profile.of(List.of(tree)).inclusive(0).sum());
    Random random = new Random(seed);
    byte[] cut = Arrays.copyOf(packed, random.nextInt(packed.length));
    packed[random.nextInt(packed.length)] ^= (byte) (1 << random.nextInt(8));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> CallTree.unpack(cut))
        .withMessageContaining("damaged");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> CallTree.unpack(packed))
        .withMessageContaining("damaged");
  }

  @Test
  void aHugeCountAndAnotherMetricAreRefusedDespiteARightChecksum() {
    byte[] huge = Packed.end(Packed.begin(Packed.TREE, 4).putInt(Integer.MAX_VALUE));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> CallTree.unpack(huge))
        .withMessageContaining("exceeds its length");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new NodeSums().merge(1, new NodeSums().pack(2)))
        .withMessageContaining("another metric");
  }

  @Test
  void aCallerIsNotBlamedForItsCallee() {
    List<CallTree> trees = List.of(new CallTree("samples"), new CallTree("samples"));
    for (int rank = 0; rank < 2; rank++) {
      trees.get(rank).add(List.of("main", "even", "own task " + rank), 500);
      trees.get(rank).add(List.of("main", "heavy", "java.lang.Math.sin"), rank == 1 ? 300 : 100);
      trees.get(rank).add(List.of("main", "other"), rank == 1 ? 10 : 90);
      trees.get(rank).add(List.of("main", "MPI_Barrier", "poll"), rank == 1 ? 80 : 200);
    }
    Profile profile = Profile.of(trees);
    assertThat(
            profile.imbalances().stream()
                .map(
                    one ->
                        profile.frame(one.node())
                            + " "
                            + one.saving()
                            + " "
                            + one.work().maxRank()))
        .containsExactly("heavy 100.0 1", "other 40.0 0");
  }

  public static void anyNumberOfProcessesGivesTheSameFile(Comm world) throws IOException {
    List<Path> files = new ArrayList<>();
    for (CallTree tree : trees(3, 6)) {
      files.add(Path.of(files.size() + ".txt"));
      if (world.rank() == 0) {
        WholeFile.write(
            files.get(files.size() - 1),
            out -> ProfileExports.writeCollapsed(Profile.of(List.of(tree)), out));
      }
    }
    world.barrier();
    String alone = json(Profile.read(files, warning -> {}));
    for (int processes : new int[] {1, 2, 3, 5, 8}) {
      try (Comm part = world.split(world.rank() < processes ? 0 : 1, -world.rank())) {
        assertThat(Profile.read(part, files, warning -> {}).map(MergeTest::json))
            .isEqualTo(Optional.of(alone).filter(text -> part.rank() == 0));
        List<CallTree> trees = trees(processes, part.size());
        Profile.merge(part, trees.get(part.rank()))
            .ifPresent(merged -> assertThat(json(merged)).isEqualTo(json(Profile.of(trees))));
      }
    }
  }

  public static void stringsAreUnitedAndAFailureReachesAll(Comm world) {
    assertThat(TreeReduction.union(world, List.of("", "a\0\uD800" + world.rank() % 2)))
        .containsExactly("", "a\0\uD8000", "a\0\uD8001");
    assertThatThrownBy(
            () ->
                TreeReduction.reduce(
                    world,
                    world.rank(),
                    rank -> new byte[3 / (rank - 3) + 9],
                    (own, packed) -> own))
        .isInstanceOf(MpiException.class)
        .hasMessageContaining("on rank 3");
    assertThatThrownBy(
            () -> Profile.read(world, List.of(Path.of("0.txt"), Path.of("missing")), warning -> {}))
        .hasMessageContaining("missing cannot be read");
  }

  private static String json(Profile profile) {
    StringWriter out = new StringWriter();
    try {
      profile.writeJson(out);
    } catch (IOException impossible) {
      throw new UncheckedIOException(impossible);
    }
    return out.toString();
  }

  /**
   * Few names and values, so that paths meet and ranks tie; some so large that squares would
   * cancel.
   */
  private static List<CallTree> trees(long seed, int ranks) {
    Random random = new Random(seed);
    List<String> names = List.of("a", "b \u00e9", "MPI_Send");
    long base = random.nextBoolean() ? 0 : 1L << 50;
    List<CallTree> trees =
        Stream.generate(() -> new CallTree("samples", "bytes")).limit(ranks).toList();
    for (CallTree tree : trees) {
      for (int i = 0; i < 12; i++) {
        tree.add(
            random.ints(random.nextInt(1, 4), 0, 3).mapToObj(names::get).toList(),
            base + random.nextInt(3),
            base + random.nextInt(3));
      }
    }
    return trees;
  }

  private static void assertStatistic(
      Statistic found, List<CallTree> trees, int metric, Predicate<List<String>> counts) {
    List<Long> values =
        trees.stream()
            .map(
                tree ->
                    IntStream.range(0, tree.size())
                        .filter(node -> counts.test(tree.path(node)))
                        .mapToLong(node -> tree.value(node, metric))
                        .sum())
            .toList();
    long sum = values.stream().mapToLong(value -> value).sum();
    BigDecimal mean =
        BigDecimal.valueOf(sum).divide(BigDecimal.valueOf(values.size()), MathContext.DECIMAL128);
    double variance =
        values.stream()
            .mapToDouble(value -> BigDecimal.valueOf(value).subtract(mean).pow(2).doubleValue())
            .average()
            .orElseThrow();
    long min = Collections.min(values);
    long max = Collections.max(values);
    assertThat(found.stddev()).isCloseTo(Math.sqrt(variance), withinPercentage(1e-9));
    assertThat(found)
        .isEqualTo(
            new Statistic(
                sum,
                (double) sum / values.size(),
                min,
                max,
                found.stddev(),
                values.indexOf(min),
                values.indexOf(max)));
  }
}
