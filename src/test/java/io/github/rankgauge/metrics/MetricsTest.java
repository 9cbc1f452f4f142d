package io.github.rankgauge.metrics;

import static io.github.rankgauge.testing.Ranks.hybrid;
import static io.github.rankgauge.testing.Ranks.single;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.github.rankgauge.monitor.Readings;
import io.github.rankgauge.testing.Ranks;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class MetricsTest {
  // Four threads for 100 ns: U 220, M 10, G 20, I 40, S 10, O 100 with W 30; one GPU.
  private static final Metrics HYBRID =
      of(hybrid(4, 100, 220, 10, 30, 40, 10, 100, 20), new Readings.Device(1, 60, 20));

  @ParameterizedTest
  @CsvSource({
    "HYBRID_V2, PARALLEL_EFFICIENCY, 220, 400",
    "HYBRID_V2, MPI_PARALLEL_EFFICIENCY, 90, 100",
    "HYBRID_V2, MPI_COMMUNICATION_EFFICIENCY, 90, 100",
    "HYBRID_V2, MPI_LOAD_BALANCE, 1, 1",
    "HYBRID_V2, OMP_PARALLEL_EFFICIENCY, 250, 400",
    "HYBRID_V2, OMP_LOAD_BALANCE, 350, 390",
    "HYBRID_V2, OMP_SCHEDULING_EFFICIENCY, 390, 400",
    "HYBRID_V2, OMP_COVERAGE_EFFICIENCY, 250, 350",
    "HYBRID_V2, DEVICE_OFFLOAD_EFFICIENCY, 370, 390",
    "HYBRID_V2, GPU_PARALLEL_EFFICIENCY, 60, 100",
    "HYBRID_V2, GPU_LOAD_BALANCE, 1, 1",
    "HYBRID_V2, GPU_COMMUNICATION_EFFICIENCY, 60, 80",
    "HYBRID_V2, GPU_ORCHESTRATION_EFFICIENCY, 80, 100",
    "HYBRID_V1, MPI_PARALLEL_EFFICIENCY, 220, 230",
    "HYBRID_V1, MPI_LOAD_BALANCE, 97.5, 90",
    "HYBRID_V1, MPI_LOAD_BALANCE_OUT, 97.5, 90",
    "HYBRID_V1, DEVICE_OFFLOAD_EFFICIENCY, 380, 400",
    "MPI, PARALLEL_EFFICIENCY, 220, 400",
    "MPI, MPI_COMMUNICATION_EFFICIENCY, 55, 100"
  })
  void aHybridRankHasItsKnownFactors(
      Model model, Factor factor, double numerator, double denominator) {
    assertThat(HYBRID.in(model).get(factor))
        .hasValueCloseTo(numerator / denominator, within(1e-12));
  }

  @ParameterizedTest
  @EnumSource(Model.class)
  void aZeroDenominatorGivesNoValue(Model model) {
    for (Factor factor : Factor.values()) {
      assertThat(of(Ranks.ABSENT).in(model).get(factor)).isEmpty();
      assertThat(of(single(0, 0)).in(model).get(factor)).isEmpty();
    }
    Metrics onlyMpi = of(single(0, 5)).in(model);
    assertThat(onlyMpi.parallelEfficiency()).hasValue(0);
    assertThat(onlyMpi.mpiLoadBalance()).isEmpty();
    assertThat(of(single(5, 5)).in(model).get(Factor.GPU_ORCHESTRATION_EFFICIENCY)).isEmpty();
    assertThat(of(Ranks.ABSENT).losses()).isEmpty();
  }

  @Test
  void lossesComeLargestFirst() {
    assertThat(HYBRID.losses().get(0)).isEqualTo(new Loss(Loss.Cause.SERIAL_SECTION, 17.5 / 1e9));
  }

  @Test
  void theTextShowsOnlyWhatApplies() {
    assertThat(of(single(3_000_000, 1_000_000)))
        .hasToString(
            """
            r: 4 ms on 1 rank, 1 MPI call
              Parallel efficiency               0.75
              |- Communication efficiency       0.75
              `- Load balance                   1.00""");
    assertThat(HYBRID.toString())
        .contains("  MPI efficiency", "  Thread efficiency", "  GPU efficiency");
    assertThat(HYBRID.in(Model.MPI).toString()).doesNotContain("Thread", "GPU");
  }

  @Test
  void aNodeInfersItsElapsedTime() {
    NodeSummary node = new NodeSummary(1, 6, 2, 6).plus(new NodeSummary(1, 2, 6, 2));
    assertThat(node)
        .hasToString("2 ranks: parallel efficiency 0.50, communication 0.75, load balance 0.67");
    assertThat(new NodeSummary(0, 0, 0, 0).loadBalance()).isEmpty();
  }

  private static Metrics of(Map<String, Long> rank, Readings.Device... devices) {
    return new Metrics("r", Readings.totalsOf(rank, devices));
  }
}
