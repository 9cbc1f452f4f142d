package io.github.rankgauge.compat;

import java.util.ArrayList;
import java.util.List;

/** Transfers that the program will not wait for, and that must end all the same. */
public final class Unawaited {
  private static final int FIRST_SWEEP = 16;

  private final List<Transfer> transfers = new ArrayList<>();
  private int sweepAt = FIRST_SWEEP;

  /** With none. */
  public Unawaited() {}

  /** Takes one over. */
  public synchronized void add(Transfer transfer) {
    if (transfers.size() >= sweepAt) {
      transfers.removeIf(Transfer::test);
      sweepAt = FIRST_SWEEP + 2 * transfers.size();
    }
    if (!transfer.test()) {
      transfers.add(transfer);
    }
  }

  /** Whether all have ended. */
  public synchronized boolean test() {
    transfers.removeIf(Transfer::test);
    return transfers.isEmpty();
  }

  /** Gives up the receives among them. */
  public synchronized void cancel() {
    transfers.forEach(Transfer::cancel);
  }
}
