package io.github.rankgauge.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.rankgauge.testing.Job;
import io.github.rankgauge.testing.QuickCases;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PeakMemoryTest {
  private static final long MIB = 1 << 20;

  @TempDir Path folder;

  @QuickCases(1)
  @ParameterizedTest
  @ValueSource(strings = {"finalize", "die"})
  void eachRankHasItsOwnPeakThoughItGaveTheMemoryBack(String ending) throws Exception {
    // The shell is large when it turns into the rank, and that must not count.
    String largeShell = "x=$(head -c 80000000 /dev/zero | tr '\\0' x); exec \"$0\" \"$1\"";
    Job.in(
            folder,
            Job.measured("out"),
            Job.mpirun(3),
            "sh",
            "-c",
            largeShell,
            Job.compile(folder, "peak_memory"),
            ending)
        .run();
    JsonNode peaks = Job.report(folder.resolve("out")).at("/regions/Global/ranks/peakMemory");
    long base = peaks.get(0).asLong();
    assertThat(base).isBetween(MIB, 70 * MIB);
    assertThat(peaks.get(1).asLong() - base).isCloseTo(100 * MIB, within(8 * MIB));
    assertThat(peaks.get(2).asLong() - base).isCloseTo(200 * MIB, within(8 * MIB));
  }
}
