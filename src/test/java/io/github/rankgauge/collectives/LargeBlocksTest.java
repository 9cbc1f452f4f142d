package io.github.rankgauge.collectives;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.rankgauge.memory.Ints;
import io.github.rankgauge.memory.Memory;
import io.github.rankgauge.mpi.Comm;
import io.github.rankgauge.mpi.MpiException;
import io.github.rankgauge.testing.Job;
import io.github.rankgauge.testing.Scenarios;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Blocks that may be read straight from another rank, which the kernel may refuse. */
public class LargeBlocksTest {
  private static final int BLOCK = 20_001;

  @ParameterizedTest
  @ValueSource(strings = {"allows", "refuses"})
  void areRightWhateverTheKernelSays(String answer, @TempDir Path folder) throws Exception {
    Path kernel = Job.compile(folder, "direct_reads", "-shared", "-fPIC");
    Job job =
        Job.in(folder, Job.mpirun(3), "env", "LD_PRELOAD=" + kernel, Scenarios.command(getClass()))
            .with("OMPI_MCA_btl_vader_single_copy_mechanism", "none")
            .with("KERNEL", answer);
    assertThat(job.run().succeeded().out())
        .contains("passed allArrive", "passed otherSizesAreNoticed", "rank 1 reads directly");
  }

  public static void allArrive(Comm world) {
    int all = BLOCK * world.size();
    Ints send = Memory.host().ints(all);
    Ints receive = Memory.host().ints(all);
    try (Collectives fast = Collectives.on(world)) {
      for (int round = 0; round < 10; round++) {
        int base = 10 * round;
        IntStream.range(0, all).forEach(i -> send.set(i, 1000 * i + base + world.rank()));
        fast.allToAll(send, receive);
        assertThat(IntStream.range(0, all))
            .allMatch(
                i ->
                    receive.get(i) == 1000 * (world.rank() * BLOCK + i % BLOCK) + base + i / BLOCK);
        fast.allGather(send.slice(0, BLOCK), receive);
        assertThat(IntStream.range(0, all))
            .allMatch(i -> receive.get(i) == 1000 * (i % BLOCK) + base + i / BLOCK);
      }
    }
  }

  public static void otherSizesAreNoticed(Comm world) {
    Ints data = Memory.host().ints(3L * BLOCK);
    try (Collectives fast = Collectives.on(world)) {
      fast.allToAll(data);
      // The first direct call.
      Ints own = data.slice(0, 3L * (BLOCK - world.rank()));
      assertThatThrownBy(() -> fast.allToAll(own)).isInstanceOf(MpiException.class);
    }
  }
}
