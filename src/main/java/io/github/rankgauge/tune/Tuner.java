package io.github.rankgauge.tune;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.github.rankgauge.collectives.Operation;
import io.github.rankgauge.internal.Host;
import io.github.rankgauge.internal.IoErrors;
import io.github.rankgauge.internal.Printable;
import io.github.rankgauge.internal.Ranges;
import io.github.rankgauge.internal.Units;
import io.github.rankgauge.mpi.Comm;
import io.github.rankgauge.mpi.Nodes;
import io.github.rankgauge.mpi.Op;
import io.github.rankgauge.mpi.internal.Agreement;
import io.github.rankgauge.mpi.internal.Communicator;
import io.github.rankgauge.run.io.RunFile;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Measures the collectives' algorithms, and writes rules. Rank 0 alone reads and writes files. */
public final class Tuner {
  private static final ObjectMapper RECORDS = new ObjectMapper();
  private static final long NAP_NANOS = 2_000_000;

  private final Comm world;
  private final Consumer<String> tell;
  private final OpenMpiTuned library;
  private final Map<String, String> environment = new LinkedHashMap<>();
  private final List<String> warnings = new ArrayList<>();
  private final boolean crowded;
  private final int ranksPerNode;
  private final List<Result> results = new ArrayList<>();

  /**
   * The command line.
   *
   * @param options reads the INI file, and may throw {@link IllegalArgumentException}
   * @param unsafe whether Open MPI's rules may be such as can break a program
   */
  public record Job(
      Supplier<Options> options, Optional<Path> rules, boolean unsafe, Optional<Path> from) {}

  /** The command line, parsed and checked by rank 0. */
  private record Setup(
      TuningPlan plan, Outputs outputs, Optional<MeasuredCalls> usage, boolean verbose) {}

  /** What the other ranks are told: the plan, and how many of its series are done. */
  record Order(TuningPlan plan, int done) {}

  /** Collective. {@link OpenMpiTuned#prepare} has come before MPI's start. */
  public Tuner(Comm world, Consumer<String> tell) {
    this.world = world;
    this.tell = tell;
    // The default to beat is the built-in one. A blank property hides a variable.
    System.setProperty("rankgauge.rules", "");
    for (Operation operation : Operation.values()) {
      Stream.of("algorithm", "algorithm_count", "segmentsize", "tree_fanout", "chain_fanout")
          .forEach(name -> System.setProperty("rankgauge." + operation + "." + name, ""));
    }
    Nodes nodes = world.nodes();
    ranksPerNode = ranksPerNode(nodes);
    String version = Communicator.of(world).session().libraryVersion();
    library = new OpenMpiTuned(version, nodes.count());
    try (Comm node = world.splitByNode()) {
      long cpus =
          Agreement.share(node, Ranges.textOf(Host.allowedCpus())).stream()
              .flatMap(own -> Ranges.numbersIn(own).stream())
              .distinct()
              .count();
      crowded = world.allReduce(node.size() > cpus ? 1 : 0, Op.MAX) > 0;
    }
    environment.put("mpi", version);
    environment.put("cpu", Host.processor());
    environment.put("ranks", Integer.toString(world.size()));
    environment.put("nodes", Integer.toString(nodes.count()));
    environment.put("oversubscribed", Boolean.toString(crowded));
  }

  /**
   * Collective. Prints on rank 0, and returns whether all results that were checked are right.
   *
   * @throws IllegalArgumentException on every rank and before any timing, if the job is wrong
   */
  public boolean run(Job job, PrintWriter out) throws IOException {
    Setup setup = null;
    String order = "";
    Optional<String> mistake = Optional.empty();
    if (world.rank() == 0) {
      try {
        setup = setUp(job);
        results.addAll(setup.outputs().resume(signatureOf(setup.plan()), setup.plan().series()));
        order = RECORDS.writeValueAsString(new Order(setup.plan(), results.size()));
      } catch (IllegalArgumentException | IOException wrong) {
        mistake = Optional.of(String.valueOf(wrong.getMessage()));
      }
    }
    Agreement.refuse(world, mistake, IllegalArgumentException::new);
    if (setup != null && setup.verbose()) {
      describe(setup, out);
    }
    measure(RECORDS.readValue(Agreement.textOf(world, 0, order), Order.class), setup);
    if (setup != null) {
      finish(job, setup, out);
    }
    return results.stream().allMatch(result -> result.wrong().isEmpty());
  }

  static int ranksPerNode(Nodes nodes) {
    return Collections.max(
        nodes.idOfRank().stream()
            .collect(Collectors.toMap(id -> id, id -> 1, Integer::sum))
            .values());
  }

  private Setup setUp(Job job) throws IOException {
    if (world.size() < 2) {
      throw new IllegalArgumentException(
          "this needs at least two ranks: mpirun -np 2 rankgauge tune");
    }
    Options options = job.options().get();
    Optional<MeasuredCalls> usage =
        job.from().isEmpty()
            ? Optional.empty()
            : Optional.of(new MeasuredCalls(RunFile.read(job.from().get())));
    TuningPlan plan =
        TuningPlan.of(options, world.size(), usage, warning -> tell.accept("warning: " + warning));
    Setup setup =
        new Setup(
            plan,
            new Outputs(options, job.rules(), tell),
            usage,
            TuningPlan.isOn(options, "verbose"));
    if (job.rules().isPresent() && library.obstacle().isPresent()) {
      throw new IllegalArgumentException("--rules: " + library.obstacle().get());
    } else if (plan.memory() * ranksPerNode > Host.freeMemory()) {
      throw new IllegalArgumentException(
          "the largest size needs %s on a node, and %s is free"
              .formatted(
                  Units.bytes((double) plan.memory() * ranksPerNode),
                  Units.bytes((double) Host.freeMemory())));
    }
    if (crowded) {
      warnings.add(
          "There are more ranks than cores (oversubscribed), so these timings mean little.");
    }
    if (plan.iterations() < CandidateComparison.LEAST_ROUNDS) {
      warnings.add(
          "With fewer than "
              + CandidateComparison.LEAST_ROUNDS
              + " iterations no gain can be told from noise, so there are no rules.");
    }
    warnings.forEach(warning -> tell.accept("warning: " + warning));
    return setup;
  }

  private String signatureOf(TuningPlan plan) throws JsonProcessingException {
    return RECORDS.writeValueAsString(List.of(environment, plan));
  }

  private void describe(Setup setup, PrintWriter out) {
    TuningPlan plan = setup.plan();
    environment.forEach((name, value) -> out.println(name + " = " + value));
    List<MeasurementSeries> all = plan.series();
    printList(out, "collectives", all.stream().map(one -> CollectiveFacts.pamiName(one.target())));
    Stream<Long> sizes = all.stream().flatMap(one -> one.sizes().stream());
    printList(out, "message_sizes", sizes.filter(size -> size > 0).sorted());
    printList(out, "geometry_sizes", all.stream().map(MeasurementSeries::ranks));
    out.println("iterations = " + plan.iterations());
    out.println("diagnostics = " + (plan.diagnostics() ? 1 : 0));
    out.println("output_file = " + Printable.of(setup.outputs().xml.toString()) + "\n");
  }

  private static void printList(PrintWriter out, String key, Stream<?> items) {
    out.println(
        key + " = " + items.distinct().map(String::valueOf).collect(Collectors.joining(",")));
  }

  private void measure(Order order, @Nullable Setup setup) throws IOException {
    List<MeasurementSeries> all = order.plan().series();
    if (order.done() > 0) {
      tell.accept("resuming: " + order.done() + " of " + all.size() + " are done");
    }
    double left = all.stream().skip(order.done()).mapToDouble(MeasurementSeries::weight).sum();
    double behind = 0;
    long start = System.nanoTime();
    for (int i = order.done(); i < all.size(); i++) {
      MeasurementSeries series = all.get(i);
      double seconds =
          (double) (System.nanoTime() - start) / Units.NANOS_PER_SECOND * left / behind;
      tell.accept(
          Units.format(
              "timing %s (%d of %d)%s",
              series,
              i + 1,
              all.size(),
              behind > 0 ? Units.format(", about %.0f s left", Math.ceil(seconds)) : ""));
      try (Comm part = world.split(world.rank() < series.ranks() ? 0 : 1, world.rank())) {
        if (world.rank() < series.ranks()) {
          results.add(new Measurement(part, series, order.plan(), library).run(crowded));
        }
      }
      if (setup != null) {
        checkpoint(setup);
      }
      // A rank that waits in MPI would spin, beside those that are being timed.
      for (var barrier = world.startBarrier(); barrier.test().isEmpty(); ) {
        LockSupport.parkNanos(NAP_NANOS);
      }
      behind += series.weight();
      left -= series.weight();
    }
  }

  private void checkpoint(Setup setup) {
    try {
      setup.outputs().save(signatureOf(setup.plan()), results);
    } catch (IOException failure) {
      tell.accept("warning: cannot save the results so far: " + IoErrors.of(failure));
    }
  }

  private void finish(Job job, Setup setup, PrintWriter out) throws IOException {
    List<Rule> rules =
        results.stream().flatMap(result -> Rule.ofLibrary(result, job.unsafe()).stream()).toList();
    for (Result result : results) {
      for (String which : result.wrong()) {
        warnings.add("A wrong result of " + result.series() + ", by " + which + ".");
      }
    }
    Summary summary = new Summary(results);
    summary.addTables(setup.verbose());
    summary.addLibrary(rules, job.rules(), library);
    summary.addOurs(setup.outputs().xml);
    setup.usage().ifPresent(usage -> summary.addSavings(usage, rules));
    if (setup.plan().diagnostics()
        && results.stream().allMatch(result -> result.wrong().isEmpty())) {
      summary.line("Every algorithm gave the right result.");
    }
    warnings.forEach(warning -> summary.line("Warning: %s", warning));
    out.print(summary);
    out.flush();
    List<String> remarks =
        new ArrayList<>(List.of("Written by rankgauge tune, for " + environment.get("mpi")));
    remarks.addAll(warnings);
    rules.forEach(
        rule -> remarks.add(rule + rule.condition().map(text -> ", only if " + text).orElse("")));
    setup
        .outputs()
        .finish(
            file -> ResultsXml.write(results, environment, file),
            file -> OpenMpiRules.write(rules, remarks, file));
  }
}
