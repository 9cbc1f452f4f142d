package mpi;

import io.github.rankgauge.compat.Groups;
import java.util.Arrays;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** An ordered set of processes. */
public class Group implements Freeable {
  public static final int EMPTY = 3;

  public int code = -1;

  private final io.github.rankgauge.mpi.@Nullable Group members;

  Group(io.github.rankgauge.mpi.@Nullable Group members) {
    this.members = members;
  }

  public int Size() {
    return members == null ? MPI.UNDEFINED : members.size();
  }

  public int Rank() {
    return members().rank().orElse(MPI.UNDEFINED);
  }

  public static int[] Translate_ranks(Group group1, int[] ranks1, Group group2) {
    return MPIException.get(
        () ->
            Arrays.stream(ranks1)
                .map(
                    rank ->
                        group1.members().translate(rank, group2.members()).orElse(MPI.UNDEFINED))
                .toArray());
  }

  public static int Compare(Group group1, Group group2) {
    return numberOf(Groups.compare(group1.members(), group2.members()));
  }

  public static Group Union(Group group1, Group group2) {
    return group1.derive(own -> own.union(group2.members()));
  }

  public static Group Intersection(Group group1, Group group2) {
    return group1.derive(own -> own.intersection(group2.members()));
  }

  public static Group Difference(Group group1, Group group2) {
    return group1.derive(own -> own.difference(group2.members()));
  }

  public Group Incl(int[] ranks) {
    return derive(own -> own.include(ranks));
  }

  public Group Range_incl(int[][] ranges) {
    return derive(own -> own.include(Groups.ranksOf(ranges, own)));
  }

  public Group Excl(int[] ranks) {
    return derive(own -> own.exclude(ranks));
  }

  public Group Range_excl(int[][] ranges) {
    return derive(own -> own.exclude(Groups.ranksOf(ranges, own)));
  }

  @Override
  public void free() {}

  /** Programs call it to free the object, which the collector does. */
  @Override
  @SuppressWarnings({"deprecation", "removal", "Finalize"})
  public void finalize() {}

  static int numberOf(Groups.Likeness likeness) {
    return switch (likeness) {
      case IDENTICAL -> MPI.IDENT;
      case CONGRUENT -> MPI.CONGRUENT;
      case SIMILAR -> MPI.SIMILAR;
      case UNEQUAL -> MPI.UNEQUAL;
    };
  }

  io.github.rankgauge.mpi.Group members() {
    if (members == null) {
      throw new MPIException("The group is null");
    }
    return members;
  }

  private Group derive(UnaryOperator<io.github.rankgauge.mpi.Group> make) {
    return MPIException.get(() -> new Group(make.apply(members())));
  }
}
