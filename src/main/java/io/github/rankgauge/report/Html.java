package io.github.rankgauge.report;

import io.github.rankgauge.internal.Printable;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;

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
    body.append('<')
        .append(tag)
        .append('>')
        .append(escaped(text))
        .append("</")
        .append(tag)
        .append(">\n");
  }

  /** Rankgauge's own markup, with any text in it escaped already. */
  void addMarkup(String markup) {
    body.append(markup).append('\n');
  }

  /** A heading that begins with {@code #} is of a column of figures, and loses that mark. */
  void addTable(List<String> headings, List<List<String>> rows) {
    body.append("<table>");
    addRow(
        "th", headings, headings.stream().map(heading -> heading.replaceFirst("^#", "")).toList());
    rows.forEach(row -> addRow("td", headings, row));
    body.append("</table>\n");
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
    out.write(
        "<title>"
            + escaped(title)
            + "</title>\n<style>\n"
            + resource("page.css")
            + "</style></head><body>\n");
    out.append(body).write("</body></html>\n");
  }

  private void addRow(String tag, List<String> headings, List<String> cells) {
    body.append("<tr>");
    for (int i = 0; i < cells.size(); i++) {
      body.append('<')
          .append(tag)
          .append(headings.get(i).startsWith("#") ? " class=\"figure\">" : ">");
      body.append(escaped(cells.get(i))).append("</").append(tag).append('>');
    }
    body.append("</tr>\n");
  }
}
