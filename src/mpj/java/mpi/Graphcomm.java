package mpi;

import io.github.rankgauge.compat.FasterCollectives;
import io.github.rankgauge.compat.Topologies;

/** A communicator whose ranks form a graph. */
public class Graphcomm extends Intracomm {
  private final int[] index;
  private final int[] edges;

  Graphcomm(FasterCollectives made, int[] index, int[] edges) {
    super(made);
    this.index = index;
    this.edges = edges;
  }

  @Override
  public Object clone() {
    return new Graphcomm(duplicate(), index, edges);
  }

  public GraphParms Get() {
    GraphParms parameters = new GraphParms();
    parameters.index = index.clone();
    parameters.edges = edges.clone();
    return parameters;
  }

  public int[] Neighbours(int rank) {
    return MPIException.get(() -> Topologies.neighborsOf(rank, index, edges));
  }

  public int Map(int[] index, int[] edges) {
    return Rank() < index.length ? Rank() : MPI.UNDEFINED;
  }

  @Override
  public int Topo_test() {
    return MPI.GRAPH;
  }
}
