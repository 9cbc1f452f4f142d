package io.github.rankgauge.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.github.rankgauge.internal.Shell;
import io.github.rankgauge.testing.Job;
import io.github.rankgauge.testing.Site;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Runs each job of unusual-jobs.txt with and without {@code run}, and compares the two. */
class UnharmedJobTest {
  private static final Pattern PLACEHOLDER = Pattern.compile("\\{([^}]+)}");

  @TempDir static Path programs;
  private static final Map<String, Path> BUILT = new HashMap<>();

  @TempDir Path folder;

  @TestFactory
  Stream<DynamicTest> aJobRunsAsItDoesWithoutRankgauge() throws Exception {
    List<String> jobs =
        Files.readAllLines(Job.PROJECT.resolve("src/test/resources/unusual-jobs.txt")).stream()
            .filter(line -> !line.isBlank() && !line.startsWith("#"))
            .toList();
    // Every second job is left to the full run.
    return jobs.stream()
        .filter(line -> Site.isFullRun() || jobs.indexOf(line) % 2 == 0)
        .map(line -> line.split(" \\| ", 4))
        .flatMap(
            job ->
                Site.all().stream()
                    .filter(site -> site.name().matches(job[1].replace(';', '|')))
                    .limit(Site.isFullRun() ? Long.MAX_VALUE : 1)
                    .map(
                        site ->
                            DynamicTest.dynamicTest(
                                job[0] + " on " + site, () -> compare(site, job[2], job[3]))));
  }

  @Test
  void theProbeMapsAndLocksLittleMemory() throws Exception {
    List<String> job = Job.words(Job.mpirun(1), build(Site.OPEN_MPI_4, "unusual"), "memory");
    Job.in(folder, job).run().succeeded();
    String[] plain = Files.readString(folder.resolve("memory")).split(" ");
    Job.in(folder, Job.measured("out"), job).run().succeeded();
    String[] measured = Files.readString(folder.resolve("memory")).split(" ");
    for (int i = 0; i < plain.length; i++) {
      assertThat(Long.parseLong(measured[i]) - Long.parseLong(plain[i])).isLessThan(8 << 10);
    }
  }

  @Test
  void theLauncherOfAnotherMpiIsNamedOnce() throws Exception {
    Path program = build(Site.OPEN_MPI_4, "unusual");
    Job job =
        Job.in(folder, Job.measured("out"), Site.isolated(), "mpiexec.mpich", "-n", 2, program);
    assertThat(job.run().succeeded().err()).containsOnlyOnce("MPI sees one rank in each");
  }

  private void compare(Site site, String expected, String line) throws Exception {
    String script = "exec 2> errors; env; " + expand(site, line);
    Path here = Files.createTempDirectory(folder, "job");
    Job.Result plain = Job.in(here, "bash", "-c", script).run();
    List<String> plainErrors = errorsIn(here);
    assertThat(plain.exitCode())
        .as("%s: %s", line, plainErrors)
        .isEqualTo(line.contains("fails") ? 5 : 0);

    Job.Result measured = Job.in(here, Job.measured("out"), "bash", "-c", script).run();
    assertThat(errorsIn(here)).as(line).isEqualTo(plainErrors);
    assertThat(measured.exitCode()).as(line).isEqualTo(plain.exitCode());
    assertThat(withoutDocumentedVariables(measured.out()))
        .as(line)
        .containsExactlyInAnyOrderElementsOf(withoutDocumentedVariables(plain.out()));

    Matcher calls = Pattern.compile("(\\w+)=(\\d+)").matcher(expected);
    if (!calls.matches()) {
      assertThat(measured.err().replaceAll("\\s+", " ")).as(line).contains(expected);
      return;
    }
    assertThat(measured.err()).as(line).contains("saved out/run.json");
    JsonNode run = new ObjectMapper().readTree(here.resolve("out/run.json").toFile());
    assertThat(run.get("complete").asBoolean()).as(line).isTrue();
    assertThat(run.at("/calls/MPI_" + calls.group(1) + "/count").asText())
        .as(line)
        .isEqualTo(calls.group(2));
    assertThat(here.resolve("out").toFile().list())
        .as(line)
        .isSubsetOf("run.json", "spawned.json", "report.html");
  }

  /** In any order, since ranks print at once; and without numbers, such as process ids. */
  private static List<String> errorsIn(Path folder) throws Exception {
    return Files.readAllLines(folder.resolve("errors")).stream()
        .filter(line -> !line.startsWith("rankgauge: "))
        .map(line -> line.replaceAll("0x\\p{XDigit}+|\\d+", "0"))
        .sorted()
        .toList();
  }

  /** The manual's table of the variables that a job sees changed. */
  static List<String> withoutDocumentedVariables(String output) throws Exception {
    String manual = Files.readString(Job.PROJECT.resolve("docs/measured-jobs.md"));
    String names =
        Pattern.compile("(?m)^\\| (`.*?) \\|")
            .matcher(manual.split("\n## Variables\n")[1].split("\n## ")[0])
            .results()
            .map(row -> row.group(1).replace("`", "").replace(", ", "|"))
            .collect(Collectors.joining("|"));
    return output.lines().filter(line -> !line.matches("(" + names + ")=.*")).toList();
  }

  private static String expand(Site site, String line) throws Exception {
    StringBuilder script = new StringBuilder();
    Matcher placeholder = PLACEHOLDER.matcher(line);
    while (placeholder.find()) {
      List<String> words = List.of(placeholder.group(1).split(" "));
      List<String> meant =
          switch (words.get(0)) {
            case "launch" ->
                site.launch(Integer.parseInt(words.get(1)), words.subList(2, words.size()));
            case "isolated" -> Site.isolated();
            case "mpi" -> List.of(libraryOf(site));
            default -> List.of(build(site, placeholder.group(1)).toString());
          };
      String quoted = meant.stream().map(Shell::quoted).collect(Collectors.joining(" "));
      placeholder.appendReplacement(script, Matcher.quoteReplacement(quoted));
    }
    return placeholder.appendTail(script).toString();
  }

  private static String libraryOf(Site site) throws Exception {
    String needed = Job.in(programs, "ldd", build(site, "unusual")).run().succeeded().out();
    Matcher path = Pattern.compile("=> (\\S*/libmpi(ch)?\\.so\\S*)").matcher(needed);
    assertThat(path.find()).as(needed).isTrue();
    return path.group(1);
  }

  private static Path build(Site site, String recipe) throws Exception {
    if (!BUILT.containsKey(site + recipe)) {
      String sources = Job.PROJECT.resolve("src/test/c").toString();
      List<String> words = new ArrayList<>(List.of(recipe.split(" ")));
      words.replaceAll(word -> word.replace("SOURCES", sources));
      String name = words.remove(0);
      String[] options = words.toArray(String[]::new);
      Path into = Files.createTempDirectory(programs, name);
      BUILT.put(
          site + recipe,
          name.endsWith(".F90")
              ? site.compileFortran(into, name.replace(".F90", ""), options)
              : site.compile(into, name, options));
    }
    return BUILT.get(site + recipe);
  }
}
