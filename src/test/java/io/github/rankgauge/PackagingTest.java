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
    for (Path pom : List.of(clone.resolve("pom.xml"), clone.resolve("platform/pom.xml"))) {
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
  }
}
