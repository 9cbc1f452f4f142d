package io.github.rankgauge.environment;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.rankgauge.internal.Ranges;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The rules on made-up nodes, and the sets of ranks against plain ones. */
class ProblemsTest {
  /** Each case has four ranks on a node with 8 cores of 2 CPUs; a fact has one value, or four. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      cpus=0/1/2/3 cores=0/1/2/3                             |
      cpus=0/8/2/3 cores=0/0/2/3                             | shared-cpu 0-1
      cpus=0-1/0/1/4-7 cores=0-1/0/1/4-7                     | shared-cpu 0-2
      cpus=0-3 cores=0-3                                     |
      cpus=0-3 cores=0-3 threads=2                           | oversubscribed 0-3
      cpus=0-1 cores=0-1                                     | oversubscribed 0-3
          cpus=0-15 cores=0-7 threads=4                          |
      cpus=0-15 cores=0-7 threads=5                          | oversubscribed 0-3
      cpus=0/0/0/0 cores=0 host=a/b/c/d                      |
      cpus=0,8/1-2/3-4/5-6 cores=0/1-2/3-4/5-6 threads=2     | team-one-core 0
      cpus=0/1/2/3-4 cores=0/1/2/3-4 jvmVersion=17/17//17    | jvm-one-core 0-1
      jvmHeap=25 nodeMemory=100                              |
      jvmHeap=26 nodeMemory=100                              | heaps-exceed-node 0-3
      jvmHeap=26 nodeMemory=100 memoryGroup=a/b/c/d          |
      jvmHeap=51 nodeMemory=100 memoryGroup=a/b/c/c          | heaps-exceed-node 2-3
      I_MPI_PIN_INFO=0/1/2/3 I_MPI_INFO_LCPU=8/8/4/4         |
      mpiTransport=ob1:_self,tcp host=a/a/b/c                | tcp-within-node 0-1
      mpiTransport=ob1:_self,vader,tcp                       |
      mpiTransport=ucx:_^ud,tcp                              |
      gpus=x,y gpusInUse=x/x/y/y                             |
      gpus=x,y,z gpusInUse=x/y/x/                            | crowded-gpu 0,2
      mpiLibrary=4/4/5/4 OMP_NUM_THREADS=1//1/1              | mixed-versions 2; mixed-settings 1
      CUDA_VISIBLE_DEVICES=0/1/2/3 SLURM_STEP_GPUS=0/1/2/3   |
      cpus=x threads=-1 jvmHeap=1e99 nodeMemory=             |
      """)
  void aSetUpDrawsJustItsWarnings(String facts, String expected) {
    Map<String, Map<String, Ranges>> all = new HashMap<>();
    for (String fact : ("host=a nodeCpus=16 " + facts).split(" ")) {
      String[] values = fact.split("=", -1)[1].replace('_', ' ').split("/", -1);
      Map<String, Ranges> byValue = new HashMap<>();
      Stream.of(values)
          .filter(value -> !value.isEmpty())
          .forEach(
              value ->
                  byValue.put(
                      value,
                      Ranges.of(
                          IntStream.range(0, 4)
                              .filter(rank -> values[rank % values.length].equals(value)))));
      all.put(fact.split("=")[0], byValue);
    }
    assertThat(
            new Environment(all)
                .problems().stream()
                    .map(problem -> problem.id() + " " + problem.ranks())
                    .collect(Collectors.joining("; ")))
        .isEqualTo(expected == null ? "" : expected);
  }

  @Test
  void longValuesAreShownWhereTheyDiffer() {
    String start = "/a/long/path".repeat(9);
    Map<String, Ranges> values =
        Map.of(
            start + "/old", Ranges.of(IntStream.of(0)), start + "/new", Ranges.of(IntStream.of(1)));
    assertThat(new Environment(Map.of("UCX_MODULE_DIR", values)).problems().get(0).message())
        .contains("/old' on rank 0", "/new' on rank 1");
  }

  @Property(seed = "1", tries = 300)
  void setsOfRanksAgreeWithPlainOnes(
      @ForAll Set<@IntRange(max = 40) Integer> some,
      @ForAll Set<@IntRange(max = 40) Integer> others) {
    Ranges one = Ranges.of(some.stream().mapToInt(rank -> rank));
    Ranges other = Ranges.of(others.stream().mapToInt(rank -> rank));
    assertThat(one.minus(other).stream().boxed().toList())
        .isEqualTo(some.stream().filter(rank -> !others.contains(rank)).sorted().toList());
    List<Integer> both = Stream.concat(some.stream(), others.stream()).distinct().sorted().toList();
    assertThat(Ranges.union(Stream.of(one, other))).hasToString(Ranges.textOf(both));
    assertThat(Ranges.parse(Ranges.textOf(both), 41).map(Ranges::size).orElse(0L))
        .isEqualTo(both.size());
    assertThat(Ranges.parse(Ranges.textOf(both) + ",41", 41)).isEmpty();
  }
}
