package io.github.rankgauge.mpi.internal;

import io.github.rankgauge.natives.Boot;
import java.io.File;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Where Open MPI's ob1 (4.1 and 5.0) writes a large message straight into a buffer, it writes all
 * of it, past the end of a buffer that is too small. This makes it copy a host's messages in and
 * out.
 */
final class DirectCopies {
  /** At 0 it ends direct copies over every transport, and CUDA IPC with them. */
  private static final String LIMIT = "OMPI_MCA_pml_ob1_max_rdma_per_request";

  /**
   * Takes put and get from these transports. CUDA IPC needs neither, as smcuda has a flag of its
   * own. In version 5, sm adds both again if it has a single-copy component.
   */
  private static final Map<String, String> BY_TRANSPORT =
      Map.of(
          "OMPI_MCA_btl_self_flags", "send,inplace",
          "OMPI_MCA_btl_vader_flags", "send,inplace",
          "OMPI_MCA_btl_tcp_flags", "send,inplace,need-ack,need-csum",
          "OMPI_MCA_smsc", "^cma,knem,xpmem");

  private static boolean decided;

  private DirectCopies() {}

  /** Makes {@link #turnOff} do nothing. */
  static void keep() {
    decided = true;
  }

  /** Before MPI starts. CUDA IPC can stay only if the library is open already. */
  static void turnOff() {
    if (decided || System.getenv(LIMIT) != null) {
      return;
    }
    decided = true;
    if (BY_TRANSPORT.keySet().stream().allMatch(name -> System.getenv(name) == null)
        && usesNoOtherTransport()
        && Boot.hasCudaIpc()) {
      BY_TRANSPORT.forEach((name, value) -> Boot.setEnvironment(name, value, false));
    } else {
      Boot.setEnvironment(LIMIT, "0", false);
    }
  }

  /** The others need an RDMA adapter, and within a node they yield to shared memory. */
  private static boolean usesNoOtherTransport() {
    String chosen = System.getenv().getOrDefault("OMPI_MCA_btl", "");
    if (!chosen.isEmpty() && !chosen.startsWith("^")) {
      return chosen.matches("((self|vader|sm|smcuda|tcp),?)+");
    }
    boolean hasSharedMemory = !chosen.contains("sm") && !chosen.contains("vader");
    return (hasSharedMemory && isOnOneNode())
        || Stream.of("infiniband", "cxi", "gni")
            .map(kind -> new File("/sys/class", kind).list())
            .allMatch(adapters -> adapters == null || adapters.length == 0);
  }

  private static boolean isOnOneNode() {
    String ranks = System.getenv("OMPI_COMM_WORLD_SIZE");
    return ranks == null
        ? System.getenv().getOrDefault("SLURM_STEP_NUM_NODES", "").equals("1")
        : ranks.equals(System.getenv("OMPI_COMM_WORLD_LOCAL_SIZE"));
  }
}
