package io.github.rankgauge.junit;

import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a rank has thrown, as texts and frames, since the original may not be serializable. */
final class RankFailure extends AssertionError {
  private static final long serialVersionUID = 1;

  private RankFailure(String message, @Nullable Throwable cause) {
    super(message, cause);
  }

  static RankFailure of(String heading, Throwable thrown) {
    return copy(heading, thrown, Collections.newSetFromMap(new IdentityHashMap<>()));
  }

  private static RankFailure copy(String heading, Throwable thrown, Set<Throwable> seen) {
    seen.add(thrown);
    Throwable cause = thrown.getCause();
    RankFailure copy =
        new RankFailure(
            heading + thrown, cause == null || seen.contains(cause) ? null : copy("", cause, seen));
    copy.setStackTrace(thrown.getStackTrace());
    for (Throwable suppressed : thrown.getSuppressed()) {
      if (!seen.contains(suppressed)) {
        copy.addSuppressed(copy("", suppressed, seen));
      }
    }
    return copy;
  }
}
