package io.github.rankgauge.testing;

import java.nio.file.Path;
import java.util.List;

/** Headless Chromium, driven by the scripts in src/test/browser. */
public final class Browser {
  private Browser() {}

  /**
   * Acts out scenarios on a page and audits it, on a phone's screen, on a wide one and in print.
   *
   * @return its text, with everything unfolded
   */
  public static String check(Path page, String... scenarios) throws Exception {
    Path script = Job.PROJECT.resolve("src/test/browser/check.js");
    return Job.in(page.getParent(), Site.isolated(), "node", script, page, List.of(scenarios))
        .with("HOME", page.getParent())
        .run()
        .succeeded()
        .out();
  }
}
