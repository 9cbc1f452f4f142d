package io.github.rankgauge.storage;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import javax.xml.parsers.DocumentBuilder;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import org.w3c.dom.Element;
import org.w3c.dom.Node;
import org.xml.sax.SAXException;
import org.xml.sax.SAXParseException;
import org.xml.sax.helpers.DefaultHandler;

/** An element in an XML file. Asking it for what it lacks throws, with its place in the file. */
public final class XmlValue {
  private final Path file;
  private final String place;
  private final Element element;

  private XmlValue(Path file, String place, Element element) {
    this.file = file;
    this.place = place;
    this.element = element;
  }

  /** The top element of a file's bytes. It may nest 100 deep, and have no DOCTYPE. */
  public static XmlValue parse(Path file, byte[] bytes) throws UnreadableFileException {
    try {
      DocumentBuilderFactory factory = DocumentBuilderFactory.newDefaultInstance();
      factory.setFeature("http://apache.org/xml/features/disallow-doctype-decl", true);
      factory.setAttribute("jdk.xml.maxElementDepth", "100");
      DocumentBuilder builder = factory.newDocumentBuilder();
      // The builder's own handler would print each error too.
      builder.setErrorHandler(new DefaultHandler());
      Element top = builder.parse(new ByteArrayInputStream(bytes)).getDocumentElement();
      return new XmlValue(file, top.getTagName(), top);
    } catch (SAXException | IOException | ParserConfigurationException malformed) {
      String line =
          malformed instanceof SAXParseException at ? " at line " + at.getLineNumber() : "";
      throw new UnreadableFileException(
          file, "is not valid XML" + line + ": " + malformed.getMessage());
    }
  }

  /** Whether this element has that name, in any letter case. */
  public boolean is(String name) {
    return element.getTagName().equalsIgnoreCase(name);
  }

  /** The elements at a path of names below this one. */
  public List<XmlValue> all(String... path) {
    List<XmlValue> found = new ArrayList<>();
    int number = 0;
    for (Node node = element.getFirstChild(); node != null; node = node.getNextSibling()) {
      if (node instanceof Element child && child.getTagName().equalsIgnoreCase(path[0])) {
        XmlValue value = new XmlValue(file, place + "/" + path[0] + "[" + ++number + "]", child);
        found.addAll(
            path.length == 1
                ? List.of(value)
                : value.all(Arrays.copyOfRange(path, 1, path.length)));
      }
    }
    return found;
  }

  /** An attribute, or else the text of an element of that name, without the spaces around it. */
  public Optional<String> find(String key) {
    return IntStream.range(0, element.getAttributes().getLength())
        .mapToObj(element.getAttributes()::item)
        .filter(attribute -> attribute.getNodeName().equalsIgnoreCase(key))
        .findFirst()
        .or(() -> all(key).stream().findFirst().map(child -> child.element))
        .map(node -> node.getTextContent().strip());
  }

  /** As {@link #find}, for one that must be there. */
  public String text(String key) throws UnreadableFileException {
    return find(key).orElseThrow(() -> damage("has no " + key));
  }

  /** A whole number from 0 up. */
  public long count(String key) throws UnreadableFileException {
    try {
      return Long.parseLong(text(key).replaceFirst("^-", "?"));
    } catch (NumberFormatException wrong) {
      throw damage("has the " + key + " '" + text(key) + "', which is no whole number from 0 up");
    }
  }

  /** As {@link #count}, for one that may be absent. */
  public long countOr(String key, long otherwise) throws UnreadableFileException {
    return find(key).isPresent() ? count(key) : otherwise;
  }

  /** The exception for something wrong with this element, such as {@code has no size}. */
  public UnreadableFileException damage(String problem) {
    return new UnreadableFileException(file, "is damaged: " + place + " " + problem);
  }
}
