import java.io.IOException;
import java.io.PrintWriter;
import java.util.Locale;
import java.util.Random;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;

/** Writes the run of a made-up hybrid job, with 100 ranks a node: LargeRun RANKS REGIONS FILE. */
public final class LargeRun {
  private static final int PER_NODE = 100;
  private static final int THREADS = 4;
  private static final long ELAPSED = 3_600_000_000_000L;

  private final int ranks;
  private final PrintWriter out;
  private final Random random = new Random(1);

  private LargeRun(int ranks, PrintWriter out) {
    this.ranks = ranks;
    this.out = out;
  }

  public static void main(String[] arguments) throws IOException {
    try (PrintWriter out = new PrintWriter(arguments[2], "UTF-8")) {
      new LargeRun(Integer.parseInt(arguments[0]), out).write(Integer.parseInt(arguments[1]));
    }
  }

  private void write(int regions) {
    out.print("{\"format\": \"rankgauge-run\", \"formatVersion\": 1, \"rankgaugeVersion\": \"0\",");
    out.print("\"complete\": true, \"program\": \"large\", \"written\": \"\", \"hosts\": [\"n0\"");
    IntStream.range(1, ranks / PER_NODE).forEach(node -> out.print(",\"n" + node + "\""));
    out.print("]");
    column("nodeOfRank", rank -> rank / PER_NODE);
    out.print(",\"calls\": {}, \"regions\": {");
    for (int region = 0; region < regions; region++) {
      out.print(region == 0 ? "\"Global\": {" : ",\"region " + region + "\": {");
      region();
    }
    out.print("}");
    traffic();
    states(regions);
    out.print("}");
  }

  /** Each rank sends to six neighbours. */
  private void traffic() {
    int[] steps = {1, 10, 50, ranks - 1, ranks - 10, ranks - 50};
    out.print(",\"traffic\": {\"unknown\": 0");
    column("from", 6 * ranks, pair -> pair / 6);
    column("to", 6 * ranks, pair -> (pair / 6 + steps[pair % 6]) % ranks);
    column("count bytes", 6 * ranks, pair -> random.nextInt(1_000_000_000));
    out.print("}");
  }

  /** As many instants as a job of this size keeps at most. Each region has a halo and a sum. */
  private void states(int regions) {
    int instants = Math.min(4096, Math.max((1 << 21) / ranks, 128));
    int level = 64 - Long.numberOfLeadingZeros(ELAPSED / instants >> 18);
    String[] kinds = {"computing", "MPI_Waitall", "large", "MPI_Waitall", "small", "MPI_Allreduce"};
    out.print(",\"states\": {\"level\": " + level + ", \"groups\": [[]], \"activities\": [");
    for (int i = 0; i < 3 * regions; i++) {
      out.printf(
          "%s{\"state\": \"%s\", \"function\": \"%s\", \"site\": \"a.c:%d\", \"regions\": [\"Global\"%s]}",
          i == 0 ? "" : ",",
          kinds[i % 3 * 2],
          kinds[i % 3 * 2 + 1],
          i,
          i < 3 ? "" : ",\"region " + i / 3 + "\"");
    }
    out.print("], \"ranks\": [");
    for (int rank = 0; rank < ranks; rank++) {
      int[] kind = random.ints(instants, 0, 12).map(any -> any < 3 ? any : 0).toArray();
      out.printf(
          "%s{\"rank\": %d, \"first\": 1, \"clockError\": 9000, \"groups\": [], \"peerLists\": [[],[%d,%d],[1]]",
          rank == 0 ? "" : ",", rank, 2 * ((rank + 1) % ranks), 2 * ((rank + 10) % ranks));
      column("activity", instants, instant -> instant % regions * 3 + kind[instant]);
      column("peers", instants, instant -> kind[instant]);
      column("left", instants, instant -> random.nextInt(50_000_000));
      out.print("}");
    }
    out.print("]}");
  }

  private void region() {
    long[] mpi = random.longs(ranks, ELAPSED / 10, ELAPSED / 4).toArray();
    double sum = IntStream.range(0, ranks).mapToDouble(rank -> mpi[rank]).sum();
    double each = (double) ELAPSED * ranks;
    out.print("\"numMpiRanks\": " + ranks + ", \"elapsedTime\": " + ELAPSED);
    total("numNodes", ranks / PER_NODE);
    total("numCpus avgCpus numOmpThreads numAvailableCpus", THREADS * ranks);
    total("numMeasurements numMpiCalls numOmpParallels", 1e6 * ranks);
    total("mpiTime", sum);
    total("mpiWorkerIdleTime ompOutsideParallelTime", (THREADS - 1) * sum);
    total("ompLoadImbalanceTime ompSchedulingTime", each / 10);
    total("usefulTime", THREADS * (each - sum) - each / 5);
    total("minMpiNormdProc minMpiNormdNode", ELAPSED / 10);
    total("numOversubscribedNodes numStillOpen numOmpTasks idleTime", 0);
    total("numGpus numSharedGpus numGpuRuntimeCalls gpuRuntimeTime gpuUsefulTime", 0);
    total("gpuCommunicationTime gpuInactiveTime maxGpuUsefulTime maxGpuActiveTime", 0);
    out.print(",\"ranks\": {\"unknown\": 0");
    column("rank", rank -> rank);
    column("numCpus numOmpThreads", rank -> THREADS);
    column("numAvailableCpus", rank -> THREADS * PER_NODE);
    column("numMeasurements numMpiCalls numOmpParallels", rank -> 1_000_000);
    column("cycles instructions", rank -> 10 * (ELAPSED - mpi[rank]));
    column("elapsedTime", rank -> ELAPSED);
    column("mpiTime", rank -> mpi[rank]);
    column("mpiWorkerIdleTime ompOutsideParallelTime", rank -> (THREADS - 1) * mpi[rank]);
    column("ompLoadImbalanceTime ompSchedulingTime", rank -> ELAPSED / 10);
    column("usefulTime", rank -> THREADS * (ELAPSED - mpi[rank]) - ELAPSED / 5);
    column("descheduledTime", rank -> random.nextInt(1_000_000_000));
    out.print("}}");
  }

  private void total(String keys, double value) {
    for (String key : keys.split(" ")) {
      out.printf(Locale.ROOT, ",\"%s\": %.0f", key, value);
    }
  }

  private void column(String keys, IntToLongFunction value) {
    column(keys, ranks, value);
  }

  private void column(String keys, int rows, IntToLongFunction value) {
    for (String key : keys.split(" ")) {
      out.print(",\n\"" + key + "\": [" + value.applyAsLong(0));
      IntStream.range(1, rows).forEach(row -> out.print("," + value.applyAsLong(row)));
      out.print("]");
    }
  }
}
