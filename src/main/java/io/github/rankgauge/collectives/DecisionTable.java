package io.github.rankgauge.collectives;

import io.github.rankgauge.internal.IoErrors;
import io.github.rankgauge.internal.Settings;
import io.github.rankgauge.mpi.Comm;
import io.github.rankgauge.mpi.internal.Agreement;
import io.github.rankgauge.storage.UnreadableFileException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** The decisions for one communicator, worked out in advance so that a call only looks one up. */
final class DecisionTable {
  private static final int MOST_RULES_BYTES = 64 << 20;
  private static final Set<String> WARNED = ConcurrentHashMap.newKeySet();

  final Geometry geometry;

  private final Map<Operation, Choice> forced;

  /** By operation: rising sizes from 0, and what holds from each on. */
  private final long[][] boundaries = new long[Operation.values().length][];

  private final Decision[][] decisions = new Decision[Operation.values().length][];

  DecisionTable(Geometry geometry, Map<Operation, Choice> forced, Rules rules) {
    this.geometry = geometry;
    this.forced = forced;
    for (Operation operation : Operation.values()) {
      List<Long> sizes = new ArrayList<>();
      List<Decision> distinct = new ArrayList<>();
      Stream.of(LongStream.of(0), BuiltInChoices.boundaries(), rules.boundaries(operation))
          .flatMapToLong(some -> some)
          .sorted()
          .forEach(
              bytes -> {
                Decision decision = computeDecision(operation, rules, bytes);
                if (distinct.isEmpty() || !decision.equals(distinct.get(distinct.size() - 1))) {
                  sizes.add(bytes);
                  distinct.add(decision);
                }
              });
      boundaries[operation.ordinal()] = sizes.stream().mapToLong(size -> size).toArray();
      decisions[operation.ordinal()] = distinct.toArray(Decision[]::new);
    }
  }

  /** Collective. Reads the settings and the rules, and throws on every rank if any are wrong. */
  static DecisionTable agreedOn(Comm comm, Geometry geometry) {
    Map<Operation, Choice> forced = new EnumMap<>(Operation.class);
    Optional<String> mistake = Optional.empty();
    try {
      Arrays.stream(Operation.values())
          .forEach(operation -> forced.put(operation, ForcedChoices.read(operation)));
    } catch (IllegalArgumentException wrong) {
      mistake = Optional.of("On rank " + comm.rank() + ", " + wrong.getMessage());
    }
    Agreement.refuse(comm, mistake, IllegalArgumentException::new);
    Optional<String> file = Settings.get("rules");
    StringJoiner own = new StringJoiner(" and ").setEmptyValue("none");
    forced.forEach(
        (operation, choice) -> {
          if (!choice.equals(Choice.OPEN)) {
            own.add("rankgauge." + operation + ".algorithm=" + choice);
          }
        });
    file.ifPresent(path -> own.add("rankgauge.rules=" + path));
    refuse(
        Agreement.difference(comm, own.toString())
            .map(how -> "The ranks' settings for collectives differ: " + how));
    DecisionTable decisionTable =
        new DecisionTable(
            geometry, forced, file.isPresent() ? rules(comm, file.get(), geometry) : Rules.NONE);
    if (comm.rank() == 0) {
      decisionTable.warnOfFallbacks();
    }
    return decisionTable;
  }

  Decision decide(Operation operation, long bytes) {
    long[] sizes = boundaries[operation.ordinal()];
    int found = sizes.length == 1 ? 0 : Arrays.binarySearch(sizes, bytes);
    return decisions[operation.ordinal()][found >= 0 ? found : -found - 2];
  }

  Choice forced(Operation operation) {
    return forced.getOrDefault(operation, Choice.OPEN);
  }

  private Decision computeDecision(Operation operation, Rules rules, long bytes) {
    Choice setting = forced(operation);
    if (setting.algorithm() != Algorithm.IGNORE
        && geometry.obstacleTo(setting.algorithm()) == null) {
      return new Decision(
          setting, Decision.Source.SETTING, "forced by rankgauge." + operation + ".algorithm");
    }
    Decision rest =
        rules
            .decide(operation, geometry, bytes)
            .orElseGet(() -> BuiltInChoices.decide(operation, geometry, bytes));
    Choice parameters =
        new Choice(
            Algorithm.IGNORE, setting.segmentSize(), setting.treeFanout(), setting.chainFanout());
    return new Decision(parameters.over(rest.choice()), rest.source(), rest.reason());
  }

  private void warnOfFallbacks() {
    forced.forEach(
        (operation, choice) -> {
          String obstacle = geometry.obstacleTo(choice.algorithm());
          if (obstacle != null && WARNED.add(operation + " " + choice.algorithm())) {
            System.err.println(
                "rankgauge: warning: rankgauge.%s.algorithm is ignored where it cannot run: %s"
                    .formatted(operation, obstacle));
          }
        });
  }

  /** Rank 0 reads the file, so that all have the same rules and a large job spares the disk. */
  private static Rules rules(Comm comm, String name, Geometry geometry) {
    String contents = "";
    Optional<String> failure = Optional.empty();
    if (comm.rank() == 0) {
      try (InputStream in = Files.newInputStream(Path.of(name))) {
        contents = new String(in.readNBytes(MOST_RULES_BYTES + 1), StandardCharsets.ISO_8859_1);
        failure =
            contents.length() > MOST_RULES_BYTES
                ? Optional.of("is past the limit of 64 MiB")
                : failure;
      } catch (IOException unreadable) {
        failure = Optional.of("cannot be read: " + IoErrors.of(unreadable));
      } catch (InvalidPathException wrong) {
        failure = Optional.of("cannot be read: " + wrong.getReason());
      }
    }
    refuse(
        Agreement.first(comm, failure).map(problem -> "rankgauge.rules: " + name + " " + problem));
    byte[] bytes = Agreement.textOf(comm, 0, contents).getBytes(StandardCharsets.ISO_8859_1);
    try {
      return Rules.parse(Path.of(name), bytes, geometry);
    } catch (UnreadableFileException damaged) {
      throw new IllegalArgumentException("rankgauge.rules: " + damaged.getMessage(), damaged);
    }
  }

  private static void refuse(Optional<String> reason) {
    if (reason.isPresent()) {
      throw new IllegalArgumentException(reason.get());
    }
  }
}
