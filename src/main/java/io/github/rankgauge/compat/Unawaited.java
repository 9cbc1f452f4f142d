package io.github.rankgauge.compat;

import java.util.ArrayList;
import java.util.List;

/** Transfers that the program will not wait for, and that must end all the same. */
public final class Unawaited {
  private static final int FIRST_SWEEP = 16;

  private final List<Transfer> transfers = new ArrayList<>();
  private volatile boolean hasReceives;
  private int sweepAt = FIRST_SWEEP;

  /** With none. */
  public Unawaited() {}

  /** Takes one over. */
  public synchronized void add(Transfer transfer) {
    if (transfers.size() >= sweepAt) {
      sweep();
      sweepAt = FIRST_SWEEP + 2 * transfers.size();
    }
    if (!transfer.test()) {
      transfers.add(transfer);
      hasReceives = hasReceives || transfer.receives();
    }
  }

  /**
   * Any call may have told the program that such a receive has ended, and its data must be there.
   */
  public void deliver() {
    if (hasReceives) {
      sweep();
    }
  }

  /** Ends those that can end. */
  public synchronized void sweep() {
    transfers.removeIf(Transfer::test);
    hasReceives = transfers.stream().anyMatch(Transfer::receives);
  }

  /** Gives up the receives among them. */
  public synchronized void cancel() {
    transfers.forEach(Transfer::cancel);
  }
}
