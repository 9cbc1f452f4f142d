package io.github.rankgauge.machine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LookUpTest {
  private static final Path FILE = Path.of("src/test/resources/machine-version-1.json");

  @Test
  void eachLookUpHasItsKnownAnswer() throws IOException {
    MachineModel model = MachineModel.load(FILE);
    assertMicros(model.copy(0), 1);
    assertMicros(model.copy(2000), 3);
    assertMicros(model.copy(3000L << 32), 5.0 * (1L << 32));
    assertMicros(model.add(2000), 3);
    assertMicros(model.stream(1000), 1);
    assertMicros(model.stream(3000), 4);
    assertMicros(model.correctedCopy(1000), 0.01);
    assertMicros(model.correctedCopy(6000), 7);
    assertMicros(model.correctedAdd(2000), 2);
    assertMicros(model.correctedStream(3000), 3);
    assertMicros(model.launch(), 3);
    assertMicros(model.table("launch").seconds(1 << 20), 3);
    assertMicros(model.pingPong(5000), 6);
    assertMicros(model.halo(0), 2);
    assertMicros(model.device().correctedCopy(8), 2);
    assertMicros(model.corrected("device.stream.copy").seconds(8), 4);
  }

  @Test
  void theDerivedModelsHaveTheirKnownAnswers() throws IOException {
    MachineModel model = MachineModel.load(FILE);
    assertMicros(model.collective(Collective.ALL_REDUCE, 2, 8), 7);
    assertMicros(model.collective(Collective.ALL_REDUCE, 4, 2000), 2 + 3);
    assertMicros(model.collective(Collective.BROADCAST, 5, 2000), 3 + 2);
    assertMicros(model.collective(Collective.ALL_GATHER, 8, 1000), 3 + 7);
    assertMicros(model.collective(Collective.BARRIER, 1, 0), 0);
    assertMicros(model.maxRateFit().seconds(1, 1000), 1 + 1);
    assertMicros(model.maxRateFit().seconds(8, 1000), 1 + 5);
    SparseMatrix matrix = new SparseMatrix(749_999, 750_000, 3_000_000);
    assertMicros(model.sparseProduct(matrix), matrix.bytes() / 1000.0 + 3);
    assertMicros(
        model.sparseProduct(matrix.withHalo(1_000_000)), matrix.bytes() / 1000.0 + 3 + 2501);
  }

  @Test
  void whatIsMissingOrNegativeIsNamed() throws IOException {
    MachineModel model = MachineModel.load(FILE);
    assertThat(model.has("stream.scale")).isFalse();
    assertThatIllegalStateException()
        .isThrownBy(() -> model.device().halo(8))
        .withMessageContaining("'device.halo'");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> model.pingPong(-1))
        .withMessageContaining("negative");
    assertThatIllegalArgumentException().isThrownBy(() -> new SparseMatrix(1, 1, -1));
  }

  @Test
  void aModelIsSavedWholeAndPrintsItself(@TempDir Path folder) throws IOException {
    MachineModel model = MachineModel.load(FILE);
    model.save(folder.resolve("copy.json"));
    MachineModel again = MachineModel.load(folder.resolve("copy.json"));
    assertThat(again.tables()).isEqualTo(model.tables());
    assertThat(again.identity()).isEqualTo(model.identity());
    assertThat(model.toString()).contains("Made-up processor", "2 ranks of 1 thread", "1 GB/s");
    assertThat(model.corrected("stream.add").format("# ").lines())
        .hasSize(4)
        .allMatch(line -> line.startsWith("# "))
        .anyMatch(line -> line.contains("9 us"));
  }

  @Property(seed = "5", tries = 200)
  void aLookUpIsPositiveAndLiesBetweenItsNeighbours(@ForAll long seed) {
    Random random = new Random(seed);
    List<Point> points =
        random
            .longs(12, 1, 1L << 40)
            .distinct()
            .sorted()
            .mapToObj(
                bytes -> new Point(bytes, 1e-9 + random.nextDouble(), 0).less(random.nextDouble()))
            .toList();
    Table table = new Table("any", 1, points);
    for (int i = 1; i < points.size(); i++) {
      Point low = points.get(i - 1);
      Point high = points.get(i);
      assertThat(table.seconds(high.bytes())).isEqualTo(high.seconds()).isPositive();
      assertThat(table.seconds(random.nextLong(low.bytes(), high.bytes())))
          .isBetween(
              Math.min(low.seconds(), high.seconds()), Math.max(low.seconds(), high.seconds()));
    }
    assertThat(table.postalFit().pieces())
        .allMatch(piece -> piece.latency() >= 0 && piece.bytesPerSecond() > 0);
  }

  @Property(seed = "6", tries = 100)
  void thePostalFitFindsTheEagerLimit(@ForAll long seed) {
    Random random = new Random(seed);
    long limit = 1L << random.nextInt(9, 13);
    double latency = random.nextDouble(1e-6, 2e-6);
    double rate = random.nextDouble(2e9, 1e10);
    List<Point> points =
        LongStream.range(3, 25)
            .map(power -> 1L << power)
            .mapToObj(
                bytes -> new Point(bytes, (bytes < limit ? 1 : 4) * latency + bytes / rate, 0))
            .toList();
    List<PostalFit.Piece> pieces = new Table("any", 1, points).postalFit().pieces();
    assertThat(pieces).extracting(PostalFit.Piece::fromBytes).containsExactly(8L, limit);
    assertThat(pieces.get(0).latency()).isCloseTo(latency, withinPercentage(0.01));
    assertThat(pieces.get(1).bytesPerSecond()).isCloseTo(rate, withinPercentage(0.01));
  }

  private static void assertMicros(double seconds, double micros) {
    assertThat(seconds * 1e6).isCloseTo(micros, withinPercentage(1e-6));
  }
}
