package mpi;

import io.github.rankgauge.compat.Shape;

/** Any blocks, whose displacements count the old type's extents or else elements. */
public class Indexed extends Datatype {
  public Indexed(
      int[] blockLengths, int[] displacements, Datatype oldType, boolean unitsOfOldExtent) {
    super(
        oldType.baseType,
        MPIException.get(
            () ->
                Shape.ofBlocks(
                    blockLengths.length,
                    i -> blockLengths[i],
                    i -> (long) displacements[i] * (unitsOfOldExtent ? oldType.Extent() : 1),
                    i -> oldType.elements)));
  }
}
