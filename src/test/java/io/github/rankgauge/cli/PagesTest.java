package io.github.rankgauge.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.rankgauge.measure.Comparison;
import io.github.rankgauge.monitor.Region;
import io.github.rankgauge.mpi.Mpi;
import io.github.rankgauge.mpi.Op;
import io.github.rankgauge.report.html.BenchPage;
import io.github.rankgauge.testing.Browser;
import io.github.rankgauge.testing.Job;
import io.github.rankgauge.testing.Ranks;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** The pages in a browser, with markup in every text that a user chooses. */
@EnabledIfSystemProperty(
    named = "sites",
    matches = ".+",
    disabledReason = "scripts/test installs Chromium")
class PagesTest {
  private static final String MARKUP = "</script><img src=x>\"&";
  private static final String SUMMARY =
      """
      const all = (selector) => [...document.querySelectorAll(selector)];
      const shown = (selector) => all(selector).some(any => any.textContent.includes("<img"));
      return [all("h2").map(heading => heading.textContent).join(), "images " + document.images.length,
        "plots " + all("svg").length, "fits " + (document.documentElement.scrollWidth <= innerWidth),
        "NaN " + /NaN|Infinity/.test(all("svg").map(svg => svg.outerHTML).join()),
        "markup in " + ["h1", ".card", "td", "#flame div", "svg", "p"].filter(shown).join()].join("; ");
      """;

  @TempDir Path folder;

  @Test
  void aRunsPageHasEverySectionInOrder() throws Exception {
    Path stacks = Files.writeString(folder.resolve("stacks"), "main;" + MARKUP + " 5");
    Job.in(folder, Job.measured("out"), Job.mpirun(2), Job.java(getClass()))
        .with("UCX_NOTE", MARKUP)
        .run()
        .succeeded();
    assertThat(Browser.ask(folder.resolve("out/report.html"), SUMMARY))
        .isEqualTo(
            "What to fix,Efficiency,Who waits for whom,Time per rank,Regions,MPI calls,Message sizes,Files,Flame graph,Environment; images 0; plots 2; fits true; NaN false; markup in .card,td,p");

    Job.in(
            folder,
            Job.rankgauge("profile -o out/profile.json"),
            stacks,
            Files.copy(stacks, folder.resolve("more")))
        .run()
        .succeeded();
    Job.in(folder, Job.rankgauge("report out -o page.html")).run().succeeded();
    assertThat(Browser.ask(folder.resolve("page.html"), SUMMARY))
        .contains("images 0", "td,#flame div");

    Files.move(folder.resolve("out"), folder.resolve("<img src=x>"));
    Job.in(folder, Job.measured("one"), Job.mpirun(1), Job.java(getClass())).run().succeeded();
    Job.in(folder, Job.rankgauge("compare -o page.html one one"), "<img src=x>").run().succeeded();
    assertThat(Browser.ask(folder.resolve("page.html"), SUMMARY))
        .startsWith(
            "Scaling,Where the time goes,Factors,Regions,From [1] to [2]; images 0; plots 3; fits true; NaN false; markup in ")
        .contains("td,p");
  }

  @Tag("full")
  @Test
  void tenThousandRanksMakeASmallPage() throws Exception {
    Path program = Job.PROJECT.resolve("src/test/programs/LargeRun.java");
    Job.in(folder, Job.jvm("-cp", Job.CLI_JAR, program, 10_000, 3, "large.json")).run().succeeded();
    Job.in(folder, Job.rankgauge("report large.json -o page.html")).run().succeeded();
    assertThat(Files.size(folder.resolve("page.html"))).isLessThan(300_000);
    assertThat(Browser.ask(folder.resolve("page.html"), SUMMARY))
        .contains("Time per rank", "fits true; NaN false");
  }

  @Test
  void benchmarksHavePlots() throws Exception {
    Job.in(
            folder,
            Job.mpirun(2),
            Job.rankgauge("bench stream pingpong --sizes 0,8,4K --repetitions 1 -o page.html"))
        .run()
        .succeeded();
    assertThat(Browser.ask(folder.resolve("page.html"), SUMMARY))
        .startsWith("Tables,Memory,Messages; images 0; plots 4; fits true; NaN false");

    try (Writer out = Files.newBufferedWriter(folder.resolve("page.html"))) {
      BenchPage.write(
          Stream.of(0L, 8L)
              .map(bytes -> new Comparison(MARKUP, bytes, 1e-6, 0, 0, MARKUP, 2e-6, 0.5, 0.4, 0.6))
              .toList(),
          out);
    }
    assertThat(Browser.ask(folder.resolve("page.html"), SUMMARY))
        .contains("images 0; plots 3; fits true; NaN false", "td,svg");
  }

  public static void main(String[] arguments) {
    Region marked = Region.named(MARKUP);
    Mpi.run(
        mpi -> {
          try (var scope = marked.enter()) {
            Ranks.work(300L * mpi.world().rank());
            mpi.world().allReduce(1, Op.SUM);
          }
        });
  }
}
