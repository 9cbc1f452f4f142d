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
    out.print("}}");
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
    for (String key : keys.split(" ")) {
      out.print(",\n\"" + key + "\": [" + value.applyAsLong(0));
      IntStream.range(1, ranks).forEach(rank -> out.print("," + value.applyAsLong(rank)));
      out.print("]");
    }
  }
}
