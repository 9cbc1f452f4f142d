package io.github.rankgauge.mpi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.rankgauge.memory.Bytes;
import io.github.rankgauge.memory.Memory;
import io.github.rankgauge.testing.Job;
import io.github.rankgauge.testing.Scenarios;
import io.github.rankgauge.testing.Site;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Open MPI copies large messages directly, and none passes the end of its buffer. */
public class DirectCopiesTest {
  private static final int SIZE = 1 << 20;

  @TempDir Path folder;

  static Stream<Site> sites() {
    return Site.all().stream().filter(Site::isOpenMpi);
  }

  @ParameterizedTest
  @MethodSource("sites")
  void withinANodeTheyStayOn(Site site) throws Exception {
    assertThat(outputOf(site, "OMPI_MCA_btl", "self,vader")).contains("rank 1 reads directly");
  }

  @ParameterizedTest
  @MethodSource("sites")
  void whatCannotBeCheckedIsTurnedOff(Site site) throws Exception {
    // With no direct copies to itself, a rank cannot try the check out.
    assertThat(outputOf(site, "OMPI_MCA_btl_self_flags", "send")).doesNotContain("reads directly");
    assertThat(outputOf(site, "OMPI_MCA_btl", "self,tcp")).doesNotContain("reads directly");
  }

  public static void noFormOfReceiveOverruns(Comm world) {
    for (int peer : new int[] {1 - world.rank(), world.rank()}) {
      List<Consumer<Bytes>> receives =
          List.of(
              into -> world.receive(into, peer, 0),
              into -> world.receive(into, Comm.ANY_SOURCE, 0),
              into -> Request.awaitAll(world.startReceive(into, peer, 0)),
              into -> world.prepareReceive(into, peer, 0).start().await());
      for (Consumer<Bytes> receive : receives) {
        for (int room : new int[] {0, 1, SIZE / 2, SIZE - 1, SIZE}) {
          Bytes all = Memory.host().bytes(SIZE);
          Request send = world.startSend(ones(), peer, 0);
          if (room == SIZE) {
            receive.accept(all);
            assertThat(onesIn(all, 0)).isEqualTo(SIZE);
          } else {
            assertThatThrownBy(() -> receive.accept(all.slice(0, room)))
                .hasMessageContaining("truncated");
          }
          send.await();
          assertThat(onesIn(all, room)).as("beyond %d from %d", room, peer).isZero();
          world.barrier();
        }
      }
    }
  }

  public static void norDoesACollective(Comm world) {
    Bytes all = world.rank() == 0 ? ones() : Memory.host().bytes(SIZE);
    try (Comm comm = world.duplicate()) {
      if (world.rank() == 0) {
        comm.scatter(all, Memory.host().bytes(SIZE / 2), 0);
      } else {
        assertThatThrownBy(() -> comm.scatter(null, all.slice(0, SIZE / 4), 0))
            .isInstanceOf(MpiException.class);
        assertThat(onesIn(all, SIZE / 4)).isZero();
      }
    }
  }

  private String outputOf(Site site, String variable, String value) throws Exception {
    String kernel = "LD_PRELOAD=" + site.compile(folder, "direct_reads", "-shared", "-fPIC");
    Job job =
        Job.in(
                folder,
                site.launch(2),
                "env",
                variable + "=" + value,
                kernel,
                Scenarios.command(getClass()))
            .with("OMPI_MCA_btl_tcp_if_include", "lo");
    String out = job.run().succeeded().out();
    assertThat(out).contains("passed noFormOfReceiveOverruns", "passed norDoesACollective");
    return out;
  }

  private static Bytes ones() {
    Bytes ones = Memory.host().bytes(SIZE);
    IntStream.range(0, SIZE).forEach(i -> ones.set(i, (byte) 1));
    return ones;
  }

  private static long onesIn(Bytes bytes, int from) {
    return IntStream.range(from, SIZE).filter(i -> bytes.get(i) == 1).count();
  }
}
