package mpi;

/** The two neighbours along an axis. */
public final class ShiftParms {
  private final int source;
  private final int destination;

  ShiftParms(int source, int destination) {
    this.source = source;
    this.destination = destination;
  }

  public int getRankSource() {
    return source;
  }

  public int getRankDest() {
    return destination;
  }
}
