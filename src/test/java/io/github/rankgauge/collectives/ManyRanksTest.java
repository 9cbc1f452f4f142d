package io.github.rankgauge.collectives;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.rankgauge.testing.Job;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The shared path on nodes larger than this one; see src/test/cpp/node_collectives.cpp. */
class ManyRanksTest {
  private static final Path CPP = Job.PROJECT.resolve("src/main/cpp");

  @TempDir static Path folder;

  private record Lines(int mostRead, int mostWritten, int readFromOtherMemory) {}

  @BeforeAll
  static void compile() throws Exception {
    List<String> compiler =
        Job.words("g++", "-std=c++17", "-O1", "-fno-builtin", "-U_FORTIFY_SOURCE", "-I" + CPP);
    List<String> counted = List.of("shared_segment", "within_node", "reductions", "combine");
    Job.in(
            folder,
            compiler,
            List.of("-c", "-fsanitize=thread", "--param", "tsan-instrument-func-entry-exit=0"),
            counted.stream().map(name -> CPP + "/collectives/" + name + ".cpp").toList())
        .run()
        .succeeded();
    Job.in(
            folder,
            compiler,
            Job.PROJECT.resolve("src/test/cpp/node_collectives.cpp"),
            Stream.of("collectives/trees", "collectives/places", "base/files")
                .map(name -> CPP + "/" + name + ".cpp")
                .toList(),
            counted.stream().map(name -> name + ".o").toList(),
            List.of("-pthread", "-Wl,--wrap=memcpy", "-o", "node"))
        .run()
        .succeeded();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 5, 8, 9, 17, 67})
  void everyResultHasTheBitsOfTheRanksOrderInAnyPlacement(int ranks) throws Exception {
    assertThat(count("in-turn", ranks)).hasSize(7);
  }

  @Test
  void smallCallsTouchLinesThatGrowWithTheLogarithm() throws Exception {
    for (int levels = 2; levels <= 4; levels++) {
      int ranks = 1 << 2 * levels;
      Map<String, Lines> calls = count("blocks", ranks);
      for (String name : List.of("barrier", "allreduce", "reduce", "broadcast", "allgather")) {
        // An allgather's result alone has a line for every eight ranks.
        int result = name.equals("allgather") ? ranks / 5 : 0;
        assertThat(calls.get(name).mostRead())
            .as("%s on %d ranks", name, ranks)
            .isBetween(1, 8 * levels + 2 + result);
        assertThat(calls.get(name).mostWritten()).isBetween(2, 3 + result);
      }
    }
  }

  @Test
  void aBroadcastEntersEachNumaNodeOnceWhereverTheRanksLie() throws Exception {
    Map<String, Lines> calls = count("in-turn", 128);
    assertThat(calls.get("broadcast").readFromOtherMemory()).isEqualTo(3);
    assertThat(calls.get("barrier").readFromOtherMemory()).isEqualTo(6);
  }

  @Test
  void aRanksPlaceIsWhatAllOfItsCpusHaveInCommon() throws Exception {
    for (int cpu = 0; cpu < 8; cpu++) {
      Path own = folder.resolve("system/cpu/cpu" + cpu);
      Files.createDirectories(own.resolve("node" + cpu / 4));
      for (int cache : new int[] {0, 3}) {
        Files.writeString(
            Files.createDirectories(own.resolve("cache/index" + cache)).resolve("shared_cpu_list"),
            cache == 0 ? cpu + "\n" : cpu / 2 * 2 + "-" + (cpu / 2 * 2 + 1) + "\n");
      }
    }
    assertThat(run("place", "system", 6, 7)).isEqualTo("1 6\n");
    assertThat(run("place", "system", 5, 6)).isEqualTo("1 -1\n");
    assertThat(run("place", "system", 3, 4)).isEqualTo("-1 -1\n");
  }

  private static Map<String, Lines> count(String placement, int ranks) throws Exception {
    return run(placement, ranks)
        .lines()
        .map(line -> line.split(" ", -1))
        .collect(
            Collectors.toMap(
                words -> words[0],
                words ->
                    new Lines(
                        Integer.parseInt(words[1]),
                        Integer.parseInt(words[2]),
                        Integer.parseInt(words[3]))));
  }

  private static String run(Object... arguments) throws Exception {
    return Job.in(folder, folder.resolve("node"), List.of(arguments)).run().succeeded().out();
  }
}
