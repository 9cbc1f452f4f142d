package io.github.rankgauge.mpi.internal;

import io.github.rankgauge.natives.Binding;
import io.github.rankgauge.natives.Boot;
import java.io.File;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Where Open MPI's ob1 (4.1 and 5.0) writes a large message straight into a buffer, it writes all
 * of it, past the end of a buffer that is too small. Within a node such copies get a check, and all
 * others are turned off.
 */
final class DirectCopies {
  /** At 0 it ends direct copies over every transport, and CUDA IPC with them. */
  private static final String LIMIT = "OMPI_MCA_pml_ob1_max_rdma_per_request";

  private static final String TCP = "OMPI_MCA_btl_tcp_flags";
  private static final String TCP_WITHOUT_PUT = "send,inplace,need-ack,need-csum";

  /**
   * Takes put and get from these transports. CUDA IPC needs neither, as smcuda has a flag of its
   * own. In version 5, sm adds both again if it has a single-copy component.
   */
  private static final Map<String, String> BY_TRANSPORT =
      Map.of(
          "OMPI_MCA_btl_self_flags",
          "send,inplace",
          "OMPI_MCA_btl_vader_flags",
          "send,inplace",
          TCP,
          TCP_WITHOUT_PUT,
          "OMPI_MCA_smsc",
          "^cma,knem,xpmem");

  private static boolean decided;
  private static boolean needsGuard;

  private DirectCopies() {}

  /** Makes the other methods do nothing. */
  static void keep() {
    decided = true;
  }

  /** Before MPI starts. CUDA IPC can stay only if the library is open already. */
  static void restrict() {
    if (decided || System.getenv(LIMIT) != null) {
      return;
    }
    decided = true;
    if (Boot.hasCudaIpc()) {
      keepOnlyCudaIpc();
    } else if (isOursToSet(TCP) && usesNoOtherTransport()) {
      Boot.setEnvironment(TCP, TCP_WITHOUT_PUT, false);
      needsGuard = true;
    } else {
      Boot.setEnvironment(LIMIT, "0", false);
    }
  }

  /** Once MPI has started. */
  static void guard() {
    if (needsGuard) {
      Binding.guardDirectCopies();
    }
  }

  private static void keepOnlyCudaIpc() {
    if (BY_TRANSPORT.keySet().stream().allMatch(DirectCopies::isOursToSet)
        && usesNoOtherTransport()) {
      BY_TRANSPORT.forEach((name, value) -> Boot.setEnvironment(name, value, false));
    } else {
      Boot.setEnvironment(LIMIT, "0", false);
    }
  }

  /** A spawned process may inherit our own value. */
  private static boolean isOursToSet(String name) {
    String value = System.getenv(name);
    return value == null || value.equals(BY_TRANSPORT.get(name));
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
