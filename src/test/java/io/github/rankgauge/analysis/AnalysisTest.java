package io.github.rankgauge.analysis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.rankgauge.machine.MachineModel;
import io.github.rankgauge.metrics.Model;
import io.github.rankgauge.profile.CallTree;
import io.github.rankgauge.profile.Profile;
import io.github.rankgauge.run.Run;
import io.github.rankgauge.run.io.RunFile;
import io.github.rankgauge.testing.Job;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AnalysisTest {
  private static final Path STORED = Job.PROJECT.resolve("src/test/resources");
  private static final Path RUN = STORED.resolve("run-version-1.json");

  @TempDir Path folder;

  @Test
  void itSaysWhatTheReportSays() throws Exception {
    Analysis analysis = Analysis.of(RUN);
    JsonNode report = Job.report(RUN);
    assertThat(analysis.findings())
        .extracting(Finding::message)
        .isEqualTo(report.get("findings").findValuesAsText("message"));
    assertThat(analysis.findings().get(0).id()).isEqualTo("uneven-work");
    assertThat(analysis.regions())
        .containsExactlyElementsOf(() -> report.get("regions").fieldNames());
    assertThat(analysis.region("Global").mpiLoadBalance()).hasValueCloseTo(0.75, within(0.01));
    assertThat(analysis.toString()).contains("Load balance", "Uneven work costs most");
  }

  @Test
  void itCannotBeChanged() throws Exception {
    Analysis analysis =
        Analysis.of(RUN, MachineModel.load(STORED.resolve("machine-version-1.json")));
    assertThat(analysis.transfers()).extracting(FunctionTime::function).contains("MPI_Allreduce");
    for (List<?> list :
        List.of(
            analysis.findings(), analysis.warnings(), analysis.transfers(), analysis.regions())) {
      assertThatThrownBy(list::clear).isInstanceOf(UnsupportedOperationException.class);
    }
    assertThat(analysis.run().regions()).isUnmodifiable();
    assertThat(analysis.run().calls()).isUnmodifiable();
  }

  @Test
  void mistakesAreNamed() throws Exception {
    assertThatThrownBy(() -> Analysis.of(folder))
        .isInstanceOf(IOException.class)
        .hasMessageContaining("run.json");
    assertThatThrownBy(() -> Analysis.of(RUN).region("slove"))
        .hasMessageContainingAll("'slove'", "solve");
    Files.copy(RUN, folder.resolve("run.json"));
    Files.writeString(folder.resolve("profile.json"), "{\"format\": ");
    assertThat(Analysis.of(folder).warnings())
        .extracting(Warning::id)
        .containsExactly("no-profile");
  }

  @Test
  void aProfilesSavingsStayWithinTheMeasuredLoss() throws Exception {
    Run run = RunFile.read(Job.PROJECT.resolve("src/test/resources/run-version-1.json"));
    Finding uneven =
        Analysis.of(run, Model.HYBRID_V2, Run.GLOBAL, Optional.empty(), Optional.empty())
            .findings()
            .stream()
            .filter(finding -> finding.id().equals("uneven-work"))
            .findAny()
            .orElseThrow();
    long excess = Math.round(4e9 * uneven.seconds());
    List<CallTree> trees = List.of(new CallTree("nanoseconds"), new CallTree("nanoseconds"));
    int late = Integer.parseInt(uneven.ranks().orElseThrow());
    trees.get(late).add(List.of("main", "first"), 3 * excess);
    trees.get(late).add(List.of("main", "second"), excess);
    trees.get(1 - late).add(List.of("main", "MPI_Barrier"), 4 * excess);
    Analysis analysis =
        Analysis.of(
            run, Model.HYBRID_V2, Run.GLOBAL, Optional.empty(), Optional.of(Profile.of(trees)));
    assertThat(
            analysis.savings().stream()
                .mapToDouble(saving -> saving.nanos() / 1e9 / uneven.seconds())
                .toArray())
        .containsExactly(new double[] {0.75, 0.25}, within(1e-6));
  }
}
