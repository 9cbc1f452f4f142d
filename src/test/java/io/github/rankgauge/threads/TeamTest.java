package io.github.rankgauge.threads;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.rankgauge.monitor.Monitor;
import io.github.rankgauge.monitor.Region;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class TeamTest {
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 16})
  void membersSeeEachOthersWritesAcrossLaunchesAndBarriers(int size) {
    int rounds = 3000;
    long[] values = new long[size];
    Random random = new Random(size);
    try (Monitor monitor = Monitor.start();
        Team team = Team.of(size)) {
      for (int round = 0; round < rounds; round++) {
        long expected = round;
        // Now and then the workers park, or those at the barrier, or the caller.
        int late = random.nextInt(40 * size);
        if (late == size) {
          LockSupport.parkNanos(400_000);
        }
        team.run(
            member -> {
              assertThat(values[(member + 1) % size]).isEqualTo(expected);
              if (member == late) {
                LockSupport.parkNanos(400_000);
              }
              team.barrier();
              if (member + 2 * size == late) {
                LockSupport.parkNanos(400_000);
              }
              values[member]++;
            });
      }
      assertThat(values).containsOnly(rounds);
      assertThat(monitor.local(Region.global()).totals().numOmpParallels()).isEqualTo(rounds);
    }
  }

  @Test
  void loopsCoverEachIndexOnce() {
    Random random = new Random(4);
    try (Team team = Team.of(5)) {
      for (int trial = 0; trial < 400; trial++) {
        int count = random.nextInt(40);
        long from = new long[] {0, -17, Long.MIN_VALUE, Long.MAX_VALUE - count}[trial / 2 % 4];
        long chunk = random.nextInt(9) == 0 ? Long.MAX_VALUE : 1 + random.nextInt(9);
        List<long[]> parts = new CopyOnWriteArrayList<>();
        Team.Range<RuntimeException> note = (start, end) -> parts.add(new long[] {start, end});
        if (trial % 2 == 0) {
          team.forStatic(from, from + count, note);
        } else {
          team.forDynamic(from, from + count, chunk, note);
        }
        parts.sort(Comparator.comparingLong(part -> part[0]));
        long next = from;
        for (long[] part : parts) {
          assertThat(part[0]).isEqualTo(next);
          assertThat(part[1] - part[0]).isBetween(1L, trial % 2 == 0 ? (count + 4) / 5 : chunk);
          next = part[1];
        }
        assertThat(next).isEqualTo(from + count);
      }
    }
  }

  @Test
  void aMembersExceptionReachesTheCallerAndFreesTheBarrier() {
    IOException first = new IOException("first");
    AssertionError second = new AssertionError("second");
    try (Team team = Team.of(4)) {
      Team.Body<IOException> failing =
          member -> {
            if (member == 2) {
              throw first;
            } else if (member == 3) {
              throw second;
            }
            team.barrier();
          };
      assertThatThrownBy(() -> team.run(failing)).isSameAs(first);
      assertThat(first.getSuppressed()).containsExactly(second);
      int[] passed = new int[4];
      team.run(
          member -> {
            passed[member]++;
            team.barrier();
            assertThat(passed).containsOnly(1);
          });
      assertThatThrownBy(
              () -> team.forDynamic(0, Long.MAX_VALUE, 1, (from, to) -> Math.floorDiv(1, from - 9)))
          .isInstanceOf(ArithmeticException.class);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1})
  void aBarrierThatAMemberSkipsThrows(int skipping) {
    try (Team team = Team.of(2)) {
      assertThatIllegalStateException()
          .isThrownBy(
              () ->
                  team.run(
                      member -> {
                        if (member != skipping) {
                          team.barrier();
                        }
                      }))
          .withMessageContaining("equally often");
    }
  }

  @Test
  void misuseThrows() {
    assertThatIllegalArgumentException().isThrownBy(() -> Team.of(0));
    assertThatIllegalArgumentException().isThrownBy(() -> Team.of(1_000_000));
    Team team = Team.of(2);
    assertThatIllegalStateException().isThrownBy(team::barrier);
    assertThatIllegalStateException().isThrownBy(() -> team.run(member -> team.run(inner -> {})));
    assertThatIllegalStateException().isThrownBy(() -> team.run(member -> team.close()));
    assertThatIllegalArgumentException().isThrownBy(() -> team.forStatic(1, 0, (from, to) -> {}));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> team.forDynamic(0, 1, 0, (from, to) -> {}));
    team.close();
    team.close();
    assertThatIllegalStateException()
        .isThrownBy(() -> team.run(member -> {}))
        .withMessageContaining("closed");
  }

  @Test
  void theCallerIsMemberZeroAndKeepsItsInterruptAndClosingEndsTheOthers() throws Exception {
    Thread[] threads = new Thread[2];
    try (Team team = Team.of(2)) {
      Thread.currentThread().interrupt();
      team.run(
          member -> {
            threads[member] = Thread.currentThread();
            if (member == 1) {
              Thread.sleep(30);
            }
          });
      assertThat(Thread.interrupted()).isTrue();
    }
    assertThat(threads[0]).isSameAs(Thread.currentThread());
    assertThat(threads[1].isAlive()).isFalse();
  }
}
