package io.github.rankgauge;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.rankgauge.testing.Job;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PackagingTest {
  private static final String CONSUMER =
      """
      <project>
        <modelVersion>4.0.0</modelVersion>
        <groupId>example</groupId>
        <artifactId>consumer</artifactId>
        <version>1</version>
        <dependencies>
          <dependency>
            <groupId>io.github.rankgauge</groupId>
            <artifactId>rankgauge-platform</artifactId>
            <version>%s</version>
          </dependency>
        </dependencies>
      </project>
      """;

  private static final Path HELLO = Job.PROJECT.resolve("examples/Hello.java");

  @TempDir Path folder;

  @Test
  void theCommandsJarWorksAloneOnManyRanksWithNoHome() throws Exception {
    Path jar = Files.copy(Path.of(Job.CLI_JAR), folder.resolve("alone.jar"));
    List<String> job =
        Job.words(
            Job.mpirun(8),
            Job.jvm(
                "-Duser.home=/missing",
                "-cp",
                jar + ":" + Job.PROJECT.resolve("target/test-classes"),
                ClusterTest.class.getName()));
    Job.Result result = Job.in(folder, Job.jvm("-jar", jar, "run", "--"), job).run();
    assertThat(result.succeeded().err()).contains("8 ranks");
  }

  @Test
  @Tag("full")
  void everyInstalledJdkRunsTheCommandAndTheLibraryWithoutWarnings() throws Exception {
    List<Path> jdks = new ArrayList<>();
    for (File jdk : new File("/usr/lib/jvm").listFiles()) {
      Path release = jdk.toPath().resolve("release");
      if (!Files.isSymbolicLink(jdk.toPath())
          && Files.exists(release)
          && Files.readString(release).matches("(?s).*JAVA_VERSION=\"(1[7-9]|[2-9]\\d).*")) {
        jdks.add(jdk.toPath());
      }
    }
    assertThat(jdks).isNotEmpty();
    for (Path jdk : jdks) {
      List<String> job =
          Job.words(
              Job.mpirun(2),
              jdk.resolve("bin/java"),
              "--enable-native-access=ALL-UNNAMED",
              "-cp",
              Job.CLI_JAR,
              HELLO);
      Job.Result result =
          Job.in(folder, jdk.resolve("bin/java"), "-jar", Job.CLI_JAR, "run", "--", job).run();
      assertThat(result.succeeded().err()).contains("solve").doesNotContain("WARNING");
    }
  }

  @Test
  @Tag("full")
  void oneDependencyIsEnoughOnTheClassPathAndTheModulePath() throws Exception {
    // A version of its own keeps this apart from whatever the user has installed.
    String version = "0.0.0-packaging-test";
    Job.in(folder, "git", "clone", "--quiet", Job.PROJECT, "clone").run().succeeded();
    Path clone = folder.resolve("clone");
    for (String part : List.of("", "platform", "junit", "openmpi", "mpj")) {
      Path pom = clone.resolve(part).resolve("pom.xml");
      Files.writeString(
          pom, Files.readString(pom).replaceFirst("<version>[^<]*", "<version>" + version));
      Job.in(pom.getParent(), "mvn", "-B", "-q", "install", "-Dmaven.test.skip")
          .patiently()
          .run()
          .succeeded();
    }
    assertThat(clone.resolve("target").toFile().list())
        .contains("rankgauge-" + version + "-sources.jar", "rankgauge-" + version + "-javadoc.jar");

    Files.writeString(folder.resolve("pom.xml"), CONSUMER.formatted(version));
    String plugin = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies";
    Job.in(folder, "mvn", "-B", "-q", plugin, "-DoutputDirectory=lib").run().succeeded();
    assertThat(folder.resolve("lib").toFile().list())
        .allMatch(jar -> jar.matches("(rankgauge|javacpp|jackson-(core|databind|annotations)).*"));
    for (List<String> path :
        List.of(
            List.of("-cp", "lib/*"), List.of("-p", "lib", "--add-modules", "ALL-MODULE-PATH"))) {
      Job.in(folder, Path.of(System.getProperty("java.home"), "bin/javac"), path, "-d", ".", HELLO)
          .run()
          .succeeded();
      List<String> java =
          Job.jvm(
              "-cp",
              path.size() == 2 ? "lib/*:." : ".",
              path.size() == 2 ? List.of() : path,
              "Hello");
      assertThat(Job.in(folder, Job.mpirun(2), java).run().succeeded().out())
          .contains("Load balance");
    }
    aModuleIsToldWhatItLacks();
    theManualsTestsGiveThreeResults(version);
  }

  private void aModuleIsToldWhatItLacks() throws Exception {
    Path source = Files.createDirectories(folder.resolve("module/app"));
    Files.writeString(
        source.resolveSibling("module-info.java"), "module app { requires io.github.rankgauge; }");
    Files.writeString(
        source.resolve("Main.java"),
        """
        package app;
        import io.github.rankgauge.memory.Memory;
        public class Main {
          record Point(int x) {}
          public static void main(String[] arguments) {
            Memory.host().ints(1);
            Memory.host().records(Point.class, 1);
          }
        }
        """);
    Job.in(
            folder,
            Path.of(System.getProperty("java.home"), "bin/javac"),
            "-p",
            "lib",
            "-d",
            "app",
            "module/module-info.java",
            "module/app/Main.java")
        .run()
        .succeeded();
    assertThat(Job.in(folder, Job.jvm("-p", "lib:app", "-m", "app/app.Main")).run().err())
        .contains("--add-modules io.github.rankgauge.libraries");
    assertThat(
            Job.in(
                    folder,
                    Job.jvm(
                        "-p",
                        "lib:app",
                        "--add-modules",
                        "io.github.rankgauge.libraries",
                        "-m",
                        "app/app.Main"))
                .run()
                .err())
        .contains("opens app to io.github.rankgauge;");
  }

  private void theManualsTestsGiveThreeResults(String version) throws Exception {
    String manual = Files.readString(Job.PROJECT.resolve("docs/testing.md"));
    Path project = folder.resolve("tested");
    Path tests = Files.createDirectories(project.resolve("src/test/java/solver"));
    Files.writeString(
        project.resolve("pom.xml"), blockOf(manual, "<project>").replace("0.1.0", version));
    Files.writeString(
        tests.resolve("SolverTest.java"), "package solver;\n" + blockOf(manual, "import "));
    // A module's tests are the harder case: Surefire then splits the dependencies between two
    // paths.
    Path sources = Files.createDirectories(project.resolve("src/main/java/solver"));
    Files.writeString(
        sources.resolveSibling("module-info.java"),
        "module solver { requires io.github.rankgauge; }");
    Files.writeString(sources.resolve("Solver.java"), "package solver; public class Solver {}");
    Job.Result result = Job.in(project, "mvn", "-B", "test").patiently().mayDeadlock().run();
    assertThat(result.out())
        .contains(
            "Tests run: 3, Failures: 2, Errors: 0",
            "Rank 3 of 4",
            "The test is deadlocked",
            "SolverTest.java:");
  }

  private static String blockOf(String manual, String start) {
    int from = manual.indexOf("\n" + start) + 1;
    return manual.substring(from, manual.indexOf("```", from));
  }
}
