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
import org.jspecify.annotations.Nullable;

/**
 * Makes the tables of a {@link MachineModel}. A setting holds for the tables that follow it.
 *
 * <p>A method that makes tables is collective, measures at once, and is left out of every region.
 * If any rank's request is wrong, it throws {@link IllegalArgumentException} on all of them, and
 * the earlier tables stay.
 */
public final class Survey {
  private final BenchmarkRanks ranks;
  private final Map<String, Table> tables = new LinkedHashMap<>();
  private final Map<String, String> warnings = new LinkedHashMap<>();
  private Plan plan = Plan.DEFAULT;
  private Consumer<String> progress = message -> {};
  private @Nullable Consumer<MachineModel> afterEachTable;
  private int threadsUsed;
  private boolean onDevice;

  Survey(BenchmarkRanks ranks) {
    this.ranks = ranks;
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
    progress = ranks.rank() == 0 ? listener : message -> {};
    return this;
  }

  /** Gets the model so far whenever a table is finished. All ranks must set one, or none. */
  public Survey afterEachTable(Consumer<MachineModel> listener) {
    afterEachTable = Objects.requireNonNull(listener, "The listener is null");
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
    if (ranks.size() < 2) {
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
    return make(context -> new DeviceTables(context).copies());
  }

  /**
   * Makes {@code stream.copy}, {@code stream.scale}, {@code stream.add} and {@code stream.triad}.
   */
  public Survey stream() {
    return onDevice
        ? make(context -> new DeviceTables(context).stream())
        : makeOnThreads(ThreadTables::stream);
  }

  /** Makes {@code launch}, and on the host also {@code launch.team}. */
  public Survey launch() {
    return onDevice
        ? make(context -> new DeviceTables(context).launch())
        : makeOnThreads(ThreadTables::launch);
  }

  /**
   * Makes {@code pingpong} if two ranks share a node, and {@code pingpong.remote} if two do not.
   */
  public Survey pingPong() {
    return makeOfMessages(context -> new MessageTables(context, onDevice).pingPong());
  }

  /** Makes {@code halo} for the communicator's topology; if it has none, for a grid in 3D. */
  public Survey halo() {
    if (ranks.size() > 1 && ranks.comm() instanceof GraphComm graph) {
      return halo(graph.sources(), graph.destinations());
    }
    return makeOfMessages(
        context ->
            List.of(
                new MessageTables(context, onDevice)
                    .halo(Neighbors.inGrid(context.ranks().comm()))));
  }

  /** Makes {@code halo} with these neighbours, each of which must list this rank too. */
  public Survey halo(int[] neighbors) {
    return halo(neighbors, neighbors);
  }

  /** Makes {@code halo} for a directed pattern. Both ends must list each message. */
  public Survey halo(int[] sources, int[] destinations) {
    return makeOfMessages(
        context -> {
          boolean missing = sources == null || destinations == null;
          context.ranks().refuseIf(missing, "A list of neighbours is null");
          return List.of(
              new MessageTables(context, onDevice).halo(new Neighbors(sources, destinations)));
        });
  }

  /** Makes the tables of the MPI library's barrier, allreduce, allgather and alltoall. */
  public Survey collectives() {
    return makeOfMessages(context -> new MessageTables(context, false).collectives());
  }

  /** The tables so far. Collective; every rank gets the same model. */
  public MachineModel model() {
    return ranks.apart(own -> modelOn(new Placement(own)));
  }

  @Override
  public String toString() {
    return "Survey" + tables.keySet();
  }

  private MachineModel modelOn(Placement placement) {
    String vectors = threadsUsed > 0 ? Kernels.instructionSet() : "";
    boolean hasDevice =
        tables.keySet().stream().anyMatch(name -> name.startsWith(MachineModel.DEVICE));
    String device = hasDevice ? Cuda.device(0).name() : "";
    Identity identity = placement.identity(Math.max(1, threadsUsed), vectors, device);
    return new MachineModel(identity, tables, warnings, "", false);
  }

  private boolean allHaveDevices() {
    boolean lacks = NativeLibraries.deviceKernels().isEmpty() || !Cuda.isAvailable();
    return ranks.apart(own -> own.largest(lacks ? 1 : 0)[0] == 0);
  }

  private Survey makeOnThreads(Function<ThreadTables, List<Table>> make) {
    return make(
        context -> {
          if (threadsUsed > 0 && threadsUsed != context.threads()) {
            throw new IllegalArgumentException(
                "A model has one number of threads, and this one has " + threadsUsed);
          }
          warnOfCrowding(context, context.threads());
          Consumer<Table> noteThreads = table -> threadsUsed = context.threads();
          return make.apply(new ThreadTables(context.firstTelling(noteThreads)));
        });
  }

  private Survey makeOfMessages(Function<TableContext, List<Table>> make) {
    if (ranks.size() < 2) {
      throw new IllegalArgumentException("This table needs two ranks, and there is one");
    }
    return make(
        context -> {
          warnOfCrowding(context, 1);
          return make.apply(context);
        });
  }

  private Survey make(Function<TableContext, List<Table>> make) {
    ranks
        .apart(
            own -> {
              plan.check(own);
              own.refuse(
                  own.difference(onDevice ? "the GPU" : "the host")
                      .map(how -> "The ranks measure different things: " + how));
              Placement placement = new Placement(own);
              return make.apply(
                  new TableContext(own, placement, plan, progress, table -> add(table, placement)));
            })
        .forEach(table -> tables.put(table.name(), table));
    return this;
  }

  private void add(Table table, Placement placement) {
    tables.put(table.name(), table);
    if (afterEachTable != null) {
      afterEachTable.accept(modelOn(placement));
    }
  }

  private void warnOfCrowding(TableContext context, int threads) {
    context
        .placement()
        .crowding(threads)
        .filter(warning -> warnings.putIfAbsent("oversubscribed", warning) == null)
        .ifPresent(warning -> progress.accept("warning: " + warning));
  }
}
