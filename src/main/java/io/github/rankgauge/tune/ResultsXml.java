package io.github.rankgauge.tune;

import io.github.rankgauge.internal.Printable;
import io.github.rankgauge.internal.Units;
import io.github.rankgauge.mpi.internal.CollectiveKind;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import javax.xml.transform.OutputKeys;
import javax.xml.transform.Transformer;
import javax.xml.transform.TransformerException;
import javax.xml.transform.TransformerFactory;
import javax.xml.transform.dom.DOMSource;
import javax.xml.transform.stream.StreamResult;
import org.w3c.dom.Document;
import org.w3c.dom.Element;
import org.w3c.dom.Node;

/** The results in pami_tune's XML; see docs/files.md. */
final class ResultsXml {
  private final Document document;
  private final Map<CollectiveKind, List<Candidate>> candidates =
      new EnumMap<>(CollectiveKind.class);

  private ResultsXml(Document document) {
    this.document = document;
  }

  static void write(List<Result> results, Map<String, String> environment, Writer out)
      throws IOException {
    try {
      ResultsXml xml =
          new ResultsXml(
              DocumentBuilderFactory.newDefaultInstance().newDocumentBuilder().newDocument());
      xml.build(results, environment);
      Transformer writer = TransformerFactory.newDefaultInstance().newTransformer();
      writer.setOutputProperty(OutputKeys.INDENT, "yes");
      writer.transform(new DOMSource(xml.document), new StreamResult(out));
    } catch (ParserConfigurationException | TransformerException failure) {
      throw new IOException(failure.getMessage(), failure);
    }
  }

  private void build(List<Result> results, Map<String, String> environment) {
    Element top = add(document, "pami_tune", "format_version", 1);
    Element facts = add(top, "pami_environment");
    environment.forEach((name, value) -> add(facts, name).setTextContent(Printable.of(value)));
    Element selection = add(top, "collective_selection");
    add(selection, "version").setTextContent("1");
    Element collectives = add(selection, "collectives");
    Map<Integer, Element> byPpn = new HashMap<>();
    Map<Integer, Element> byRanks = new HashMap<>();
    for (Result result : results) {
      Element nodes =
          byPpn.computeIfAbsent(
              result.ranksPerNode(), ppn -> add(selection, "geometries", "ppn", ppn));
      addMessages(
          byRanks.computeIfAbsent(
              result.series().ranks(), size -> add(nodes, "geometry", "geometry_size", size)),
          result);
    }
    candidates.forEach((target, all) -> addAlgorithms(collectives, target, all));
  }

  private void addAlgorithms(Element parent, CollectiveKind target, List<Candidate> all) {
    Element collective = add(parent, "collective", "collective_id", CollectiveFacts.pamiId(target));
    set(collective, "name", CollectiveFacts.pamiName(target));
    for (Candidate one : all) {
      Element algorithm = add(collective, "algorithm", "id", all.indexOf(one), "name", one.name());
      set(algorithm, "source", one.ours() ? "rankgauge" : "library", "number", one.id());
      set(algorithm, "segment_size", one.segmentSize(), "chain_fanout", one.fanout());
    }
  }

  private void addMessages(Element geometry, Result result) {
    MeasurementSeries series = result.series();
    Element coll = add(geometry, "coll", "coll_id", CollectiveFacts.pamiId(series.target()));
    List<Candidate> known = candidates.computeIfAbsent(series.target(), any -> new ArrayList<>());
    for (int i = 0; i < series.sizes().size(); i++) {
      Result.Point point = result.points().get(i);
      List<Result.Timing> ranking = merge(point.ours().ranking(), point.library().ranking());
      ranking.stream()
          .map(Result.Timing::candidate)
          .filter(any -> !known.contains(any))
          .forEachOrdered(known::add);
      Element message =
          add(coll, "message", "size_min", series.least(i), "size_max", series.most(i));
      set(message, "algorithms", joined(ranking, one -> "" + known.indexOf(one.candidate())));
      set(message, "seconds", joined(ranking, one -> Units.format("%.3e", one.seconds())));
      if (!point.ours().wins().isEmpty()) {
        set(message, "gain", Units.format("%.3f", point.ours().wins().get(0).gain()));
      }
    }
  }

  /** By time, but each side keeps its order. */
  private static List<Result.Timing> merge(List<Result.Timing> ours, List<Result.Timing> theirs) {
    Deque<Result.Timing> left = new ArrayDeque<>(ours);
    Deque<Result.Timing> right = new ArrayDeque<>(theirs);
    List<Result.Timing> both = new ArrayList<>();
    while (!left.isEmpty() && !right.isEmpty()) {
      both.add(
          (left.getFirst().seconds() <= right.getFirst().seconds() ? left : right).removeFirst());
    }
    both.addAll(left);
    both.addAll(right);
    return both;
  }

  private static String joined(List<Result.Timing> timings, Function<Result.Timing, String> text) {
    return timings.stream().map(text).collect(Collectors.joining(","));
  }

  private Element add(Node parent, String name, Object... attributes) {
    Element element = document.createElement(name);
    set(element, attributes);
    parent.appendChild(element);
    return element;
  }

  /** Attribute names and values alternate. */
  private static void set(Element element, Object... attributes) {
    for (int i = 0; i < attributes.length; i += 2) {
      element.setAttribute(attributes[i].toString(), attributes[i + 1].toString());
    }
  }
}
