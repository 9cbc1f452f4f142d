package io.github.rankgauge.report.html;

import io.github.rankgauge.internal.Printable;
import io.github.rankgauge.internal.Units;
import java.util.AbstractList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Tables with the same columns. A column with no text is left out. */
final class HtmlTable {
  private static final int MOST_ROWS = 50;
  private static final int MOST_LETTERS = 300;

  private final String name;
  private final List<Column> columns;
  private BiFunction<Integer, String, String> meaningOfRow = (row, first) -> "";
  private String rowIds = "";
  private boolean isGrid;

  /** {@code name} is for those who cannot see it. */
  HtmlTable(String name, List<Column> columns) {
    this.name = name;
    this.columns = columns;
  }

  HtmlTable(String name, Column... columns) {
    this(name, List.of(columns));
  }

  /** Makes a row only when it is shown, since there may be a million. */
  static <T> List<List<String>> rowsOf(List<T> items, Function<T, List<String>> cells) {
    return new AbstractList<>() {
      @Override
      public List<String> get(int index) {
        return cells.apply(items.get(index));
      }

      @Override
      public int size() {
        return items.size();
      }
    };
  }

  /** Explains each row under its first cell, by the row's index and that cell. */
  HtmlTable explainingRows(BiFunction<Integer, String, String> meaning) {
    meaningOfRow = meaning;
    return this;
  }

  /** Gives the rows that are not folded an id, of this and their index. */
  HtmlTable withRowIds(String prefix) {
    rowIds = prefix;
    return this;
  }

  /** On a narrow screen it scrolls, where other tables turn each row into a paragraph. */
  HtmlTable asGrid() {
    isGrid = true;
    return this;
  }

  /**
   * Shows some rows, and folds the others away.
   *
   * @param others says what those are
   */
  void addTo(Html page, List<List<String>> rows, int shown, String others) {
    int open = Math.min(shown, rows.size());
    int kept = Math.min(MOST_ROWS, rows.size());
    if (open > 0) {
      page.addMarkup(markup(rows.subList(0, open)));
    }
    if (open < rows.size()) {
      String rest =
          Units.format(
              "The last %,d are left out here. With --format json, the command lists them all.",
              rows.size() - kept);
      page.addFolded(
          others,
          markup(rows.subList(open, kept), name + ": the rest", "")
              + (kept < rows.size() ? Html.element("p", "faint", rest) : ""));
    }
  }

  /** Likewise, for rows that are each a {@code noun}. */
  void addFirstTo(Html page, List<List<String>> rows, int shown, String noun) {
    addTo(page, rows, shown, Units.count(rows.size() - shown, "more " + noun));
  }

  String markup(List<List<String>> rows) {
    return markup(rows, name, rowIds);
  }

  private String markup(List<List<String>> lazy, String label, String ids) {
    List<List<String>> rows = List.copyOf(lazy);
    int[] used =
        IntStream.range(0, columns.size())
            .filter(column -> rows.stream().anyMatch(row -> !row.get(column).isEmpty()))
            .toArray();
    StringBuilder markup = new StringBuilder("<div class=\"table\" role=\"group\" tabindex=\"0\"");
    markup.append(" aria-label=\"").append(Html.escaped(label)).append("\"><table class=\"");
    markup.append(isGrid ? "grid" : "rows").append("\"><thead><tr>");
    for (int index : used) {
      Column column = columns.get(index);
      markup.append("<th class=\"").append(column.style()).append("\">");
      markup.append(explained(column.heading(), column.meaning())).append("</th>");
    }
    markup.append("</tr></thead><tbody>\n");
    for (int row = 0; row < rows.size(); row++) {
      List<String> cells = rows.get(row);
      markup.append(ids.isEmpty() ? "<tr>" : "<tr id=\"" + ids + row + "\">");
      for (int index : used) {
        String text = cells.get(index);
        markup.append(cell(index, text, index == 0 ? meaningOfRow.apply(row, text) : ""));
      }
      markup.append("</tr>\n");
    }
    return markup.append("</tbody></table></div>").toString();
  }

  private String cell(int index, String text, String meaning) {
    Column column = columns.get(index);
    String shown = text.isEmpty() || text.equals("n/a") ? text : column.prefix() + text;
    return "<td class=\""
        + column.style()
        + (isGrid || index == 0 ? "" : "\" data-label=\"" + Html.escaped(column.heading()))
        + "\">"
        + explained(Printable.shortened(shown, MOST_LETTERS), meaning)
        + "</td>";
  }

  private static String explained(String text, String meaning) {
    return Html.wrappable(text) + (meaning.isEmpty() ? "" : Html.element("small", "", meaning));
  }
}
