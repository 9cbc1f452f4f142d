package io.github.rankgauge.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.rankgauge.testing.Job;
import io.github.rankgauge.testing.Site;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ShellTest {
  private static final Path MISTAKES = Job.PROJECT.resolve("src/test/programs/mistakes.jsh");
  private static final String PRELUDE =
      """
      import io.github.rankgauge.memory.*;
      import io.github.rankgauge.mpi.*;
      var world = Mpi.init().world();
      """;

  @TempDir Path folder;

  @Test
  void thePromptOutlivesMistakes() throws Exception {
    String typed =
        "Mpi.run(m -> { throw new Exception(\"typo\"); });\n" + Files.readString(MISTAKES);
    assertSurvived(Job.in(folder, Job.RANKGAUGE, "shell").input(typed).run(), 1);
  }

  @ParameterizedTest
  @MethodSource("io.github.rankgauge.testing.Site#forSlowTests")
  void theCommandRunsAScriptOnEveryRank(Site site) throws Exception {
    assertSurvived(Job.in(folder, site.launch(2), Job.RANKGAUGE, "shell", MISTAKES).run(), 2);
  }

  @Tag("full")
  @Test
  void plainJShellIsOneRank() throws Exception {
    assertSurvived(Job.in(folder, jshell()).run(), 1);
  }

  @Tag("full")
  @ParameterizedTest
  @MethodSource("io.github.rankgauge.testing.Site#all")
  void plainJShellRunsUnderALauncher(Site site) throws Exception {
    // Hydra hands a rank a descriptor, which JShell's second JVM would not inherit.
    List<String> options =
        site.isOpenMpi()
            ? List.of()
            : List.of("--execution", "local", "-J-Djava.class.path=" + Job.CLI_JAR);
    assertSurvived(Job.in(folder, site.launch(2), jshell(options)).run(), 2);
  }

  private List<String> jshell(Object... options) throws Exception {
    Path script =
        Files.writeString(
            folder.resolve("script.jsh"), PRELUDE + Files.readString(MISTAKES) + "/exit\n");
    Path jshell = Path.of(System.getProperty("java.home"), "bin", "jshell");
    return Job.words(
        jshell,
        "-J-Djava.util.prefs.userRoot=" + folder,
        "--class-path",
        Job.CLI_JAR,
        List.of(options),
        script);
  }

  private static void assertSurvived(Job.Result result, int ranks) {
    assertThat(result.succeeded().out() + result.err())
        .contains("there is no rank 7", "is closed", "differ in type", "alive with " + ranks);
  }
}
