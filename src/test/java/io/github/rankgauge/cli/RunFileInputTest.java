package io.github.rankgauge.cli;

import static io.github.rankgauge.cli.ReportCommandTest.RUN;
import static io.github.rankgauge.cli.ReportCommandTest.assertRefused;
import static io.github.rankgauge.cli.ReportCommandTest.report;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.rankgauge.testing.Job;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RunFileInputTest {
  private String clean;
  private Path file;

  @BeforeEach
  void prepare(@TempDir Path folder) throws Exception {
    clean = Files.readString(RUN);
    file = folder.resolve("run.json");
  }

  @Test
  void aFileThatWasSavedAgainReadsTheSame() throws Exception {
    String saved =
        "\uFEFF\r\n"
            + clean.replace("\"complete\"", "\"later\": [{}], \"complete\"").replace("\n", " \r\n");
    assertThat(reportOn(saved)).isEqualTo(report(RUN));
    assertThat(report(Files.writeString(file, saved, StandardCharsets.UTF_16LE)))
        .isEqualTo(report(RUN));
  }

  @Test
  void whatIsNoRunIsNamed() throws Exception {
    assertRefused(report(file.getParent()), file.getParent() + " has no run.json");
    assertRefused(reportOn(""), "is empty");
    assertRefused(reportOn(" \n"), "is empty");
    for (String foreign :
        List.of("rank,time\n0,1\n", "[1]", "{}", "{\"format\": 3}", "\177ELF\2\1", "\0\0\0\0\0")) {
      assertRefused(reportOn(foreign), "is not a rankgauge-run file");
    }
    assertRefused(reportOn(clean + clean), "goes on after its end");
  }

  @Test
  void limitsAreStated() throws Exception {
    assertRefused(reportOn("{\"a\":" + "[".repeat(100_000)), "100 levels");
    try (RandomAccessFile sparse = new RandomAccessFile(file.toFile(), "rw")) {
      sparse.setLength(2L << 30);
    }
    assertRefused(report(file), "1 GiB");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          "formatVersion": 1 | "formatVersion": 2  | has formatVersion 2
          "Global": {        | "global": {         | regions.Global is missing
          "usefulTime":      | "other":            | regions.Global.usefulTime is missing
          "numCpus": 2       | "numCpus": -2       | numCpus is not a whole number
          "rank": [0,1]      | "rank": [0,2]       | rank[1] is not a whole number from 0 to 1
          "numCpus": [1,1]   | "numCpus": [1]      | does not have an entry for each rank
          "nodeOfRank": [0,0]| "nodeOfRank": [0,1] | nodeOfRank[1]
          "solve": {         | "Global": {         | Duplicate field 'Global'
          "complete": true   | "complete" true     | is not valid JSON at line 5
          """)
  void damageIsNamedWithItsPlace(String right, String wrong, String message) throws Exception {
    assertRefused(reportOn(clean.replace(right, wrong)), message);
  }

  @Test
  void aFileCutAnywhereIsCalledTruncated() throws Exception {
    for (int length = 1; length < clean.strip().length(); length += length < 150 ? 1 : 23) {
      assertRefused(reportOn(clean.substring(0, length)), "is truncated");
    }
  }

  @Test
  void noNumberMakesTheReportFail() throws Exception {
    List<MatchResult> numbers =
        Pattern.compile("(?<=[ \\[,])[0-9.]+(?=[\\],\n])").matcher(clean).results().toList();
    List<String> odd =
        List.of(
            "0", "1", "9223372036854775807", "1e308", "1e999", "-1", "0.5", "null", "\"1\"", "[]");
    Random random = new Random(5);
    for (int trial = 0; trial < 600; trial++) {
      MatchResult number = numbers.get(random.nextInt(numbers.size()));
      String changed =
          clean.substring(0, number.start())
              + odd.get(random.nextInt(odd.size()))
              + clean.substring(number.end());
      Job.Result result =
          report(
              Files.writeString(file, changed),
              "--format",
              List.of("text", "json", "csv").get(trial % 3));
      if (result.exitCode() == 0) {
        assertThat(result.out()).doesNotContain("NaN", "Infinity");
      } else {
        assertRefused(result, file.toString());
      }
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          0,1 | U,U     | 5   | has columns of different lengths
          0,7 | U,U     | 5,5 | lists rank 7, which never entered
          1,1 | U,U     | 5,5 | lists a device of rank 1 twice
          0,1 | U,"gpu" | 5,5 | uuid[1] is not a UUID
          """)
  void aDamagedTableOfDevicesIsRefused(String ranks, String uuids, String times, String message)
      throws Exception {
    String table =
        """
        "devices": {"rank": [%s], "uuid": [%s], "gpuUsefulTime": [%s], "gpuCommunicationTime": [0,0]},
        """
            .formatted(ranks, uuids.replace("U", "\"" + new UUID(1, 2) + "\""), times);
    assertRefused(reportOn(clean.replace("\"ranks\":", table + "\"ranks\":")), message);
  }

  private Job.Result reportOn(String contents) throws Exception {
    return report(Files.writeString(file, contents));
  }
}
