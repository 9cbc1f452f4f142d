package io.github.rankgauge.mpi;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** An ordered set of processes. It is a plain value, and none of its methods communicates. */
public final class Group {
  private final int ownWorldRank;
  private final List<Integer> worldRanks;
  private final Map<Integer, Integer> rankOfWorldRank = new HashMap<>();

  Group(int ownWorldRank, IntStream worldRanks) {
    this.ownWorldRank = ownWorldRank;
    this.worldRanks = worldRanks.boxed().toList();
    for (int worldRank : this.worldRanks) {
      if (rankOfWorldRank.put(worldRank, rankOfWorldRank.size()) != null) {
        throw new IllegalArgumentException("A group cannot have a process twice");
      }
    }
  }

  /** The number of processes. */
  public int size() {
    return worldRanks.size();
  }

  /** This process's rank; empty if it is no member. */
  public OptionalInt rank() {
    return rankOf(ownWorldRank);
  }

  /** Whether this process is a member. */
  public boolean isMember() {
    return rank().isPresent();
  }

  /**
   * The rank in another group of the process that has a rank here; empty if it is not in that one.
   */
  public OptionalInt translate(int rank, Group other) {
    return other.rankOf(worldRankOf(rank));
  }

  /** The processes with these ranks, in this order. */
  public Group include(int... ranks) {
    return with(Arrays.stream(ranks).map(this::worldRankOf));
  }

  /** All but the processes with these ranks. */
  public Group exclude(int... ranks) {
    return difference(include(ranks));
  }

  /** These processes, and then the other's that are not among them. */
  public Group union(Group other) {
    return with(IntStream.concat(members(), other.members()).distinct());
  }

  /** Those of these processes that are in the other. */
  public Group intersection(Group other) {
    return with(members().filter(other.rankOfWorldRank::containsKey));
  }

  /** Those of these processes that are not in the other. */
  public Group difference(Group other) {
    return with(members().filter(member -> !other.rankOfWorldRank.containsKey(member)));
  }

  /** Whether the other has the same processes in the same order. */
  @Override
  @SuppressWarnings("exports")
  public boolean equals(@Nullable Object other) {
    return other instanceof Group group && worldRanks.equals(group.worldRanks);
  }

  @Override
  public int hashCode() {
    return worldRanks.hashCode();
  }

  /** The members' ranks in the world. */
  @Override
  public String toString() {
    return "Group" + worldRanks;
  }

  private IntStream members() {
    return worldRanks.stream().mapToInt(Integer::intValue);
  }

  private Group with(IntStream members) {
    return new Group(ownWorldRank, members);
  }

  private int worldRankOf(int rank) {
    if (rank < 0 || rank >= size()) {
      throw new IllegalArgumentException("There is no rank " + rank + " in a group of " + size());
    }
    return worldRanks.get(rank);
  }

  private OptionalInt rankOf(int worldRank) {
    Integer rank = rankOfWorldRank.get(worldRank);
    return rank == null ? OptionalInt.empty() : OptionalInt.of(rank);
  }
}
