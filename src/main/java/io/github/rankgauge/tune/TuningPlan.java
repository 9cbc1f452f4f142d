package io.github.rankgauge.tune;

import io.github.rankgauge.internal.Units;
import io.github.rankgauge.measure.ByteSize;
import io.github.rankgauge.mpi.internal.CollectiveKind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** What the tuner is to measure. It is the same on every rank. */
record TuningPlan(List<MeasurementSeries> series, int iterations, boolean diagnostics) {
  private static final int MOST_SIZES = 1000;

  /** Throws {@link IllegalArgumentException}, with the place of what is wrong. */
  static TuningPlan of(
      Options options, int ranks, Optional<MeasuredCalls> usage, Consumer<String> warn) {
    List<CollectiveKind> targets =
        options
            .get("collectives")
            .map(value -> targets(value, warn))
            .orElse(List.of(CollectiveKind.values()));
    List<MeasurementSeries> experiments = new ArrayList<>();
    if (usage.isPresent()) {
      Optional<Options.Value> given =
          options.get("message_sizes").or(() -> options.get("geometry_sizes"));
      if (given.isPresent()) {
        throw given.get().wrong("with --from, the run gives the sizes");
      }
      experiments.addAll(usage.get().experiments(targets, ranks, warn));
    } else {
      List<Long> sizes =
          options
              .get("message_sizes")
              .map(TuningPlan::sizes)
              .orElse(LongStream.rangeClosed(0, 20).mapToObj(power -> 1L << power).toList());
      for (int size : geometries(options.get("geometry_sizes"), ranks)) {
        for (CollectiveKind target : targets) {
          experiments.add(
              new MeasurementSeries(
                  target, size, target == CollectiveKind.BARRIER ? List.of(0L) : sizes));
        }
      }
    }
    for (MeasurementSeries one : experiments) {
      long largest = Collections.max(one.sizes());
      if (largest > Integer.MAX_VALUE
          || one.target().bufferBytes(one.ranks(), largest) > Integer.MAX_VALUE) {
        String place = options.get("message_sizes").map(Options.Value::place).orElse("the sizes");
        throw new IllegalArgumentException(
            "%s: %s would need a buffer of 2 GiB or more at %s"
                .formatted(place, one, Units.bytes((double) largest)));
      }
    }
    isOn(options, "checkpoint");
    return new TuningPlan(
        List.copyOf(experiments),
        options
            .get("iterations")
            .map(value -> value.number(value.text(), 1, 2000, "the number of iterations"))
            .orElse(1000),
        isOn(options, "diagnostics"));
  }

  static boolean isOn(Options options, String key) {
    return options.get(key).filter(value -> value.number(value.text(), 0, 1, key) == 1).isPresent();
  }

  /** The buffers of one rank. */
  long memory() {
    return series.stream()
        .mapToLong(one -> 2 * one.target().bufferBytes(one.ranks(), Collections.max(one.sizes())))
        .max()
        .orElse(0);
  }

  private static List<CollectiveKind> targets(Options.Value value, Consumer<String> warn) {
    Set<CollectiveKind> targets = EnumSet.noneOf(CollectiveKind.class);
    for (String name : value.items()) {
      if (name.matches("(?i)am(broadcast|gather|reduce|scatter)")) {
        warn.accept("skipping " + name + ", which MPI does not have");
      } else if (name.equalsIgnoreCase("all")) {
        targets.addAll(List.of(CollectiveKind.values()));
      } else {
        String known =
            Arrays.stream(CollectiveKind.values())
                .map(CollectiveFacts::pamiName)
                .collect(Collectors.joining(", "));
        targets.add(
            CollectiveKind.named(name)
                .orElseThrow(
                    () ->
                        value.wrong("there is no collective '" + name + "'; there are " + known)));
      }
    }
    if (targets.isEmpty()) {
      throw value.wrong("MPI has none of these collectives");
    }
    return List.copyOf(targets);
  }

  private static List<Long> sizes(Options.Value value) {
    Set<Long> sizes = new TreeSet<>();
    for (String item : value.items()) {
      try {
        sizes.add(ByteSize.parse(item));
      } catch (IllegalArgumentException wrong) {
        throw value.wrong(String.valueOf(wrong.getMessage()));
      }
    }
    if (sizes.contains(0L) || sizes.size() > MOST_SIZES) {
      throw value.wrong(
          sizes.contains(0L) ? "a message size cannot be 0" : "there may be 1,000 sizes");
    }
    return List.copyOf(sizes);
  }

  private static List<Integer> geometries(Optional<Options.Value> given, int ranks) {
    IntStream sizes =
        given.isPresent()
            ? given.get().items().stream()
                .mapToInt(item -> given.get().number(item, 2, ranks, "in this job, a geometry"))
            : IntStream.concat(
                    IntStream.range(1, Integer.SIZE - 1)
                        .flatMap(power -> IntStream.of(-1, 0, 1).map(step -> (1 << power) + step)),
                    IntStream.of(ranks))
                .filter(size -> size >= 2 && size <= ranks);
    return sizes.distinct().sorted().boxed().toList();
  }
}
