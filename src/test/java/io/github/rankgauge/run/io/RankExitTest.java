package io.github.rankgauge.run.io;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.rankgauge.run.Ending;
import java.util.List;
import org.junit.jupiter.api.Test;

class RankExitTest {
  private static final long MILLI = 1_000_000;

  @Test
  void aCrashIsTheCauseOfAKillJustBeforeIt() {
    RankExit killed = new RankExit(0, Ending.LastCall.UNKNOWN, 1000 * MILLI, -1, 9, false, false);
    RankExit crashed = new RankExit(1, Ending.LastCall.UNKNOWN, 1005 * MILLI, -1, 11, false, false);
    RankExit crashedLater =
        new RankExit(1, Ending.LastCall.UNKNOWN, 2000 * MILLI, -1, 11, false, false);
    RankExit exited = new RankExit(2, Ending.LastCall.UNKNOWN, 1005 * MILLI, 1, 0, false, false);
    assertThat(RankExit.firstEnded(List.of(killed, crashed, exited))).contains(crashed);
    assertThat(RankExit.firstEnded(List.of(killed, crashedLater, exited))).contains(killed);
  }
}
