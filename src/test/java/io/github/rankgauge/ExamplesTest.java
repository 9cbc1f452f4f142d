package io.github.rankgauge;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.rankgauge.testing.Job;
import io.github.rankgauge.testing.QuickCases;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Runs the examples and the manual's first program from source, with nothing but the command's jar.
 */
class ExamplesTest {
  @TempDir Path folder;

  @Tag("full")
  @Test
  void theHeatSolverIsRightAndItsRegionsAreMeasured() throws Exception {
    Job.Result result =
        Job.in(folder, Job.measured("out"), onTwoRanks(example("HeatSolver"))).run();
    assertThat(result.succeeded().out()).contains("largest error");
    assertThat(result.err()).contains("HeatSolver.java: ", "stencil", "halo exchange");
  }

  @ParameterizedTest
  @CsvSource({"HaloStencil, 1", "ConjugateGradient, 1", "ConjugateGradient, 3", "HaloStencil, 4"})
  @Tag("full")
  void aSolverPassesOnOneRankAndOnMany(String name, int ranks) throws Exception {
    aSolverPassesItsOwnCheck(name, ranks);
  }

  @QuickCases(1)
  @ParameterizedTest
  @CsvSource({"HaloStencil, 2", "ConjugateGradient, 2"})
  void aSolverPassesItsOwnCheck(String name, int ranks) throws Exception {
    Job job =
        Job.in(
            folder,
            Job.mpirun(ranks),
            Job.jvm(
                "-cp",
                Job.CLI_JAR,
                example(name),
                name.startsWith("Conjugate") ? List.of(60) : List.of()));
    String out = job.run().succeeded().out();
    assertThat(out).contains(" error ");
    assertThat(out.contains("times the machine's bound")).isEqualTo(name.startsWith("Conjugate"));
  }

  @Test
  void helloPrintsItsRegionOnce() throws Exception {
    assertThat(Job.in(folder, onTwoRanks(example("Hello"))).run().succeeded().out())
        .containsOnlyOnce("solve: ")
        .contains("Load balance");
  }

  @Test
  void theIntroductionsCodeIsHellos() throws Exception {
    List<String> snippets =
        Pattern.compile("(?s)```java\n(.*?)```")
            .matcher(Files.readString(Path.of("docs/java.md")))
            .results()
            .map(block -> block.group(1))
            .toList();
    String hello = Files.readString(example("Hello"));
    assertThat(snippets)
        .isNotEmpty()
        .allSatisfy(code -> assertThat(hello).containsIgnoringWhitespaces(code));
  }

  private static List<String> onTwoRanks(Path source) {
    return Job.words(Job.mpirun(2), Job.jvm("-cp", Job.CLI_JAR, source));
  }

  private static Path example(String name) {
    return Job.PROJECT.resolve("examples/" + name + ".java");
  }
}
