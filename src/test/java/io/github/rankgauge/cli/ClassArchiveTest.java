package io.github.rankgauge.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.rankgauge.testing.Job;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ClassArchiveTest {
  @TempDir Path folder;

  @Test
  void theFirstRunMakesItAndNoneThatDoesNotFitHarms() throws Exception {
    Path command = Files.createDirectories(folder.resolve("bin")).resolve("rankgauge");
    Files.copy(Path.of(Job.RANKGAUGE), command, StandardCopyOption.COPY_ATTRIBUTES);
    Path jar = Files.copy(Path.of(Job.CLI_JAR), folder.resolve("rankgauge-cli.jar"));
    Path program = Job.compile(folder, "wait_cases");
    List<String> run = Job.words(command, "run", "-o", "out", "--", Job.mpirun(1), program);
    List<String> report = Job.words(command, "report", "out");
    Job.in(folder, run).run().succeeded();
    assertThat(archives()).hasSize(1);
    Path first = archives().get(0);
    String text = Job.in(folder, report).run().succeeded().out();
    assertThat(Job.in(folder, report).with("JAVA_TOOL_OPTIONS", "-verbose:class").run().out())
        .contains("io.github.rankgauge.analysis.Analysis source: shared objects file");

    Files.delete(first);
    Files.writeString(first, "no archive");
    assertThat(Job.in(folder, report).run().succeeded().out()).isEqualTo(text);

    Files.setLastModifiedTime(first, FileTime.fromMillis(1000));
    Files.setLastModifiedTime(jar, FileTime.fromMillis(2000));
    Job.in(folder, run).run().succeeded();
    assertThat(archives()).hasSize(1).doesNotContain(first);
  }

  private List<Path> archives() throws Exception {
    try (Stream<Path> files = Files.list(folder)) {
      return files.filter(file -> file.toString().contains(".jsa")).toList();
    }
  }
}
