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

  private final int ranks;
  private final int instants;
  private final int level;
  private final long elapsed;
  private final PrintWriter out;
  private final Random random = new Random(1);

  private LargeRun(int ranks, PrintWriter out) {
    this.ranks = ranks;
    this.out = out;
    // As many instants as a job of this size keeps at most, over an hour or two.
    instants = Math.min(4096, Math.max((1 << 21) / ranks, 128));
    level = 64 - Long.numberOfLeadingZeros(3_600_000_000_000L / instants >> 18);
    elapsed = (long) instants << (18 + level);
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
    memory();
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

  /** Higher ranks have more, and all grow a little. */
  private void memory() {
    out.print(",\"memory\": {\"unknown\": 0");
    column("rank", rank -> rank);
    column("peaks", 8 * ranks, entry -> peakOf(entry / 8) - ((7L - entry % 8) << 22));
    out.print("}");
  }

  private long peakOf(int rank) {
    return (1L << 30) + (1L << 28) * rank / ranks;
  }

  /** Each region has a halo and a sum. */
  private void states(int regions) {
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
    long[] mpi = random.longs(ranks, elapsed / 10, elapsed / 4).toArray();
    double sum = IntStream.range(0, ranks).mapToDouble(rank -> mpi[rank]).sum();
    double each = (double) elapsed * ranks;
    out.print("\"numMpiRanks\": " + ranks + ", \"elapsedTime\": " + elapsed);
    total("numNodes", ranks / PER_NODE);
    total("numCpus avgCpus numOmpThreads numAvailableCpus", THREADS * ranks);
    total("numMeasurements numMpiCalls numOmpParallels", 1e6 * ranks);
    total("mpiTime", sum);
    total("mpiWorkerIdleTime ompOutsideParallelTime", (THREADS - 1) * sum);
    total("ompLoadImbalanceTime ompSchedulingTime", each / 10);
    total("usefulTime", THREADS * (each - sum) - each / 5);
    total("minMpiNormdProc minMpiNormdNode", elapsed / 10);
    total("numOversubscribedNodes numStillOpen numOmpTasks idleTime", 0);
    total("numGpus numSharedGpus numGpuRuntimeCalls gpuRuntimeTime gpuUsefulTime", 0);
    total("gpuCommunicationTime gpuInactiveTime maxGpuUsefulTime maxGpuActiveTime", 0);
    out.print(",\"ranks\": {\"unknown\": 0");
    column("rank", rank -> rank);
    column("numCpus numOmpThreads", rank -> THREADS);
    column("numAvailableCpus", rank -> THREADS * PER_NODE);
    column("numMeasurements numMpiCalls numOmpParallels", rank -> 1_000_000);
    column("cycles instructions", rank -> 10 * (elapsed - mpi[rank]));
    column("elapsedTime", rank -> elapsed);
    column("mpiTime", rank -> mpi[rank]);
    column("mpiWorkerIdleTime ompOutsideParallelTime", rank -> (THREADS - 1) * mpi[rank]);
    column("ompLoadImbalanceTime ompSchedulingTime", rank -> elapsed / 10);
    column("usefulTime", rank -> THREADS * (elapsed - mpi[rank]) - elapsed / 5);
    column("peakMemory", this::peakOf);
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
