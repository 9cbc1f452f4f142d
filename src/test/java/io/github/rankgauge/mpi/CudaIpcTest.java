package io.github.rankgauge.mpi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.rankgauge.memory.Buffer;
import io.github.rankgauge.memory.Bytes;
import io.github.rankgauge.memory.Memory;
import io.github.rankgauge.testing.Gpu;
import io.github.rankgauge.testing.Job;
import io.github.rankgauge.testing.QuickCases;
import io.github.rankgauge.testing.Scenarios;
import io.github.rankgauge.testing.Site;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** An Open MPI with CUDA keeps the parameter that CUDA IPC needs, and host buffers stay safe. */
public class CudaIpcTest {
  private static final String ENDS_IPC = "OMPI_MCA_pml_ob1_max_rdma_per_request";

  @TempDir Path folder;

  static Stream<Arguments> transports() {
    return Site.all().stream()
        .filter(Site::isOpenMpi)
        .flatMap(site -> Stream.of("self,vader", "self,tcp").map(btl -> Arguments.of(site, btl)));
  }

  @QuickCases(2)
  @ParameterizedTest
  @MethodSource("transports")
  void ipcStaysOn(Site site, String transports) throws Exception {
    assertThat(settingsAfter(job(site).with("OMPI_MCA_btl", transports))).doesNotContain(ENDS_IPC);
  }

  @Test
  void safetyComesFirstWhereTheUserHasSetATransportsFlags() throws Exception {
    Job job = job(Site.OPEN_MPI_4).with("OMPI_MCA_btl_vader_flags", "send,put,get,inplace");
    assertThat(settingsAfter(job)).contains(ENDS_IPC);
  }

  public static void aMessageThatIsTooLongStaysInItsBuffer(Comm world) {
    for (int peer : new int[] {1 - world.rank(), world.rank()}) {
      for (int size : new int[] {1 << 17, 1 << 22}) {
        byte[] ones = new byte[size];
        Arrays.fill(ones, (byte) 1);
        Bytes all = Memory.host().bytes(size);
        Request send = world.startSend(Buffer.of(ones), peer, 0);
        assertThatThrownBy(() -> world.receive(all.slice(0, size / 2), peer, 0))
            .hasMessageContaining("truncated");
        send.await();
        assertThat(LongStream.range(size / 2, size).filter(i -> all.get(i) != 0).count())
            .as("overrun, %d bytes from rank %d", size, peer)
            .isZero();
      }
    }
  }

  private Job job(Site site) throws Exception {
    return Job.in(folder, site.launch(2), Scenarios.command(getClass()))
        .with(Gpu.standIn())
        .with("LD_PRELOAD", Gpu.awareness())
        .with("OMPI_MCA_btl_tcp_if_include", "lo")
        .with("RANKGAUGE_PRINT", "environment");
  }

  private static String settingsAfter(Job job) throws Exception {
    Job.Result result = job.run().succeeded();
    assertThat(result.out()).contains("passed aMessageThatIsTooLong");
    assertThat(result.err()).contains("OMPI_MCA_pml ");
    return result.err();
  }
}
