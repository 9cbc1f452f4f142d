package io.github.rankgauge.monitor;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.rankgauge.metrics.Totals;
import io.github.rankgauge.metrics.internal.Quantity;
import io.github.rankgauge.testing.Job;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class QuantitiesTest {
  @Test
  void eachQuantityOfARankReachesTheTotalOfItsName() throws Exception {
    Map<String, Long> rank = new HashMap<>();
    Quantity.OF_RANK.forEach(quantity -> rank.put(quantity.key(), 1000L + rank.size()));
    Totals totals = Readings.totalsOf(rank);
    for (Quantity quantity : Quantity.OF_RANK) {
      if (quantity.scope() == Quantity.Scope.BOTH) {
        Number total = (Number) Totals.class.getMethod(quantity.key()).invoke(totals);
        assertThat(total.longValue()).as(quantity.key()).isEqualTo(rank.get(quantity.key()));
      }
    }
    assertThat(totals.numUnseenGpuRanks()).isOne();
  }

  @Test
  void theManualNamesEachQuantity() throws Exception {
    assertThat(Files.readString(Job.PROJECT.resolve("docs/metrics.md")))
        .contains(
            Stream.concat(Quantity.OF_RANK.stream(), Quantity.OF_TOTALS.stream())
                .map(quantity -> "`" + quantity.key() + "`")
                .toList());
  }
}
