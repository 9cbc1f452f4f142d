package io.github.rankgauge.compat;

import io.github.rankgauge.mpi.Comm;
import io.github.rankgauge.mpi.ErrorClass;
import io.github.rankgauge.mpi.Group;
import io.github.rankgauge.mpi.InterComm;
import io.github.rankgauge.mpi.MpiException;
import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** MPI's ways to compare groups, and to name their ranks. */
public final class Groups {
  /** How alike two are, the most alike first. */
  public enum Likeness {
    IDENTICAL,
    CONGRUENT,
    SIMILAR,
    UNEQUAL
  }

  private Groups() {}

  /** Two groups are never merely congruent. */
  public static Likeness compare(Group first, Group second) {
    if (first.equals(second)) {
      return Likeness.IDENTICAL;
    }
    return first.size() == second.size() && first.difference(second).size() == 0
        ? Likeness.SIMILAR
        : Likeness.UNEQUAL;
  }

  /** Of two communicators. */
  @SuppressWarnings("ReferenceEquality")
  public static Likeness compare(Comm first, Comm second) {
    if (first == second) {
      return Likeness.IDENTICAL;
    }
    Likeness local = compare(first.group(), second.group());
    Likeness remote = compare(remoteOf(first), remoteOf(second));
    return Likeness.values()[
        Math.max(Likeness.CONGRUENT.ordinal(), Math.max(local.ordinal(), remote.ordinal()))];
  }

  /** The ranks of triples of a first, a last and a stride. */
  public static int[] ranksOf(int[][] ranges, Group group) {
    return Arrays.stream(ranges).flatMapToInt(range -> ranksOf(range, group.size())).toArray();
  }

  private static IntStream ranksOf(int[] range, int size) {
    if (range.length < 3 || range[2] == 0 || range[0] < 0 || range[0] >= size) {
      throw new MpiException(
          "A group of " + size + " has no range " + Arrays.toString(range), ErrorClass.RANK);
    }
    long count = Math.floorDiv((long) range[1] - range[0], range[2]) + 1;
    return LongStream.range(0, Math.min(count, size + 1L))
        .mapToInt(step -> (int) (range[0] + step * range[2]));
  }

  private static Group remoteOf(Comm comm) {
    return comm instanceof InterComm inter ? inter.remoteGroup() : comm.group().include();
  }
}
