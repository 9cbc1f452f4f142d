package mpi;

/** A whole graph. */
public class GraphParms {
  public int[] index = new int[0];
  public int[] edges = new int[0];

  public GraphParms() {}
}
