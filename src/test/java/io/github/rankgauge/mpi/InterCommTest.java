package io.github.rankgauge.mpi;

import static io.github.rankgauge.mpi.EveryCollectiveTest.misused;
import static io.github.rankgauge.mpi.EveryCollectiveTest.none;
import static io.github.rankgauge.mpi.EveryCollectiveTest.refused;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.rankgauge.collectives.Collectives;
import io.github.rankgauge.memory.Buffer;
import io.github.rankgauge.memory.Ints;
import io.github.rankgauge.memory.Memory;
import io.github.rankgauge.testing.Scenarios;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

class InterCommTest {
  @TestFactory
  Stream<DynamicTest> onThreeRanks(@TempDir Path folder) {
    return Scenarios.run(getClass(), 3, folder);
  }

  /** Rank 0 is one group, and ranks 1 and 2 the other. */
  private static InterComm across(Comm world) {
    try (Comm half = world.split(Math.min(world.rank(), 1), 0)) {
      return half.interComm(0, half.rank() == 0 ? world : null, world.rank() == 0 ? 1 : 0, 7);
    }
  }

  public static void groupsAndMessages(Comm world) {
    boolean alone = world.rank() == 0;
    try (InterComm both = across(world);
        InterComm copy = both.duplicate();
        Comm merged = both.merge(alone)) {
      assertThat(List.of(copy.size(), copy.remoteSize()))
          .isEqualTo(alone ? List.of(1, 2) : List.of(2, 1));
      assertThat(both.remoteGroup()).isEqualTo(world.group().difference(both.group()));
      assertThat(merged.group()).isEqualTo(world.group().include(1, 2, 0));
      if (alone) {
        assertThat(copy.receiveObject(String.class, 1, 0)).isEqualTo("from 2");
      } else if (both.rank() == 1) {
        copy.sendObject("from " + world.rank(), 0, 0);
      }
      refused(() -> both.send(Buffer.of(new int[1]), both.remoteSize(), 0), "no rank");
      try (InterComm reversed = both.split(0, -both.rank())) {
        assertThat(reversed.rank()).isEqualTo(both.size() - 1 - both.rank());
      }
      Optional<Comm> leaders = both.create(both.group().include(0));
      assertThat(leaders.map(pair -> ((InterComm) pair).remoteSize()))
          .isEqualTo(world.rank() < 2 ? Optional.of(1) : Optional.empty());
      leaders.ifPresent(Comm::close);
    }
  }

  public static void collectivesGoToTheOtherGroup(Comm world) {
    int rank = world.rank();
    InterComm both = across(world);
    int rootIsTwo = new int[] {1, Comm.NO_RANK, InterComm.ROOT}[rank];
    int rootIsZero = rank == 0 ? InterComm.ROOT : 0;
    both.barrier();
    assertThat(both.broadcast(10 + rank, rootIsTwo)).isEqualTo(rank == 1 ? 11 : 12);
    assertThat(both.allReduce(10 + rank, Op.SUM)).isEqualTo(rank == 0 ? 23 : 10);
    int[] own = {rank};
    int[] two = none(2);
    both.reduce(Buffer.of(own), Buffer.of(two).slice(0, 1), Op.SUM, rootIsZero);
    assertThat(two[0]).isEqualTo(rank == 0 ? 3 : -1);
    both.startGather(Buffer.of(own), Buffer.of(two), rootIsZero).await();
    assertThat(two).isEqualTo(rank == 0 ? new int[] {1, 2} : none(2));
    both.scatter(Buffer.of(new int[] {5, 6}), Buffer.of(own), rootIsZero);
    assertThat(own[0]).isEqualTo(rank == 0 ? 0 : 4 + rank);
    both.allReduce(Buffer.of(own), Op.MAX);
    assertThat(own[0]).isEqualTo(rank == 0 ? 6 : 0);
    List<Integer> others = rank == 0 ? List.of(1, 2) : List.of(0);
    assertThat(both.allGatherObjects(rank)).isEqualTo(others);
    assertThat(both.allToAllObjects(Collections.nCopies(both.remoteSize(), rank)))
        .isEqualTo(others);
    assertThat(both.gatherObjects(rank, rootIsTwo)).isEqualTo(rank == 2 ? List.of(0) : List.of());
    assertThat(both.broadcastObject("of " + rank, rootIsTwo)).isEqualTo(rank == 1 ? null : "of 2");
    assertThat(both.<String>scatterObjects(List.of("a", "b"), rootIsZero))
        .isEqualTo(Arrays.asList(null, "a", "b").get(rank));
    both.disconnect();
    misused(both::barrier, "closed");
  }

  public static void whatNeedsOneGroupIsRefused(Comm world) {
    Ints data = Memory.host().ints(2);
    try (InterComm both = across(world)) {
      List<Runnable> calls =
          List.of(
              () -> both.scan(data, Op.SUM),
              () -> both.allGather(data),
              () -> both.window(data),
              both::dynamicWindow,
              both::nodes,
              both::splitByNode,
              () -> both.cartesian(0),
              () -> both.graph(),
              () -> both.openFile(Path.of("x")),
              () -> Collectives.on(both),
              () -> both.allReduceObjects(1, Integer::sum));
      calls.forEach(call -> refused(call, "intercommunicator"));
    }
    refused(() -> world.interComm(0, world, 1, 0), "a rank of this group");
    refused(() -> world.interComm(0, world, 99, 0), "rank");
    refused(() -> world.broadcast(data, InterComm.ROOT), "no rank");
  }

  public static void communicatorsOfSomeRanks(Comm world) {
    int rank = world.rank();
    Optional<Comm> some = world.split(rank == 1 ? OptionalInt.empty() : OptionalInt.of(4), -rank);
    assertThat(some.map(Comm::group))
        .isEqualTo(Optional.of(world.group().include(2, 0)).filter(Group::isMember));
    some.ifPresent(Comm::close);
    Group upper = world.group().include(2, 1);
    if (rank == 0) {
      refused(() -> world.createAmong(upper, 0), "not in Group");
    } else {
      try (Comm among = world.createAmong(upper, 5)) {
        assertThat(among.allGatherObjects(rank)).containsExactly(2, 1);
      }
    }
    refused(() -> world.split(OptionalInt.of(-1), 0), "negative");
  }

  public static void attributesNamesAndHints(Comm world) {
    List<String> deleted = new ArrayList<>();
    Attribute<String> copied =
        new Attribute<String>().copiedBy(value -> value + "'").whenDeleted(deleted::add);
    Attribute<Integer> plain = new Attribute<>();
    Comm first = world.duplicate();
    first.setAttribute(copied, "a");
    first.setAttribute(copied, "b");
    first.setAttribute(plain, 1);
    ValueRequest<Comm> starting = first.startDuplicate();
    try (Comm second = starting.value();
        Comm third = second.duplicate()) {
      assertThat(third.attribute(copied)).contains("b''");
      assertThat(second.attribute(plain)).isEmpty();
      assertThat(second.allReduce(1, Op.SUM)).isEqualTo(3);
    }
    first.removeAttribute(plain);
    assertThat(first.attribute(plain)).isEmpty();
    first.setName("größe");
    assertThat(List.of(first.name(), world.name())).containsExactly("größe", "MPI_COMM_WORLD");
    refused(() -> first.setName("n".repeat(64)), "63 bytes");
    first.setHints(Map.of("mpi_assert_no_any_tag", "true"));
    if (Mpi.current().libraryVersion().startsWith("MPICH")) {
      assertThat(first.hints()).containsEntry("mpi_assert_no_any_tag", "true");
    }
    refused(() -> first.setHints(Map.of("", "x")), "key");
    first.close();
    assertThat(deleted).containsExactly("a", "b''", "b'", "b");
    misused(first::name, "closed");
  }
}
