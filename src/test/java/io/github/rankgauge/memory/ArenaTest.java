package io.github.rankgauge.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.github.rankgauge.testing.Job;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ArenaTest {
  @Test
  void anArenaCannotCloseUnderMpiAndAClosedOneIsRefused(@TempDir Path folder) throws Exception {
    Optional<Path> jdk = jdkWithArenas();
    assumeTrue(jdk.isPresent(), "no JDK 22 or later is installed");
    Job.Result result =
        Job.in(
                folder,
                Job.mpirun(2),
                jdk.orElseThrow().resolve("bin/java"),
                "--enable-native-access=ALL-UNNAMED",
                "-Xcheck:jni",
                "-cp",
                Job.CLI_JAR,
                Job.PROJECT.resolve("src/test/programs/InArenas.java"))
            .run();
    assertThat(result.succeeded().out()).containsIgnoringWhitespaces("survived survived");
  }

  private static Optional<Path> jdkWithArenas() throws IOException {
    List<File> jdks = new ArrayList<>(List.of(new File(System.getProperty("java.home"))));
    jdks.addAll(
        List.of(Optional.ofNullable(new File("/usr/lib/jvm").listFiles()).orElse(new File[0])));
    for (File jdk : jdks) {
      Path release = jdk.toPath().resolve("release");
      if (Files.exists(release)
          && Files.readString(release).matches("(?s).*JAVA_VERSION=\"(2[2-9]|[3-9]\\d).*")) {
        return Optional.of(jdk.toPath());
      }
    }
    return Optional.empty();
  }
}
