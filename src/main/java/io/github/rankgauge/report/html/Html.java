package io.github.rankgauge.report.html;

import io.github.rankgauge.internal.Printable;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/** Writes a page that needs no network, from parts in which all text is escaped. */
final class Html {
  private final StringBuilder body = new StringBuilder();
  private final String title;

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

  static String resource(String name) {
    try (InputStream in = Objects.requireNonNull(Html.class.getResourceAsStream(name), name)) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException unreadable) {
      throw new UncheckedIOException(unreadable);
    }
  }

  /** An element that holds only text. */
  void add(String tag, String text) {
    addMarkup("<" + tag + ">" + escaped(text) + "</" + tag + ">");
  }

  /** Rankgauge's own markup, with any text in it escaped already. */
  void addMarkup(String markup) {
    body.append(markup).append('\n');
  }

  /** A paragraph in small, faint letters. */
  void addNote(String text) {
    addMarkup("<p class=\"faint\">" + escaped(text) + "</p>");
  }

  /** A heading and markup, unless that is empty. */
  void addSection(String heading, String markup) {
    if (!markup.isEmpty()) {
      add("h2", heading);
      addMarkup(markup);
    }
  }

  /** A box in a style of page.css. Any of its texts may be empty. */
  void addCard(String style, String tag, String headline, String... paragraphs) {
    addMarkup("<div class=\"card " + style + "\">");
    if (!tag.isEmpty()) {
      add("code", tag);
    }
    if (!headline.isEmpty()) {
      add("h3", headline);
    }
    Arrays.stream(paragraphs).filter(text -> !text.isEmpty()).forEach(text -> add("p", text));
    addMarkup("</div>");
  }

  /**
   * A heading that begins with {@code #} marks a column of figures, and {@code =} marks one that is
   * not wrapped; it loses that mark. A column with no text is left out.
   */
  void addTable(List<String> headings, List<List<String>> rows) {
    int[] columns =
        IntStream.range(0, headings.size())
            .filter(column -> rows.stream().anyMatch(row -> !row.get(column).isEmpty()))
            .toArray();
    body.append("<div class=\"wide\"><table><thead>");
    List<String> plain = headings.stream().map(text -> text.replaceFirst("^[#=]", "")).toList();
    addRow("th", headings, columns, plain);
    body.append("</thead>");
    rows.forEach(row -> addRow("td", headings, columns, row));
    body.append("</table></div>\n");
  }

  /** A label of a tree in text, with lines in place of its ASCII. */
  static String withBranches(String label) {
    return label
        .replace("|-", "\u251c\u2500")
        .replace("`-", "\u2514\u2500")
        .replace("|  ", "\u2502\u2003")
        .replace("   ", "\u2003\u2003");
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
    out.write("<style>\n" + resource("page.css") + "</style></head><body>\n");
    out.append(body).write("</body></html>\n");
  }

  private void addRow(String tag, List<String> headings, int[] columns, List<String> cells) {
    body.append("<tr>");
    for (int i : columns) {
      String heading = headings.get(i);
      String style =
          heading.startsWith("#")
              ? " class=\"figure\""
              : heading.startsWith("=") ? " class=\"whole\"" : "";
      body.append("<" + tag + style + ">" + escaped(cells.get(i)) + "</" + tag + ">");
    }
    body.append("</tr>\n");
  }
}
