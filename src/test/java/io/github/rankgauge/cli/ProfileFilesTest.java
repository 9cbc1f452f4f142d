package io.github.rankgauge.cli;

import static io.github.rankgauge.cli.ReportCommandTest.assertRefused;
import static io.github.rankgauge.cli.ReportCommandTest.execute;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.rankgauge.profile.Profile;
import io.github.rankgauge.testing.Browser;
import io.github.rankgauge.testing.Job;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import java.util.zip.GZIPOutputStream;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ProfileFilesTest {
  private static final String MARKUP = "</script><img src=x onerror=alert(1)> \"\u00e9\"";

  @TempDir Path folder;

  @Test
  void collapsedFilesMergeHoweverTheyWereSaved() throws Exception {
    Path first =
        file(
            "a",
            "\uFEFFmain;solve 3\r\n\r\n  main;solve it;App$$Lambda$14/0x0000000800c03000.run\t4 \r\nmain;solve 1");
    Path second =
        file("b", "main;solve it;App$$Lambda$9+0x00007f5a1c001234.18272.run 6\n# rank 1\nmain 2\n");
    Job.Result result = execute("profile", first, second, file("c", ""), "--format", "collapsed");
    assertThat(result.out()).isEqualTo("main 2\nmain;solve 4\nmain;solve it;App$$Lambda.run 10\n");
    assertThat(result.err()).contains("c has no samples, so rank 2 counts as 0");
    assertThat(execute("profile", first, second).out())
        .contains("16 samples summed over 2 ranks", "Hot path", "Top-down", "Bottom-up")
        .containsPattern("2 +25.0% +2 +4 +0 +solve\n");

    execute("profile", first, second, "-o", folder.resolve("saved.json")).succeeded();
    assertThat(folder.resolve("saved.json"))
        .hasContent(execute("profile", folder.resolve("saved.json"), "--format", "json").out());
    JsonNode speedscope = execute("profile", first, "--format", "speedscope").json();
    assertThat(speedscope.at("/profiles/0/samples")).hasToString("[[0,1],[0,2,3]]");
    assertThat(speedscope.at("/shared/frames/2/name").asText()).isEqualTo("solve it");
  }

  @Test
  void theFirstFormatStillOpens() {
    assertThat(
            execute("profile", "src/test/resources/profile-version-1.json", "--view", "loss").out())
        .contains("16 samples summed over 2 ranks, 4 of it in MPI")
        .containsPattern("2 +25.0% +6 +8 +1 +solve");
  }

  @Test
  void aRecordingGivesEverySampleAlsoZippedAndACutOneIsNamed() throws Exception {
    Path whole = folder.resolve("whole.jfr");
    try (Recording recording = new Recording()) {
      recording.start();
      recording.stop();
      recording.dump(whole);
    }
    assertRefused(execute("profile", whole), "whole.jfr has no samples");
    try (Recording recording = new Recording()) {
      recording.enable("jdk.ExecutionSample").withPeriod(Duration.ofMillis(10));
      recording.start();
      LongStream.range(0, 20_000_000)
          .mapToObj(Long::toString)
          .filter(String::isEmpty)
          .forEach(System.out::println);
      recording.stop();
      recording.dump(whole);
    }
    byte[] bytes = Files.readAllBytes(whole);
    try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(folder.resolve("zipped")))) {
      out.write(bytes);
    }
    JsonNode root =
        execute("profile", whole, folder.resolve("zipped"), "--format", "json")
            .json()
            .at("/nodes/0/inclusive");
    assertThat(root.get("min").asInt())
        .isPositive()
        .isEqualTo(RecordingFile.readAllEvents(whole).size())
        .isEqualTo(root.get("max").asInt());
    assertRefused(
        execute(
            "profile", Files.write(folder.resolve("cut"), Arrays.copyOf(bytes, bytes.length - 9))),
        "cut is a truncated");
  }

  @Test
  void aBadFileIsNamedAndEndsAllRanks() throws Exception {
    assertRefused(execute("profile", file("bad", "a 1\n\nb;c one\n")), "bad is damaged: line 3 ");
    assertRefused(execute("profile", Job.CLI_JAR), "neither a JFR recording nor collapsed");
    assertRefused(execute("profile", folder), "has no profile");
    assertRefused(
        execute("profile", file("huge", "a 999999999999999999\n".repeat(10))), "exceeds 63 bits");
    Job.Result result =
        Job.in(folder, Job.mpirun(3), Job.RANKGAUGE, "profile", file("good", "a 1"), "bad").run();
    assertThat(result.exitCode()).isEqualTo(2);
    assertThat(result.err()).containsOnlyOnce("bad is damaged");
  }

  @ParameterizedTest
  @ValueSource(strings = {"text", "json", "collapsed", "speedscope", "pprof", "html"})
  void aStackMayBeAHundredThousandDeep(String format) throws Exception {
    Path deep = file("deep", "f;".repeat(100_000) + "leaf 7\n");
    execute("profile", deep, file("flat", "f 1"), "--format", format, "-o", folder.resolve("out"))
        .succeeded();
    assertThat(folder.resolve("out")).isNotEmptyFile();
    assertThat(Profile.read(List.of(deep), warning -> {}).path(100_001))
        .hasSize(100_001)
        .endsWith("leaf");
  }

  @Test
  @EnabledIfSystemProperty(
      named = "sites",
      matches = ".+",
      disabledReason = "scripts/test installs Go")
  void goReadsTheExport() throws Exception {
    Path export = folder.resolve("out.pb.gz");
    execute(
            "profile",
            file("a", "main;solve 300\nmain 5"),
            file("b", "main;" + MARKUP + " 20"),
            "-o",
            export)
        .succeeded();
    assertThat(
            Job.in(folder, "go", "tool", "pprof", "-top", export)
                .with("HOME", folder)
                .run()
                .succeeded()
                .out())
        .contains("of 325 total")
        .containsPattern("5 .* 325 +100% +main");
  }

  @Test
  @EnabledIfSystemProperty(
      named = "sites",
      matches = ".+",
      disabledReason = "scripts/test installs Chromium")
  void thePageZoomsAndSearchesAndKeepsMarkupAsText() throws Exception {
    Path page = folder.resolve("page.html");
    String name = MARKUP + "with.a.very.long.name".repeat(12);
    execute(
            "profile",
            file("a", "main;solve;dot 30\nmain;" + name + " 50"),
            file("b", "main;solve 20"),
            "-o",
            page)
        .succeeded();
    assertThat(Browser.check(page, "flameGraph")).contains(MARKUP);
  }

  private Path file(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text);
  }
}
