package io.github.rankgauge.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.rankgauge.testing.Job;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CommonTimeTest {
  @Test
  void instantsAndClockEstimatesHaveTheirProperties(@TempDir Path folder) throws Exception {
    String command = "g++ -O1 -std=c++17 -Isrc/main/cpp src/test/cpp/common_time.cpp -o";
    Path program = folder.resolve("common_time");
    Job.in(Job.PROJECT, List.of(command.split(" ")), program).run().succeeded();
    assertThat(Job.in(folder, program).run().succeeded().out().lines().distinct())
        .containsExactly("checked");
  }
}
