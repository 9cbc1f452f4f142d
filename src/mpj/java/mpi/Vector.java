package mpi;

import io.github.rankgauge.compat.Shape;

/** Equal blocks at a stride, which counts the old type's extents or else elements. */
public class Vector extends Datatype {
  public Vector(
      int count, int blockLength, int stride, Datatype oldType, boolean unitsOfOldExtent) {
    super(
        oldType.baseType,
        MPIException.get(
            () ->
                Shape.ofBlocks(
                    count,
                    i -> blockLength,
                    i -> (long) i * stride * (unitsOfOldExtent ? oldType.Extent() : 1),
                    i -> oldType.elements)));
  }
}
