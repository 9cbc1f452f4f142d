package io.github.rankgauge.report.text;

import io.github.rankgauge.environment.EnvironmentGather;
import io.github.rankgauge.internal.Printable;
import io.github.rankgauge.internal.Settings;
import io.github.rankgauge.mpi.Comm;
import io.github.rankgauge.mpi.internal.Agreement;
import io.github.rankgauge.mpi.internal.LifecycleListener;
import io.github.rankgauge.natives.Binding;
import java.util.List;
import java.util.Locale;

/**
 * The setting {@code rankgauge.print}: the environment at the start, and MPI's calls at the end.
 */
public final class PrintSetting implements LifecycleListener {
  private static final String SETTING = "print";
  private static final String ENVIRONMENT = "environment";
  private static final String STATISTICS = "statistics";

  /** For the service loader. */
  public PrintSetting() {}

  /** Collective, just after MPI has started. Whatever is wrong with the setting is a warning. */
  @Override
  public void afterStart(Comm world) {
    String setting = Settings.get(SETTING).orElse("");
    if (setting.isEmpty()) {
      return;
    } else if (!Binding.allRanksAnswer()) {
      warn("is not set on all ranks, so nothing is printed. Open MPI passes it on with -x.");
      return;
    }
    List<String> wanted =
        List.of(Agreement.textOf(world, 0, setting).toLowerCase(Locale.ROOT).split("[,\\s]+"));
    if (world.rank() == 0 && !List.of(ENVIRONMENT, STATISTICS).containsAll(wanted)) {
      warn("may list environment and statistics, but is '" + Printable.of(setting) + "'");
    }
    if (wanted.contains(ENVIRONMENT)) {
      EnvironmentGather.take(world, false)
          .ifPresent(all -> System.err.print(EnvironmentText.of(all)));
    }
    if (wanted.contains(STATISTICS)) {
      Binding.printCallsAtFinish();
    }
  }

  private static void warn(String problem) {
    System.err.println("rankgauge: " + Settings.variable(SETTING) + " " + problem);
  }
}
