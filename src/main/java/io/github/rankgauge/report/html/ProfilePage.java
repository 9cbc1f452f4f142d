package io.github.rankgauge.report.html;

import io.github.rankgauge.profile.Profile;
import java.io.IOException;
import java.io.Writer;

/** A profile as one page. */
public final class ProfilePage {
  private static final int FLAME_GRAPH_BYTES = 4_000_000;

  private ProfilePage() {}

  /** Writes the page. */
  public static void write(Profile profile, Writer out) throws IOException {
    Html page = new Html("Profile");
    page.addNote(
        "Where a job's time goes, from samples: frequent looks at which function each rank is in. A rank is one process of the job.");
    ProfileSections.addImbalances(page, profile);
    ProfileSections.addHotCode(page, profile);
    FlameGraph.addTo(page, profile, FLAME_GRAPH_BYTES);
    page.writeTo(out);
  }
}
