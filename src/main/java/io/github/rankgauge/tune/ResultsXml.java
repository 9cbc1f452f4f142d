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
    candidates.forEach(
        (target, all) -> {
          Element collective =
              add(
                  collectives,
                  "collective",
                  "collective_id",
                  CollectiveFacts.pamiId(target),
                  "name",
                  CollectiveFacts.pamiName(target));
          for (Candidate one : all) {
            add(
                collective,
                "algorithm",
                "id",
                all.indexOf(one),
                "name",
                one.name(),
                "source",
                one.ours() ? "rankgauge" : "library",
                "number",
                one.id(),
                "segment_size",
                one.segmentSize(),
                "chain_fanout",
                one.fanout());
          }
        });
  }

  private void addMessages(Element geometry, Result result) {
    Experiment series = result.series();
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
          add(
              coll,
              "message",
              "size_min",
              series.least(i),
              "size_max",
              series.most(i),
              "algorithms",
              ranking.stream()
                  .map(timing -> "" + known.indexOf(timing.candidate()))
                  .collect(Collectors.joining(",")),
              "seconds",
              ranking.stream()
                  .map(timing -> Units.format("%.3e", timing.seconds()))
                  .collect(Collectors.joining(",")));
      point.ours().wins().stream()
          .findFirst()
          .ifPresent(win -> message.setAttribute("gain", Units.format("%.3f", win.gain())));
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

  /** The attributes are names and values in turn. */
  private Element add(Node parent, String name, Object... attributes) {
    Element element = document.createElement(name);
    for (int i = 0; i < attributes.length; i += 2) {
      element.setAttribute(attributes[i].toString(), attributes[i + 1].toString());
    }
    parent.appendChild(element);
    return element;
  }
}
