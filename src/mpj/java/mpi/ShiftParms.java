package mpi;

/** The two neighbours along an axis, or -1 beyond an edge. */
public class ShiftParms {
  public int rank_source;
  public int rank_dest;

  ShiftParms() {}
}
