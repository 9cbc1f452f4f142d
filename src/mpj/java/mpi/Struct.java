package mpi;

import io.github.rankgauge.compat.Shape;
import java.util.Arrays;

/** Blocks of several datatypes, all for one kind of array. */
public class Struct extends Datatype {
  public Struct(int[] blockLengths, int[] displacements, Datatype[] types) {
    super(
        baseOf(types, blockLengths.length),
        MPIException.get(
            () ->
                Shape.ofBlocks(
                    blockLengths.length,
                    i -> blockLengths[i],
                    i -> displacements[i],
                    i -> types[i].elements)));
  }

  private static int baseOf(Datatype[] types, int count) {
    int[] bases =
        Arrays.stream(types, 0, count)
            .mapToInt(Datatype::getType)
            .filter(base -> base != UNDEFINED)
            .distinct()
            .toArray();
    if (bases.length > 1) {
      throw new MPIException("The parts of a struct must all be for one kind of array");
    }
    return bases.length == 0 ? UNDEFINED : bases[0];
  }
}
