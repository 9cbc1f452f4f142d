package io.github.rankgauge.threads;

import io.github.rankgauge.natives.Recorder;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Threads that stand by for a leader between its sections. The recorder knows only the widest such
 * group, so when one ends, it is told the width of the rest.
 */
final class IdleTeam {
  static final int MOST_THREADS = 4096;

  private static final Set<IdleTeam> ALL = new HashSet<>();

  private final int width;
  private @Nullable Thread leader;
  private long sectionHandle;

  IdleTeam(int width) {
    this.width = width;
  }

  /** This thread has begun a recorded section with them. */
  @SuppressWarnings("ReferenceEquality")
  void setLeader(long section) {
    if (leader != Thread.currentThread()) {
      synchronized (ALL) {
        dismiss();
        leader = Thread.currentThread();
        sectionHandle = section;
        ALL.add(this);
      }
    }
  }

  @SuppressWarnings("ReferenceEquality")
  void dismiss() {
    synchronized (ALL) {
      if (ALL.remove(this)) {
        int others =
            ALL.stream()
                .filter(other -> other.leader == leader)
                .mapToInt(other -> other.width)
                .max()
                .orElse(0);
        Recorder.dismissTeam(sectionHandle, others);
      }
    }
  }
}
