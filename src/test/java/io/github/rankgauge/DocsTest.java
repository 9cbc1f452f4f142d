package io.github.rankgauge;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.rankgauge.testing.Gpu;
import io.github.rankgauge.testing.Job;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The manual's Java snippets run as they stand, and its links lead somewhere. */
class DocsTest {
  /** What the snippets take for granted. */
  private static final String FRAME =
      """
      import io.github.rankgauge.analysis.*;
      import io.github.rankgauge.collectives.*;
      import io.github.rankgauge.cuda.*;
      import io.github.rankgauge.machine.*;
      import io.github.rankgauge.memory.*;
      import io.github.rankgauge.monitor.*;
      import io.github.rankgauge.mpi.*;
      import io.github.rankgauge.profile.*;
      import io.github.rankgauge.threads.*;
      import java.nio.file.*;
      import java.util.List;
      import java.util.concurrent.*;

      class Snippets {
        static Comm world;
        static int n = 1000;
        static double part = 1;
        static Doubles x = Memory.host().doubles(n), y = Memory.host().doubles(n);
        static Doubles own = x.slice(0, 1), all = y.slice(0, 2);
        static Blocks blocks = Blocks.of(new int[] {1, 1});
        static int[] neighbors;
        static ExecutorService pool = ForkJoinPool.commonPool();
        static List<Callable<Integer>> tasks = List.of(() -> 1, () -> 2);

        static void solve() {}

        public static void main(String[] arguments) {
          Mpi.run(job -> {
            world = job.world();
            neighbors = new int[] {1 - world.rank()};
            %s
          });
        }
      }
      """;

  @TempDir Path folder;

  @Tag("full")
  @Test
  void theJavaSnippetsRun() throws Exception {
    List<String> snippets = new ArrayList<>();
    for (Path page : pages()) {
      find("(?s)```java\n(.*?)```", page).forEach(code -> snippets.add("{\n" + code + "}"));
    }
    assertThat(snippets).hasSizeGreaterThan(5);
    Path source =
        Files.writeString(
            folder.resolve("Snippets.java"), FRAME.formatted(String.join("\n", snippets)));
    Files.copy(
        Job.PROJECT.resolve("src/test/resources/run-version-1.json"),
        Files.createDirectory(folder.resolve("out")).resolve("run.json"));
    Files.copy(Gpu.kernels(), folder.resolve("axpy.ptx"));
    Job.in(folder, Job.mpirun(2), Job.jvm("-cp", Job.CLI_JAR, source))
        .with(Gpu.environment())
        .run()
        .succeeded();
  }

  @Test
  void everyLinkHasItsFileAndHeading() throws Exception {
    Path readme = Job.PROJECT.resolve("README.md");
    for (Path page :
        Stream.concat(pages().stream(), Stream.of(readme, Job.PROJECT.resolve("CHANGELOG.md")))
            .toList()) {
      for (String link : find("\\]\\((?!http)([^)]+)\\)", page)) {
        String[] parts = link.split("#");
        Path target = parts[0].isEmpty() ? page : page.resolveSibling(parts[0]);
        assertThat(target).as("%s in %s", link, page).exists();
        if (parts.length > 1) {
          assertThat(
                  find("(?m)^#+ (.*)", target).stream()
                      .map(
                          heading ->
                              heading
                                  .toLowerCase(Locale.ROOT)
                                  .replaceAll("[^\\w -]", "")
                                  .replace(' ', '-')))
              .as("%s in %s", link, page)
              .contains(parts[1]);
        }
      }
      assertThat(readme)
          .content()
          .contains(!page.getParent().endsWith("docs") ? "" : "docs/" + page.getFileName());
    }
  }

  private static List<Path> pages() throws IOException {
    try (Stream<Path> files = Files.list(Job.PROJECT.resolve("docs"))) {
      return files.filter(file -> file.toString().endsWith(".md")).sorted().toList();
    }
  }

  private static List<String> find(String pattern, Path page) throws IOException {
    return Pattern.compile(pattern)
        .matcher(Files.readString(page))
        .results()
        .map(match -> match.group(1))
        .toList();
  }
}
