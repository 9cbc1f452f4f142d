package io.github.rankgauge.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.rankgauge.testing.Job;
import io.github.rankgauge.testing.QuickCases;
import io.github.rankgauge.testing.Site;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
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
    assertSurvived(run(Job.in(folder, Job.RANKGAUGE, "shell").input(typed)), 1);
  }

  @Test
  void ctrlCEndsAWaitAndLeavesNoReceiveBehind() throws Exception {
    Path typist = Job.PROJECT.resolve("src/test/python/interrupt_shell.py");
    assertThat(Job.in(folder, "python3", typist, Job.RANKGAUGE).run().succeeded().out())
        .contains("Point[x=7]", "threads.Team");
  }

  @Test
  void aPromptThatIsHaltedLeavesNoFile() throws Exception {
    Job job = Job.in(folder, Job.RANKGAUGE, "shell").input("Runtime.getRuntime().halt(5)\n");
    assertThat(run(job).exitCode()).isEqualTo(5);
  }

  @ParameterizedTest
  @MethodSource("io.github.rankgauge.testing.Site#forSlowTests")
  void theCommandRunsAScriptOnEveryRank(Site site) throws Exception {
    Files.writeString(folder.resolve("other.jsh"), "int twice(int x) { return 2 * x; }\n");
    String script =
        """
        /open PRINTING
        /set feedback silent
        // It names what comes later.
        int total() {
          return twice(world.allReduce(1, Op.SUM));
        }
        /* A comment
        /of two lines */
        /open other.jsh
        var all = new ArrayList<Integer>(); all.add(total())
        println("total " + all)
        /exit
        println("not reached")
        """;
    assertThat(run(site.launch(2), script).succeeded().out().lines())
        .containsExactly("total [4]", "total [4]");
  }

  @ParameterizedTest
  @MethodSource("io.github.rankgauge.testing.Site#forSlowTests")
  void anErrorOnOneRankEndsTheJob(Site site) throws Exception {
    String script =
        """
        int rank = world.rank();
        if (rank == 0) throw new IllegalStateException("planted", new Error("deeper"));
        if (rank == 1) world.barrier();
        System.out.println("carried on");
        """;
    Job.Result result = run(site.launch(2), script);
    assertThat(result.exitCode()).isNotZero();
    assertThat(result.out()).doesNotContain("carried on");
    assertThat(result.err())
        .contains("rank 0: script.jsh:2: java.lang.IllegalStateException: planted", "deeper");
  }

  @QuickCases(1)
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          int x = "text";                 | 1 | incompatible types
          Missing x;                      | 1 | Missing
          void f() { g(); } f();          | 1 | f needs what is not defined
          if (true) {                     | 1 | the script ends before
          )                               | 1 | illegal start
          /open missing.jsh               | 1 | No such file
          /open script.jsh                | 1 | opens itself
          /reset                          | 1 | not /reset
          /exit 3 + 4                     | 7 | ''
          """)
  void aScriptStopsAtItsFirstError(String line, int exitCode, String message) throws Exception {
    Job.Result result = run(List.of(), line + "\nSystem.out.println(\"carried on\");\n");
    assertThat(result.exitCode()).as("%s", result).isEqualTo(exitCode);
    assertThat(result.out()).isEmpty();
    assertThat(result.err()).contains(message);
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

  private Job.Result run(List<String> launcher, String script) throws Exception {
    Files.writeString(folder.resolve("script.jsh"), script);
    return run(Job.in(folder, launcher, Job.RANKGAUGE, "shell", "script.jsh"));
  }

  /** However the shell ends, it must leave no temporary file. */
  private Job.Result run(Job job) throws Exception {
    Path temporary = Files.createDirectory(folder.resolve("temporary"));
    Job.Result result = job.with("JAVA_TOOL_OPTIONS", "-Djava.io.tmpdir=" + temporary).run();
    assertThat(temporary).isEmptyDirectory();
    return result;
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
