package io.github.rankgauge.collectives;

import io.github.rankgauge.internal.Units;
import io.github.rankgauge.storage.UnreadableFileException;
import io.github.rankgauge.storage.XmlValue;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** The tuner's XML, as far as it concerns one communicator; see docs/files.md. */
final class Rules {
  static final Rules NONE = new Rules();

  private static final int VERSION = 1;

  /** By PAMI's numbers for its collectives, which serve where a file gives no name. */
  private static final Map<Long, Operation> PAMI =
      Map.of(
          0L, Operation.BROADCAST,
          1L, Operation.ALLREDUCE,
          3L, Operation.ALLGATHER,
          4L, Operation.ALLGATHERV,
          5L, Operation.ALLGATHERV,
          12L, Operation.BARRIER);

  private final Map<Operation, Section> sections = new EnumMap<>(Operation.class);

  /** {@code choices} are Rankgauge's own among the rule's algorithms, best first. */
  private record Rule(long least, long most, List<Choice> choices) {}

  private record Section(long ranks, long ranksPerNode, NavigableMap<Long, Rule> byLeast) {}

  /** An algorithm that is not Rankgauge's has no choice. */
  private record Declared(
      Optional<Operation> operation, Map<String, Optional<Choice>> algorithms) {}

  private Rules() {}

  /** Keeps, for each operation, the largest geometry up to this one, with the nearest ppn. */
  static Rules parse(Path file, byte[] bytes, Geometry geometry) throws UnreadableFileException {
    XmlValue top = XmlValue.parse(file, bytes);
    List<XmlValue> selections = top.all("collective_selection");
    if (!top.is("pami_tune") || selections.isEmpty()) {
      throw new UnreadableFileException(
          file, "is not the XML of rankgauge tune: it has no pami_tune/collective_selection");
    } else if (top.countOr("format_version", VERSION) > VERSION) {
      throw new UnreadableFileException(
          file,
          "has format_version %s, and this Rankgauge reads up to %s: upgrade it"
              .formatted(top.count("format_version"), VERSION));
    }
    Map<Long, Declared> collectives = new HashMap<>();
    for (XmlValue collective : top.all("collective_selection", "collectives", "collective")) {
      if (collectives.put(collective.count("collective_id"), declare(collective)) != null) {
        throw collective.damage("has the collective_id of an earlier one");
      }
    }
    Rules rules = new Rules();
    for (XmlValue nodes : top.all("collective_selection", "geometries")) {
      for (XmlValue measured : nodes.all("geometry")) {
        rules.consider(measured, nodes.count("ppn"), collectives, geometry);
      }
    }
    return rules;
  }

  /** The sizes at which a rule begins or has ended. */
  LongStream boundaries(Operation operation) {
    return Stream.ofNullable(sections.get(operation))
        .flatMap(section -> section.byLeast().values().stream())
        .flatMapToLong(rule -> LongStream.of(rule.least(), Math.max(rule.most(), rule.most() + 1)));
  }

  /** The best algorithm of the size's rule that can run here. */
  Optional<Decision> decide(Operation operation, Geometry geometry, long bytes) {
    Section section = sections.get(operation);
    Map.Entry<Long, Rule> entry = section == null ? null : section.byLeast().floorEntry(bytes);
    if (section == null || entry == null || entry.getValue().most() < bytes) {
      return Optional.empty();
    }
    Rule rule = entry.getValue();
    String reason =
        "the rule for %s and %s to %s bytes"
            .formatted(Units.count(section.ranks(), "rank"), rule.least(), rule.most());
    return rule.choices().stream()
        .filter(choice -> geometry.obstacleTo(choice.algorithm()) == null)
        .findFirst()
        .filter(choice -> choice.algorithm() != Algorithm.IGNORE)
        .map(choice -> new Decision(choice, Decision.Source.RULES, reason));
  }

  private void consider(XmlValue measured, long ppn, Map<Long, Declared> collectives, Geometry own)
      throws UnreadableFileException {
    Comparator<Section> better =
        Comparator.comparingLong(Section::ranks)
            .thenComparingLong(section -> -Math.abs(section.ranksPerNode() - own.ranksPerNode()));
    for (XmlValue coll : measured.all("coll")) {
      Declared declared = collectives.get(coll.count("coll_id"));
      if (declared == null) {
        throw coll.damage("has a coll_id that no collective has");
      }
      Section section =
          new Section(measured.count("geometry_size"), ppn, readRules(coll, declared));
      if (section.ranks() <= own.ranks()) {
        declared
            .operation()
            .ifPresent(
                operation -> sections.merge(operation, section, BinaryOperator.maxBy(better)));
      }
    }
  }

  private static NavigableMap<Long, Rule> readRules(XmlValue coll, Declared declared)
      throws UnreadableFileException {
    NavigableMap<Long, Rule> rules = new TreeMap<>();
    for (XmlValue message : coll.all("message")) {
      List<Choice> choices = new ArrayList<>();
      for (String id : message.text("algorithms").split("[,\\s]+", -1)) {
        Optional<Choice> choice = declared.algorithms().get(id);
        if (choice == null) {
          throw message.damage("lists the algorithm '" + id + "', which its collective lacks");
        }
        choice.ifPresent(choices::add);
      }
      Rule rule = new Rule(message.count("size_min"), message.count("size_max"), choices);
      Map.Entry<Long, Rule> before = rules.floorEntry(rule.most());
      if (rule.least() > rule.most()) {
        throw message.damage("has a size_min above its size_max");
      } else if (before != null && before.getValue().most() >= rule.least()) {
        throw message.damage("overlaps the sizes of an earlier message");
      }
      rules.put(rule.least(), rule);
    }
    return rules;
  }

  private static Declared declare(XmlValue collective) throws UnreadableFileException {
    Optional<String> name =
        collective
            .find("name")
            .map(
                text ->
                    text.replaceAll("(?i)^mpi_|_int$", "").replaceAll("(?i)^bcast$", "broadcast"));
    Optional<Operation> operation =
        name.isPresent()
            ? Arrays.stream(Operation.values())
                .filter(any -> any.name().equalsIgnoreCase(name.get()))
                .findAny()
            : Optional.ofNullable(PAMI.get(collective.count("collective_id")));
    // A file of version 1 need not name the source for what only the library had then.
    String usualSource = operation.filter(Operation::hasTwoLevels).isPresent() ? "" : "library";
    Map<String, Optional<Choice>> algorithms = new HashMap<>();
    for (XmlValue algorithm : collective.all("algorithm")) {
      boolean ours =
          operation.isPresent()
              && !algorithm.find("source").orElse(usualSource).equalsIgnoreCase("library");
      Optional<Choice> choice =
          ours ? Optional.of(choiceOf(algorithm, operation.get())) : Optional.empty();
      if (algorithms.put(algorithm.text("id"), choice) != null) {
        throw algorithm.damage("has the id of an earlier one");
      }
    }
    return new Declared(operation, algorithms);
  }

  private static Choice choiceOf(XmlValue algorithm, Operation operation)
      throws UnreadableFileException {
    try {
      return new Choice(
          operation.algorithm(algorithm.text("name")),
          algorithm.countOr("segment_size", 0),
          (int) Math.min(algorithm.countOr("tree_fanout", 0), Integer.MAX_VALUE),
          (int) Math.min(algorithm.countOr("chain_fanout", 0), Integer.MAX_VALUE));
    } catch (IllegalArgumentException unknown) {
      throw algorithm.damage("is unknown: " + unknown.getMessage());
    }
  }
}
