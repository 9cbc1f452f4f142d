package io.github.rankgauge.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.rankgauge.testing.Job;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** The distribution's own programs, unmodified. */
class RealProgramsTest {
  @TempDir Path folder;

  @Test
  @EnabledIfSystemProperty(
      named = "sites",
      matches = ".+",
      disabledReason = "scripts/test installs LAMMPS")
  void lammpsKeepsItsResultsAndIsCountedExactly() throws Exception {
    List<String> job =
        Job.words(
            Job.mpirun(2), "lmp", "-in", Job.PROJECT.resolve("src/test/resources/liquid.lammps"));
    List<String> plain = thermodynamics(Job.in(folder, job).run().succeeded());
    assertThat(thermodynamics(measureAndCompareCounts(job))).hasSize(6).isEqualTo(plain);
  }

  @Test
  @Tag("full")
  void hpccPassesItsOwnChecksAndIsCountedExactly() throws Exception {
    // Each line begins with a value: a matrix of order 400, on a grid of one by two ranks.
    String values =
        "-,-,HPL.out,8,1,400,1,40,0,1,1,2,16.0,1,2,1,4,1,2,1,1,1,1,1,1,2,64,0,0,1,8,-,0,0,0,0";
    Files.write(folder.resolve("hpccinf.txt"), List.of(values.split(",")));
    measureAndCompareCounts(Job.words(Job.mpirun(2), "hpcc"));
    assertThat(Files.readAllLines(folder.resolve("hpccoutf.txt")))
        .contains("Success=1", "HPL_N=400");
  }

  @Test
  @Tag("full")
  void mpi4pyIsFoundThoughItLoadsMpiLate() throws Exception {
    Path script = Job.PROJECT.resolve("src/test/python/ring.py");
    Job.Result result =
        Job.in(folder, Job.measured("out"), Job.mpirun(2), "/usr/bin/python3", script).run();
    assertThat(result.succeeded().out()).isEqualTo("token 1\n");
    JsonNode calls = Job.report(folder.resolve("out")).get("calls");
    assertThat(calls.at("/MPI_Sendrecv_replace/count").asInt()).isEqualTo(202);
    assertThat(calls.at("/MPI_Barrier/count").asInt()).isEqualTo(2);
  }

  private Job.Result measureAndCompareCounts(List<String> job) throws Exception {
    Path counter = Job.compile(folder, "counter", "-shared", "-fPIC", "-Wl,--as-needed");
    Job.Result result =
        Job.in(folder, Job.measured("out"), job).with("LD_PRELOAD", counter).run().succeeded();
    Map<String, Long> expected =
        Pattern.compile("counted (\\w+) (\\d+)")
            .matcher(result.err())
            .results()
            .collect(
                Collectors.toMap(
                    line -> line.group(1), line -> Long.valueOf(line.group(2)), Long::sum));
    JsonNode calls = Job.report(folder.resolve("out")).get("calls");
    assertThat(expected)
        .hasSizeGreaterThan(5)
        .allSatisfy(
            (function, count) ->
                assertThat(calls.path(function).path("count").asLong()).isEqualTo(count));
    return result;
  }

  private static List<String> thermodynamics(Job.Result result) {
    return result
        .out()
        .lines()
        .filter(line -> line.matches(" +\\d+( +-?\\d+(\\.\\d+)?){2} *"))
        .toList();
  }
}
