package io.github.rankgauge.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Headless Chromium, with no network. */
public final class Browser {
  private static final String OPTIONS =
      "chromium --headless --no-sandbox --disable-gpu --enable-logging=stderr --user-data-dir=browser --dump-dom";

  private Browser() {}

  /** Opens a page, and returns what a script at its end returns. The console must stay silent. */
  public static String ask(Path page, String script) throws Exception {
    String steps =
        """
        <script>addEventListener("load", () => {
          const answer = (() => { %s })();
          document.title = "requests " + performance.getEntriesByType("resource").length + ": " + answer;
        });</script></body>"""
            .formatted(script);
    Path folder = page.getParent();
    Path asked =
        Files.writeString(
            folder.resolve("asked.html"), Files.readString(page).replace("</body>", steps));
    Job.Result shown =
        Job.in(folder, Site.isolated(), List.of(OPTIONS.split(" ")), asked.toUri())
            .with("HOME", folder)
            .run()
            .succeeded();
    assertThat(shown.err()).doesNotContain("CONSOLE");
    Matcher title = Pattern.compile("<title>requests 0: (.*)</title>").matcher(shown.out());
    assertThat(title.find()).as("the script has run, and nothing was fetched").isTrue();
    return title.group(1);
  }
}
