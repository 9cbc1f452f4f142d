package io.github.rankgauge.collectives;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/**
 * The calls of {@link Collectives}. The size of a call is its buffer's bytes, or where each rank
 * has a block, the mean of the blocks' bytes.
 */
public enum Operation {
  /** It alone has the algorithms over messages. */
  ALLGATHERV,
  /** With equal blocks. */
  ALLGATHER,
  /** Operators of one's own, and those on records, are always left to the library. */
  ALLREDUCE,
  /** From any root. */
  BROADCAST,
  /** Its size is 0. */
  BARRIER,
  /** To any root, with the operators of {@link #ALLREDUCE}. */
  REDUCE,
  /** With equal blocks. */
  ALLTOALL,
  /** With equal blocks, and the operators of {@link #ALLREDUCE}. */
  REDUCE_SCATTER;

  /** The algorithms that it has, {@link Algorithm#IGNORE} first. */
  public List<Algorithm> algorithms() {
    return Arrays.stream(Algorithm.values()).filter(this::has).toList();
  }

  /** Its name in settings, such as {@code allreduce}. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }

  boolean has(Algorithm algorithm) {
    return this == ALLGATHERV
        || algorithm == Algorithm.IGNORE
        || (algorithm.compareTo(Algorithm.LIBRARY) >= 0
            && (algorithm != Algorithm.TWO_LEVEL || hasTwoLevels()));
  }

  boolean hasTwoLevels() {
    return compareTo(BARRIER) <= 0;
  }

  Algorithm algorithm(String idOrName) {
    String wanted = idOrName.strip();
    return algorithms().stream()
        .filter(
            any -> wanted.equalsIgnoreCase(any.name()) || wanted.equals(Integer.toString(any.id())))
        .findAny()
        .orElseThrow(() -> new IllegalArgumentException(lacks(wanted)));
  }

  String lacks(Object algorithm) {
    return "%s has no algorithm '%s'; it has %s"
        .formatted(
            this,
            algorithm,
            algorithms().stream()
                .map(any -> any.id() + " " + any)
                .collect(Collectors.joining(", ")));
  }
}
