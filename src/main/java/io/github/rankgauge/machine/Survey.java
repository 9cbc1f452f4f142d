package io.github.rankgauge.machine;

import io.github.rankgauge.cuda.Cuda;
import io.github.rankgauge.mpi.GraphComm;
import io.github.rankgauge.natives.Kernels;
import io.github.rankgauge.natives.NativeLibraries;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Makes the tables of a {@link MachineModel}. A setting holds for the tables that follow it.
 *
 * <p>A method that makes tables is collective, measures at once, and is left out of every region.
 * If any rank's request is wrong, it throws {@link IllegalArgumentException} on all of them, and
 * the earlier tables stay.
 */
public final class Survey {
  private final BenchmarkRanks party;
  private final Map<String, Table> tables = new LinkedHashMap<>();
  private final Map<String, String> warnings = new LinkedHashMap<>();
  private Plan plan = Plan.DEFAULT;
  private Consumer<String> progress = message -> {};
  private int threadsUsed;
  private boolean onDevice;

  Survey(BenchmarkRanks party) {
    this.party = party;
  }

  /** The timed batches of each point. By default 21, and down to 6 for slow points. */
  public Survey repetitions(int count) {
    plan = new Plan(OptionalInt.of(count), plan.upTo(), plan.sizes(), plan.threads());
    return this;
  }

  /** Measures the powers of two from 8 bytes up to this size, and this size. */
  public Survey upTo(long bytes) {
    plan = new Plan(plan.repetitions(), OptionalLong.of(bytes), List.of(), plan.threads());
    return this;
  }

  /** Measures just these sizes. */
  public Survey sizes(long... bytes) {
    List<Long> rising = Arrays.stream(bytes).sorted().distinct().boxed().toList();
    plan = new Plan(plan.repetitions(), OptionalLong.empty(), rising, plan.threads());
    return this;
  }

  /** Each rank's threads. By default, one for each core of its share of the node. */
  public Survey threads(int count) {
    plan = new Plan(plan.repetitions(), plan.upTo(), plan.sizes(), OptionalInt.of(count));
    return this;
  }

  /** Gets a line, on rank 0, for each table that is begun or skipped, and for each warning. */
  public Survey progress(Consumer<String> listener) {
    Objects.requireNonNull(listener, "The listener is null");
    progress = party.rank() == 0 ? listener : message -> {};
    return this;
  }

  /**
   * Makes the GPU's stream, launch, ping-pong and halo tables, named {@code device.}, from now on.
   */
  public Survey onDevice() {
    onDevice = true;
    return this;
  }

  /** Undoes {@link #onDevice}. */
  public Survey onHost() {
    onDevice = false;
    return this;
  }

  /**
   * Makes every table: the GPU's too if each rank has one, and only those after {@link #onDevice}.
   * On one rank it skips those that need two.
   */
  public Survey all() {
    stream().launch();
    if (onDevice) {
      copies();
    }
    if (party.size() < 2) {
      progress.accept(
          "skipping "
              + (onDevice
                  ? "device.pingpong and device.halo"
                  : "pingpong, halo and the collectives")
              + ", which need two ranks");
    } else if (onDevice) {
      pingPong().halo();
    } else {
      pingPong().halo().collectives();
    }
    return !onDevice && allHaveDevices() ? onDevice().all().onHost() : this;
  }

  /** Makes {@code device.upload} and {@code device.download}, of pinned memory. */
  public Survey copies() {
    return make(bench -> new DeviceTables(bench).copies());
  }

  /**
   * Makes {@code stream.copy}, {@code stream.scale}, {@code stream.add} and {@code stream.triad}.
   */
  public Survey stream() {
    return onDevice
        ? make(bench -> new DeviceTables(bench).stream())
        : makeOnThreads(ThreadTables::stream);
  }

  /** Makes {@code launch}, and on the host also {@code launch.team}. */
  public Survey launch() {
    return onDevice
        ? make(bench -> new DeviceTables(bench).launch())
        : makeOnThreads(ThreadTables::launch);
  }

  /**
   * Makes {@code pingpong} if two ranks share a node, and {@code pingpong.remote} if two do not.
   */
  public Survey pingPong() {
    return makeOfMessages(bench -> new MessageTables(bench, onDevice).pingPong());
  }

  /** Makes {@code halo} for the communicator's topology; if it has none, for a grid in 3D. */
  public Survey halo() {
    if (party.size() > 1 && party.comm() instanceof GraphComm graph) {
      return halo(graph.sources(), graph.destinations());
    }
    return makeOfMessages(
        bench ->
            List.of(
                new MessageTables(bench, onDevice).halo(Neighbors.inGrid(bench.party().comm()))));
  }

  /** Makes {@code halo} with these neighbours, each of which must list this rank too. */
  public Survey halo(int[] neighbors) {
    return halo(neighbors, neighbors);
  }

  /** Makes {@code halo} for a directed pattern. Both ends must list each message. */
  public Survey halo(int[] sources, int[] destinations) {
    return makeOfMessages(
        bench -> {
          boolean missing = sources == null || destinations == null;
          bench.party().refuseIf(missing, "A list of neighbours is null");
          return List.of(
              new MessageTables(bench, onDevice).halo(new Neighbors(sources, destinations)));
        });
  }

  /** Makes the tables of the MPI library's barrier, allreduce, allgather and alltoall. */
  public Survey collectives() {
    return makeOfMessages(bench -> new MessageTables(bench, false).collectives());
  }

  /** The tables so far. Collective; every rank gets the same model. */
  public MachineModel model() {
    String vectors = threadsUsed > 0 ? Kernels.instructionSet() : "";
    boolean hasDevice =
        tables.keySet().stream().anyMatch(name -> name.startsWith(MachineModel.DEVICE));
    String device = hasDevice ? Cuda.device(0).name() : "";
    Identity identity =
        party.apart(own -> new Placement(own).identity(Math.max(1, threadsUsed), vectors, device));
    return new MachineModel(identity, tables, warnings, "");
  }

  @Override
  public String toString() {
    return "Survey" + tables.keySet();
  }

  private boolean allHaveDevices() {
    boolean lacks = NativeLibraries.deviceKernels().isEmpty() || !Cuda.isAvailable();
    return party.apart(own -> own.largest(lacks ? 1 : 0)[0] == 0);
  }

  private Survey makeOnThreads(Function<ThreadTables, List<Table>> make) {
    return make(
        bench -> {
          if (threadsUsed > 0 && threadsUsed != bench.threads()) {
            throw new IllegalArgumentException(
                "A model has one number of threads, and this one has " + threadsUsed);
          }
          warnOfCrowding(bench, bench.threads());
          List<Table> made = make.apply(new ThreadTables(bench));
          threadsUsed = bench.threads();
          return made;
        });
  }

  private Survey makeOfMessages(Function<TableContext, List<Table>> make) {
    if (party.size() < 2) {
      throw new IllegalArgumentException("This table needs two ranks, and there is one");
    }
    return make(
        bench -> {
          warnOfCrowding(bench, 1);
          return make.apply(bench);
        });
  }

  private Survey make(Function<TableContext, List<Table>> make) {
    party
        .apart(
            own -> {
              plan.check(own);
              own.refuse(
                  own.difference(onDevice ? "the GPU" : "the host")
                      .map(how -> "The ranks measure different things: " + how));
              return make.apply(new TableContext(own, new Placement(own), plan, progress));
            })
        .forEach(table -> tables.put(table.name(), table));
    return this;
  }

  private void warnOfCrowding(TableContext bench, int threads) {
    bench
        .placement()
        .crowding(threads)
        .filter(warning -> warnings.putIfAbsent("oversubscribed", warning) == null)
        .ifPresent(warning -> progress.accept("warning: " + warning));
  }
}
