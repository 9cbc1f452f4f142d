package io.github.rankgauge.measure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MeasureTest {
  @Test
  void theMedianIgnoresOutliers() {
    Samples samples = new Samples(4, 1000, 2, 3, 5);
    assertThat(samples.median()).isEqualTo(4);
    assertThat(samples.spread()).isEqualTo(0.5);
    assertThat(new Samples(1, 2).median()).isEqualTo(1.5);
  }

  @Test
  void theIntervalHoldsTheTrueMedianNineteenTimesInTwenty() {
    Random random = new Random(3);
    long held =
        Stream.generate(() -> new Samples(random.doubles(101).toArray()))
            .limit(2000)
            .filter(samples -> samples.medianLow() <= 0.5 && 0.5 <= samples.medianHigh())
            .count();
    assertThat(held).isBetween(1880L, 1970L);
  }

  @Test
  void ratiosAreTakenWithinARound() {
    Interleaving.Cost own = new Interleaving.Cost(new Samples(2, 20, 3), 0);
    assertThat(Comparison.of("", 0, own, "", new Samples(1, 10, 9)).ratio()).isEqualTo(2);
  }

  @Test
  void candidatesTakeTurnsAndTheirAllocationShows() {
    StringBuilder order = new StringBuilder();
    List<byte[]> kept = new ArrayList<>();
    List<Interleaving.Cost> costs =
        new Interleaving(1, 2, 10, () -> order.append('|'))
            .measure(
                List.of(
                    times -> order.append('a'),
                    times -> order.append('b').append(kept.add(new byte[10_000]) ? "" : "?")));
    assertThat(order).hasToString("|b|a|a|b|b|a");
    assertThat(costs.get(0).allocatedBytes()).isLessThan(100);
    assertThat(costs.get(1).allocatedBytes()).isGreaterThan(1000);
  }

  @Property
  void sizesAreReadAsTyped(@ForAll @IntRange(max = 1 << 30) int number) {
    assertThat(ByteSize.parse(" " + number)).isEqualTo(number);
    assertThat(ByteSize.parse(number + "k")).isEqualTo(number * 1024L);
    assertThat(ByteSize.parse(number + " MiB")).isEqualTo((long) number << 20);
    assertThat(ByteSize.parse(number + "GB")).isEqualTo((long) number << 30);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "K", "-1", "1.5M", "1X", "99999999999G", "99999999999999999999"})
  void otherTextIsNoSize(String text) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> ByteSize.parse(text))
        .withMessageContaining("is not a size");
  }

  @Test
  void roundsAreToldApartOnlyWhereTheCoresHaveMoved() {
    Samples inC = new Samples(IntStream.range(0, 40).mapToDouble(round -> 1).toArray());
    Samples ours =
        new Samples(IntStream.range(0, 40).mapToDouble(round -> round < 10 ? 3 : 1).toArray());
    Placements steady = new Placements();
    steady.add("exchange", 8, new Interleaving.Cost(ours, 0), "C", inC, inC);
    assertThat(steady.comparisons()).extracting(Comparison::name).containsExactly("exchange");
    Placements moving = new Placements();
    moving.add("exchange", 8, new Interleaving.Cost(ours, 0), "C", inC, ours);
    assertThat(moving.comparisons())
        .extracting(one -> one.name() + " " + one.ratio())
        .containsExactly("exchange (near) 1.0", "exchange (far) 3.0");
  }
}
