package io.github.rankgauge.run.io;

import io.github.rankgauge.run.Ending;
import io.github.rankgauge.storage.JsonValue;
import io.github.rankgauge.storage.UnreadableFileException;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * What a snapshot tells of how a rank has ended.
 *
 * @param endedAt nanoseconds of the wall clock; {@link #NEVER} while it ran
 * @param exitCode -1 if it is not known to have exited
 * @param signal the one that killed it, or 0
 * @param finalized whether it has ended MPI normally
 * @param lackedMemory whether the kernel killed a process on its node for lack of memory just then
 */
record RankExit(
    int rank,
    Ending.LastCall last,
    long endedAt,
    long exitCode,
    long signal,
    boolean finalized,
    boolean lackedMemory) {
  static final long NEVER = Long.MAX_VALUE;

  private static final int SIGINT = 2;
  private static final int SIGKILL = 9;
  private static final int SIGTERM = 15;
  private static final long DYING_NANOS = 100_000_000;

  /** SIGILL, SIGBUS, SIGFPE and SIGSEGV, which no launcher sends. */
  private static final Set<Long> FAULTS = Set.of(4L, 7L, 8L, 11L);

  /** SIGHUP, SIGINT and SIGTERM. */
  private static final Set<Long> ENDING = Set.of(1L, 2L, 15L);

  /** By Linux's numbers, from 1. */
  private static final List<String> SIGNALS =
      List.of(
          "HUP INT QUIT ILL TRAP ABRT BUS FPE KILL USR1 SEGV USR2 PIPE ALRM TERM STKFLT CHLD CONT STOP TSTP TTIN TTOU URG XCPU XFSZ"
              .split(" "));

  static RankExit read(JsonValue state, int worldSize) throws UnreadableFileException {
    if (state.get("rank").count() >= worldSize) {
      throw state.get("rank").damage("is not less than worldSize");
    }
    return new RankExit(
        (int) state.get("rank").count(),
        new Ending.LastCall(state.get("lastCall").text(), state.get("inLastCall").truth()),
        state.get("endedAt").countOr(NEVER),
        state.get("exitCode").countOr(-1),
        state.get("signal").countOr(0),
        state.get("finalized").truthOr(false),
        state.get("lackedMemory").truthOr(false));
  }

  /**
   * The rank that ended first, after which the launcher ends the others. It may have killed them
   * before one that crashed is quite gone.
   */
  static Optional<RankExit> firstEnded(List<RankExit> exits) {
    return exits.stream()
        .filter(exit -> exit.hasEnded() && !exit.finalized)
        .min(
            Comparator.comparingLong(
                exit -> exit.endedAt - (FAULTS.contains(exit.signal) ? DYING_NANOS : 0)));
  }

  static String endedBy(long signal) {
    String usual =
        signal == SIGINT ? " (Ctrl-C)" : signal == SIGTERM ? ", as at a batch time limit" : "";
    return "It was ended by " + nameOf(signal) + usual + ".";
  }

  boolean hasEnded() {
    return endedAt != NEVER;
  }

  boolean wasKilledForMemory() {
    return lackedMemory && exitCode < 0 && (signal == 0 || signal == SIGKILL);
  }

  boolean aborts() {
    return last.function().equals("MPI_Abort");
  }

  /** Whether a signal that asks for it has ended it. A JVM then exits with 128 more. */
  boolean wasAskedToEnd() {
    return ENDING.contains(signal) || ENDING.contains(exitCode - 128);
  }

  /** Whether it is known to have ended by a fault or a decision of its own. */
  boolean hasFailed() {
    return aborts()
        || wasKilledForMemory()
        || (!wasAskedToEnd() && (exitCode >= 0 || (signal > 0 && signal != SIGKILL)));
  }

  /** As the cause of the job's end. */
  String explain() {
    String call = (last.inside() ? " in " : " after ") + last.function();
    String where = (last.function().isEmpty() ? " at an unknown place" : call) + ".";
    if (aborts()) {
      return "Rank " + rank + " called MPI_Abort.";
    } else if (wasKilledForMemory()) {
      return "Rank " + rank + " was killed for lack of memory" + where;
    } else if (exitCode >= 0) {
      return "Rank " + rank + " exited with code " + exitCode + where;
    }
    String how = signal > 0 ? "was killed by " + nameOf(signal) : "crashed or was killed first,";
    return "Rank " + rank + " " + how + where;
  }

  private static String nameOf(long signal) {
    return signal <= SIGNALS.size() ? "SIG" + SIGNALS.get((int) signal - 1) : "signal " + signal;
  }
}
