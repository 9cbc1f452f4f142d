package io.github.rankgauge.mpi.internal;

import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;

/** MPI's blocking collectives. The public {@code Collective} and {@code Operation} are subsets. */
public enum CollectiveKind {
  ALLGATHER,
  ALLGATHERV,
  ALLREDUCE,
  ALLTOALL,
  ALLTOALLV,
  BARRIER,
  BROADCAST,
  GATHER,
  GATHERV,
  REDUCE,
  REDUCE_SCATTER,
  SCAN,
  SCATTER,
  SCATTERV;

  /** The kind that a constant of one of those subsets stands for. */
  public static CollectiveKind of(Enum<?> constant) {
    return valueOf(constant.name().replace("ALL_TO_ALL", "ALLTOALL").replace("ALL_", "ALL"));
  }

  /** By a name such as {@code MPI_Bcast}, {@code broadcast} or pami_tune's {@code gatherv_int}. */
  public static Optional<CollectiveKind> named(String text) {
    String name = text.toLowerCase(Locale.ROOT).replaceAll("^mpi_|(?<=v)_int$|_c$", "");
    return Arrays.stream(values())
        .filter(any -> name.equals(any.toString()) || name.equals(any.mpiName()))
        .findAny();
  }

  /** Its function's name without {@code MPI_}, in lower case. */
  public String mpiName() {
    return this == BROADCAST ? "bcast" : toString();
  }

  /** The size of its larger buffer, for data or blocks of so many bytes. */
  public long bufferBytes(int ranks, long bytes) {
    return switch (this) {
      case BARRIER, BROADCAST, REDUCE, ALLREDUCE, SCAN -> bytes;
      default -> ranks * bytes;
    };
  }

  /** Whether a run records the bytes of all its blocks for a call, and not those of one. */
  public boolean isRecordedWhole() {
    return this == ALLTOALL || this == ALLTOALLV || this == REDUCE_SCATTER;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
