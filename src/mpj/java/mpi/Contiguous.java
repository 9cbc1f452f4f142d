package mpi;

/** So many of a datatype in a row. */
public class Contiguous extends Datatype {
  Contiguous(int count, Datatype old) {
    super(old.baseType, MPIException.get(() -> old.elements.times(count)));
  }
}
