package io.github.rankgauge.report.html;

import io.github.rankgauge.environment.Environment;
import io.github.rankgauge.report.Tables;
import java.io.IOException;
import java.io.Writer;
import java.util.List;

/** A job's environment in HTML. */
public final class EnvironmentPage {
  private EnvironmentPage() {}

  /** A page of the warnings and the facts. */
  public static void write(Environment environment, Writer out) throws IOException {
    Html page = new Html("Environment");
    if (environment.problems().isEmpty()) {
      page.addCard("healthy", "", "No warnings.");
    }
    environment
        .problems()
        .forEach(problem -> page.addCard("warning", problem.id(), "", problem.message()));
    addFacts(environment, page);
    page.writeTo(out);
  }

  static void addFacts(Environment environment, Html page) {
    page.addNote("A * marks a fact that differs between ranks.");
    page.addTable(List.of("#", "=Fact", "Ranks", "Value"), Tables.rowsOf(environment));
  }
}
