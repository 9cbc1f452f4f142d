package mpi;

import io.github.rankgauge.compat.Groups;
import io.github.rankgauge.mpi.ErrorClass;
import io.github.rankgauge.mpi.Mpi;
import io.github.rankgauge.mpi.MpiException;
import java.util.Arrays;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** An ordered set of processes. */
public final class Group implements Freeable {
  /** Null for the empty group, which exists before MPI starts. */
  private final io.github.rankgauge.mpi.@Nullable Group members;

  private boolean freed;

  Group(io.github.rankgauge.mpi.@Nullable Group members) {
    this.members = members;
  }

  public int getSize() throws MPIException {
    return MPI.get(() -> members().size());
  }

  public int getRank() throws MPIException {
    return MPI.get(() -> members().rank().orElse(MPI.UNDEFINED));
  }

  @Override
  public void free() throws MPIException {
    MPI.run(this::members);
    freed = true;
  }

  public boolean isNull() {
    return freed;
  }

  public static int[] translateRanks(Group group1, int[] ranks1, Group group2) throws MPIException {
    return MPI.get(
        () ->
            Arrays.stream(ranks1)
                .map(
                    rank ->
                        rank == MPI.PROC_NULL
                            ? rank
                            : group1
                                .members()
                                .translate(rank, group2.members())
                                .orElse(MPI.UNDEFINED))
                .toArray());
  }

  public static int compare(Group group1, Group group2) throws MPIException {
    return MPI.get(() -> Groups.compare(group1.members(), group2.members()).ordinal());
  }

  public static Group union(Group group1, Group group2) throws MPIException {
    return group1.derive(own -> own.union(group2.members()));
  }

  public static Group intersection(Group group1, Group group2) throws MPIException {
    return group1.derive(own -> own.intersection(group2.members()));
  }

  public static Group difference(Group group1, Group group2) throws MPIException {
    return group1.derive(own -> own.difference(group2.members()));
  }

  public Group incl(int[] ranks) throws MPIException {
    return derive(own -> own.include(ranks));
  }

  public Group rangeIncl(int[][] ranges) throws MPIException {
    return derive(own -> own.include(Groups.ranksOf(ranges, own)));
  }

  public Group excl(int[] ranks) throws MPIException {
    return derive(own -> own.exclude(ranks));
  }

  public Group rangeExcl(int[][] ranges) throws MPIException {
    return derive(own -> own.exclude(Groups.ranksOf(ranges, own)));
  }

  io.github.rankgauge.mpi.Group members() {
    if (freed) {
      throw new MpiException("The group has been freed", ErrorClass.GROUP);
    }
    return members != null ? members : Mpi.current().self().group().include();
  }

  private Group derive(UnaryOperator<io.github.rankgauge.mpi.Group> make) throws MPIException {
    return MPI.get(() -> new Group(make.apply(members())));
  }
}
