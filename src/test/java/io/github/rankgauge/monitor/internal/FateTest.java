package io.github.rankgauge.monitor.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class FateTest {
  private static final long MILLI = 1_000_000;

  @Test
  void aCrashIsTheCauseOfAKillJustBeforeIt() {
    Fate killed = new Fate(0, Ending.LastCall.UNKNOWN, 1000 * MILLI, -1, 9, false);
    Fate crashed = new Fate(1, Ending.LastCall.UNKNOWN, 1005 * MILLI, -1, 11, false);
    Fate crashedLater = new Fate(1, Ending.LastCall.UNKNOWN, 2000 * MILLI, -1, 11, false);
    Fate exited = new Fate(2, Ending.LastCall.UNKNOWN, 1005 * MILLI, 1, 0, false);
    assertThat(Fate.firstEnded(List.of(killed, crashed, exited))).contains(crashed);
    assertThat(Fate.firstEnded(List.of(killed, crashedLater, exited))).contains(killed);
  }
}
