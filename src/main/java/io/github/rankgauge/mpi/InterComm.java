package io.github.rankgauge.mpi;

import io.github.rankgauge.mpi.internal.Communicator;
import io.github.rankgauge.natives.Binding;

/**
 * Two groups of ranks. {@link #rank} and {@link #size} are of this rank's group, and every rank
 * that a call names is of the other. A collective takes its data from one group to the other. Where
 * it has a root, that rank passes {@link #ROOT}, and the rest of its group {@link #NO_RANK}.
 */
public final class InterComm extends Comm {
  /** What the root of a collective passes as the root. */
  public static final int ROOT = Binding.ROOT;

  InterComm(Communicator core) {
    super(core);
  }

  /** The number of ranks in the other group. */
  public int remoteSize() {
    return core.peers();
  }

  /** The other group. */
  public Group remoteGroup() {
    return peerGroup();
  }

  /**
   * A new communicator of both groups, of which the one that passes true comes last. Collective.
   */
  public Comm merge(boolean last) {
    return new Comm(core.derive(out -> Binding.mergeInterComm(core.handle(), last, out)));
  }

  @Override
  public InterComm duplicate() {
    return (InterComm) super.duplicate();
  }

  @Override
  public InterComm split(int color, int key) {
    return (InterComm) super.split(color, key);
  }

  /**
   * Closes it once all of its messages have arrived, so that either side can end alone. Collective.
   */
  public void disconnect() {
    deleteAttributes();
    core.disconnect();
  }

  @Override
  public String toString() {
    return "InterComm[rank " + rank() + " of " + size() + ", with " + remoteSize() + " others]";
  }
}
