package io.github.rankgauge.tune;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.github.rankgauge.mpi.internal.CollectiveKind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OptionsTest {
  @TempDir Path folder;

  private final List<String> warnings = new ArrayList<>();

  @Test
  void theDefaultsArePamiTunes() throws IOException {
    TuningPlan plan = TuningPlan.of(read(""), 10, Optional.empty(), warnings::add);
    assertThat(plan.iterations()).isEqualTo(1000);
    assertThat(plan.series().stream().map(MeasurementSeries::ranks).distinct())
        .containsExactly(2, 3, 4, 5, 7, 8, 9, 10);
    assertThat(plan.series()).hasSize(8 * 14);
    assertThat(plan.series().get(0).sizes()).hasSize(21).startsWith(1L).endsWith(1L << 20);
  }

  @Test
  void flagsOverrideTheFileEvenWhereItIsWrong() throws IOException {
    Options options =
        read(
            "\uFEFF[pami_tune]\r\n; a remark\r\n\r\n Collectives = MPI_Bcast, amgather ,ALLGATHERV_INT\r\nmessage_sizes=1kb, 2M,8\r\niterations=0\r\ndiagnostics=1\r\ncheckpoint=0\r\ngeometry_sizes=\r\n");
    options.override("iterations", "-i", "7");
    List<Long> sizes = List.of(8L, 1L << 10, 2L << 20);
    assertThat(TuningPlan.of(options, 2, Optional.empty(), warnings::add))
        .isEqualTo(
            new TuningPlan(
                List.of(
                    new MeasurementSeries(CollectiveKind.ALLGATHERV, 2, sizes),
                    new MeasurementSeries(CollectiveKind.BROADCAST, 2, sizes)),
                7,
                true));
    assertThat(warnings).singleElement().asString().contains("amgather");
  }

  @ParameterizedTest
  @CsvSource({
    "collectives=allreduce;x, no collective 'allreduce;x'",
    "colour=red, no key 'colour'",
    "iterations, not KEY = VALUE",
    "iterations=2001, from 1 to 2000",
    "message_sizes=0, cannot be 0",
    "message_sizes=99999999999999999G, too large",
    "message_sizes=1G, 2 GiB or more",
    "geometry_sizes=1, from 2 to 4",
    "geometry_sizes=5, from 2 to 4",
    "diagnostics=yes, from 0 to 1"
  })
  void aMistakeIsGivenWithItsLine(String line, String reason) {
    assertThatIllegalArgumentException()
        .isThrownBy(
            () -> TuningPlan.of(read("# first\n" + line), 4, Optional.empty(), warnings::add))
        .withMessageContaining("tune.ini, line 2: ")
        .withMessageContaining(reason);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "a#1.xml|a#1.xml",
        "a.xml  # new|a.xml",
        "a.xml\t; new|a.xml",
        "\"a #1.xml\" # new|a #1.xml",
        "\u00a0a.xml|a.xml",
        "# none|"
      })
  void aValueLosesItsCommentAndQuotes(String typed, String meant) throws IOException {
    assertThat(read("output_file = " + typed).get("output_file").map(Options.Value::text))
        .isEqualTo(Optional.ofNullable(meant));
  }

  @Test
  void theCheckpointIsNoPlaceForRulesAndADamagedOneIsSetAside() throws IOException {
    Options options = read("output_file=" + folder.resolve("out"));
    Path checkpoint = folder.resolve("out.partial");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new Outputs(options, Optional.of(checkpoint), warnings::add))
        .withMessageContaining("same file");
    assertThatIllegalArgumentException()
        .isThrownBy(
            () -> new Outputs(options, Optional.of(folder.resolve("x".repeat(260))), warnings::add))
        .withMessageContaining("too long");
    Outputs outputs = new Outputs(options, Optional.empty(), warnings::add);
    MeasurementSeries series = new MeasurementSeries(CollectiveKind.BARRIER, 2, List.of(0L));
    List<Result> results =
        List.of(
            new Result(
                series,
                2,
                List.of(new Result.Point(Result.Ranking.NONE, Result.Ranking.NONE)),
                List.of()));
    outputs.save("plan", results);
    assertThat(outputs.resume("plan", List.of(series))).isEqualTo(results);
    Files.writeString(
        checkpoint, Files.readString(checkpoint).replace("\"wins\":[]", "\"wins\":[null]"));
    assertThat(outputs.resume("plan", List.of(series))).isEmpty();
    assertThat(folder.resolve("out.partial.0")).exists();
  }

  private Options read(String text) throws IOException {
    Options options = new Options();
    options.read(Files.writeString(folder.resolve("tune.ini"), text));
    return options;
  }
}
