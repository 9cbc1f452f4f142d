package io.github.rankgauge.report.html;

import io.github.rankgauge.internal.Printable;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Writes a page that needs no network, from parts in which all text is escaped. */
final class Html {
  /** A shorter word fits a phone's line. */
  private static final Pattern LONG_WORD = Pattern.compile("\\S{25,}");

  /** A part of such a word: up to a separator, or in a long name up to an underscore. */
  private static final Pattern PART =
      Pattern.compile(".{1,30}?(?:::|[,=]|(?=[/.]|$))|.{1,29}_|.{1,30}", Pattern.DOTALL);

  private final String title;
  private final StringBuilder top = new StringBuilder();
  private final StringBuilder sections = new StringBuilder();
  private final Map<String, String> headings = new LinkedHashMap<>();
  private final Set<String> scripts = new LinkedHashSet<>(List.of("page.js"));
  private StringBuilder current = top;

  Html(String title) {
    this.title = title;
    add("h1", title);
  }

  static String escaped(String text) {
    return Printable.of(text)
        .replace("&", "&amp;")
        .replace("<", "&lt;")
        .replace(">", "&gt;")
        .replace("\"", "&quot;");
  }

  /** Escaped, and a long path or name may wrap between its parts. */
  static String wrappable(String text) {
    StringBuilder markup = new StringBuilder();
    int end = 0;
    for (Matcher word = LONG_WORD.matcher(text); word.find(); end = word.end()) {
      markup.append(escaped(text.substring(end, word.start())));
      markup.append(
          PART.matcher(word.group())
              .results()
              .map(part -> escaped(part.group()))
              .collect(Collectors.joining("<wbr>")));
    }
    return markup.append(escaped(text.substring(end))).toString();
  }

  /** An element that holds only text. */
  static String element(String tag, String style, String text) {
    String attribute = style.isEmpty() ? "" : " class=\"" + style + "\"";
    return "<" + tag + attribute + ">" + wrappable(text) + "</" + tag + ">";
  }

  /** A label of a tree in text, with lines in place of its ASCII. */
  static String withBranches(String label) {
    return label
        .replace("|- ", "\u251c\u2500\u00a0")
        .replace("`- ", "\u2514\u2500\u00a0")
        .replace("|  ", "\u2502\u2003")
        .replace("   ", "\u2003\u2003");
  }

  static String resource(String name) {
    try (InputStream in = Objects.requireNonNull(Html.class.getResourceAsStream(name), name)) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException unreadable) {
      throw new UncheckedIOException(unreadable);
    }
  }

  /** What is added from now on goes into a new section, whose first paragraph explains it. */
  void beginSection(String id, String heading, String explanation) {
    current = sections;
    addMarkup((headings.isEmpty() ? "" : "</section>") + "<section id=\"" + id + "\">");
    headings.put(id, heading);
    add("h2", heading);
    addMarkup(element("p", "explanation", explanation));
  }

  /** What is added from now on goes before all sections. */
  void returnToTop() {
    current = top;
  }

  /** The sections' ids, in their order. */
  List<String> sections() {
    return List.copyOf(headings.keySet());
  }

  /** A link to a section that the page has. */
  String linkTo(String section, String attributes) {
    String heading = Objects.requireNonNull(headings.get(section), section);
    return "<a href=\"#" + section + "\"" + attributes + ">" + escaped(heading) + "</a>";
  }

  void add(String tag, String text) {
    addMarkup(element(tag, "", text));
  }

  /** Rankgauge's own markup, with any text in it escaped already. */
  void addMarkup(String markup) {
    current.append(markup).append('\n');
  }

  /** A paragraph in small, faint letters. */
  void addNote(String text) {
    addMarkup(element("p", "faint", text));
  }

  /** Markup that shows once its summary is clicked. */
  void addFolded(String summary, String markup) {
    addMarkup("<details>" + element("summary", "", summary) + markup + "</details>");
  }

  /** The page's main statement. */
  void addLead(String style, String sentence) {
    addMarkup("<div class=\"card lead " + style + "\">" + element("h2", "", sentence) + "</div>");
  }

  void addWarning(String id, String message) {
    addMarkup(
        "<p class=\"card warning\"><strong>Warning.</strong> "
            + wrappable(message)
            + (id.isEmpty() ? "" : " " + element("code", "faint", id))
            + "</p>");
  }

  /** Scripts among the resources, each after those that it imports. */
  void useScripts(String... names) {
    scripts.addAll(List.of(names));
  }

  void writeTo(Writer out) throws IOException {
    out.write(
        """
        <!DOCTYPE html>
        <html lang="en"><head><meta charset="utf-8">
        <meta name="viewport" content="width=device-width, initial-scale=1">
        <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:">
        <link rel="icon" href="data:,">
        """);
    out.write("<title>" + escaped(title) + "</title>\n");
    out.write(
        "<style>\n"
            + resource("page.css")
            + resource("charts.css")
            + "</style></head><body><main>\n");
    out.append(top).append(sections).write(headings.isEmpty() ? "" : "</section>");
    out.write("</main><script type=\"module\">\n");
    // The scripts become one module, in which they need no imports.
    for (String script : scripts) {
      out.write(resource(script).replaceAll("(?m)^import [^;]*;\n", ""));
    }
    out.write("document.body.dataset.ready = \"true\";\n</script></body></html>\n");
  }
}
