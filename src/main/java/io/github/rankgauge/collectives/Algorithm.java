package io.github.rankgauge.collectives;

import io.github.rankgauge.natives.Binding;
import java.util.Locale;

/** A way to make a collective call. The ids up to 5, and their names, are Open MPI's. */
public enum Algorithm {
  /** None: the selection decides. */
  IGNORE(0),
  /** A gather to rank 0, and a broadcast along a tree or chains, in segments. */
  DEFAULT(Binding.BY_DEFAULT),
  /** Rounds that each double what a rank holds. */
  BRUCK(Binding.BY_BRUCK),
  /** A round for each other rank, with the two neighbours, in segments. */
  RING(Binding.BY_RING),
  /** Half as many rounds, of two blocks each. On an odd number of ranks it is the ring. */
  NEIGHBOR(Binding.BY_NEIGHBOR),
  /** One exchange, on two ranks only. */
  TWO_PROC(Binding.BY_TWO_PROC),
  /** The MPI library's own call. */
  LIBRARY(Binding.BY_LIBRARY),
  /** Through shared memory, on one node only. */
  SHARED(Binding.BY_SHARED),
  /** Through shared memory within each node, and by the library between them. */
  TWO_LEVEL(Binding.BY_TWO_LEVEL);

  private final int id;

  Algorithm(int id) {
    this.id = id;
  }

  /** By its id or its name, in any letter case. */
  public static Algorithm of(String idOrName) {
    return Operation.ALLGATHERV.algorithm(idOrName);
  }

  /** By its id. */
  public static Algorithm of(int id) {
    return of(Integer.toString(id));
  }

  /** Its number in settings. */
  public int id() {
    return id;
  }

  /** Its name in settings and rules, such as {@code two_proc}. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
