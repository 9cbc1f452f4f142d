package io.github.rankgauge.environment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assumptions.assumeThat;

import io.github.rankgauge.memory.Memory;
import io.github.rankgauge.mpi.Mpi;
import io.github.rankgauge.testing.Job;
import io.github.rankgauge.testing.Site;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A process in a mount namespace of its own sees made-up control groups that allow 1 GiB. */
class MemoryLimitTest {
  private static final long LIMIT = 1L << 30;
  private static final String WITH_GROUPS =
      "mount --bind groups /sys/fs/cgroup && mount --bind own /proc/$$/cgroup && exec \"$@\"";

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      0::/job/step               | job/memory.max=1073741824 job/step/memory.max=max
      4:cpu,memory:/job/step     | memory/job/memory.limit_in_bytes=1073741824 memory/job/step/memory.limit_in_bytes=9223372036854771712
      4:memory:/docker/unmounted | memory/memory.stat=hierarchical_memory_limit_1073741824
      """)
  void theLeastLimitOfAGroupAndItsAncestorsCounts(String membership, String files)
      throws Exception {
    assumeThat(Site.isolated()).as("namespaces are allowed").isNotEmpty();
    Files.writeString(folder.resolve("own"), "9:name=systemd:/\n" + membership + "\n");
    for (String file : files.split(" ", -1)) {
      String[] parts = file.split("=", -1);
      Path path = folder.resolve("groups").resolve(parts[0]);
      Files.createDirectories(path.getParent());
      Files.writeString(path, parts[1].replace("limit_", "limit ") + "\n");
    }
    List<String> confined = List.of("unshare", "--mount", "sh", "-c", WITH_GROUPS, "sh");
    Job job = Job.in(folder, Site.isolated(), Job.mpirun(1), confined, Job.java(getClass()));
    assertThat(job.run().succeeded().out()).isEqualToIgnoringNewLines(Long.toString(LIMIT));
  }

  public static void main(String[] arguments) {
    Mpi.run(
        mpi -> {
          Environment environment = EnvironmentGather.take(mpi.world(), false).orElseThrow();
          System.out.println(environment.valueOn(0, "nodeMemory").orElseThrow());
          assertThatThrownBy(() -> Memory.host().bytes(LIMIT + 1))
              .isInstanceOf(OutOfMemoryError.class);
        });
  }
}
