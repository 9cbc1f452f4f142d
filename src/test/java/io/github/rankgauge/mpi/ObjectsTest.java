package io.github.rankgauge.mpi;

import static io.github.rankgauge.mpi.EveryCollectiveTest.fails;
import static io.github.rankgauge.mpi.EveryCollectiveTest.misused;
import static io.github.rankgauge.mpi.EveryCollectiveTest.refused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.rankgauge.junit.MpiTest;
import io.github.rankgauge.memory.Buffer;
import io.github.rankgauge.testing.Scenarios;
import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectInputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

class ObjectsTest {
  record Point(int x, String label) implements Serializable {}

  static final class Unreadable implements Serializable {
    private static final long serialVersionUID = 1;

    private void readObject(ObjectInputStream in) throws IOException {
      throw new IOException("on purpose");
    }
  }

  @TestFactory
  Stream<DynamicTest> onThreeRanks(@TempDir Path folder) {
    return Scenarios.run(getClass(), 3, folder);
  }

  @MpiTest(jvmOptions = "-Djdk.serialFilter=!io.github.rankgauge.mpi.ObjectsTest$Point")
  void theJvmsFilterApplies(Comm world) {
    assertThat(world.allGatherObjects(List.of(world.rank())))
        .containsExactly(List.of(0), List.of(1));
    fails(() -> world.allGatherObjects(new Point(1, "")), ErrorClass.OTHER, "REJECTED");
  }

  @MpiTest(threadLevel = ThreadLevel.MULTIPLE)
  void threadsReceiveObjectsOfDifferentSizesAtOnce(Comm world) {
    int other = 1 - world.rank();
    List<Request> sends =
        IntStream.range(0, 200)
            .mapToObj(i -> world.startSendObject(new int[i * 50], other, 0))
            .toList();
    assertThat(
            IntStream.range(0, 200)
                .parallel()
                .map(i -> world.receiveObject(int[].class, other, 0).length / 50)
                .sorted())
        .containsExactlyElementsOf(IntStream.range(0, 200).boxed().toList());
    Request.awaitAll(sends);
  }

  public static void everyKindArrivesAsItWas(Comm world) {
    Random random = new Random(7);
    List<Object> values =
        new ArrayList<>(
            Arrays.asList(
                null, "", "größe", "€\ud83d", 5, new Point(1, "a"), Map.of("k", List.of(1.5))));
    Collections.addAll(
        values,
        new boolean[] {true, false, true},
        new char[] {'a'},
        new short[] {-3},
        new float[] {Float.NaN},
        new String[] {"a", null},
        new int[][] {{1}, {}});
    for (int size : new int[] {0, 1, 4, 5, 6, 13, 5000, 400_000}) {
      byte[] bytes = new byte[size];
      random.nextBytes(bytes);
      Collections.addAll(
          values,
          bytes,
          random.doubles(size).toArray(),
          random.ints(size).toArray(),
          random.longs(size).toArray(),
          "x".repeat(size));
    }
    for (Object value : values) {
      if (world.rank() == 0) {
        world.sendObject(value, 1, 3);
        world.startSendObject(value, 2, 3).await();
      } else {
        Object received =
            world.rank() == 1
                ? world.startReceiveObject(Object.class, 0, 3).value()
                : world.receiveObject(Object.class, Comm.ANY_SOURCE, Comm.ANY_TAG);
        assertThat(received).isEqualTo(value);
      }
    }
  }

  public static void arraysOfOneShapeAreEachTheirOwn(Comm world) throws InterruptedException {
    List<Object> sent = new ArrayList<>();
    for (int i = 0; i < 12; i++) {
      sent.add(i == 4 ? new double[5000] : new Random(i).longs(i == 8 ? 4999 : 5000).toArray());
    }
    List<Object> received = new ArrayList<>();
    for (Object array : sent) {
      if (world.rank() == 0) {
        Thread.sleep(5);
        world.sendObject(array, 1, 0);
      }
      received.add(world.rank() == 1 ? world.receiveObject(Object.class, 0, 0) : array);
    }
    assertThat(Arrays.deepEquals(received.toArray(), sent.toArray())).isTrue();
  }

  public static void aRingOfLargeObjectsDoesNotBlock(Comm world) {
    ValueRequest<int[]> coming = world.startReceiveObject(int[].class, (world.rank() + 2) % 3, 0);
    world.sendObject(new int[2_000_000 + world.rank()], (world.rank() + 1) % 3, 0);
    assertThat(coming.value()).hasSize(2_000_000 + (world.rank() + 2) % 3).isSameAs(coming.value());
  }

  public static void collectivesKeepTheRanksOrder(Comm world) {
    int rank = world.rank();
    Point point = world.broadcastObject(rank == 1 ? new Point(4, "four") : null, 1);
    assertThat(point).isEqualTo(new Point(4, "four"));
    assertThat(world.allGatherObjects(rank == 1 ? null : "r".repeat(rank)))
        .containsExactly("", null, "rr");
    assertThat(world.gatherObjects(rank, 2)).isEqualTo(rank == 2 ? List.of(0, 1, 2) : List.of());
    String dealt = world.scatterObjects(rank == 0 ? List.of("0", "1", "2") : null, 0);
    assertThat(dealt).isEqualTo("" + rank);
    assertThat(world.allToAllObjects(List.of(rank + "a", rank + "b", rank + "c")))
        .isEqualTo(Stream.of(0, 1, 2).map(from -> from + "" + "abc".charAt(rank)).toList());
    // A wildcard of the program's must not take a reduction's messages.
    ValueRequest<String> listening =
        world.startReceiveObject(String.class, Comm.ANY_SOURCE, Comm.ANY_TAG);
    assertThat(world.reduceObjects("" + rank, String::concat, 1))
        .isEqualTo(rank == 1 ? "012" : null);
    int[] own = {rank};
    assertThat(
            world.allReduceObjects(
                own,
                (sum, more) -> {
                  sum[0] += more[0];
                  return sum;
                }))
        .containsExactly(3);
    assertThat(own).containsExactly(rank);
    listening.cancel();
    misused(listening::value, "cancelled");
  }

  public static void whatCannotBePassedThrowsAndLeavesNobodyWaiting(Comm world) {
    int rank = world.rank();
    Object own = rank == 1 ? new Object() : "fine";
    String reason = "java.lang.Object cannot be written";
    fails(() -> world.broadcastObject(own, 1), ErrorClass.OTHER, reason);
    fails(() -> world.allGatherObjects(own), ErrorClass.OTHER, reason);
    fails(() -> world.allToAllObjects(List.of(own, own, own)), ErrorClass.OTHER, reason);
    fails(() -> world.allReduceObjects(own, (first, second) -> first), ErrorClass.OTHER, reason);
    fails(
        () -> world.allReduceObjects(1, (first, second) -> first / (first - second)),
        ErrorClass.OTHER,
        "/ by zero");
    fails(
        () ->
            world.allReduceObjects(
                1,
                (first, second) -> {
                  throw new LinkageError("planted");
                }),
        ErrorClass.OTHER,
        "planted");
    fails(() -> world.allGatherObjects(new Unreadable()), ErrorClass.OTHER, "on purpose");
    assertThatThrownBy(() -> world.scatterObjects(List.of(1), 0))
        .hasMessageContaining("3 ranks need as many objects");
    if (rank == 1) {
      fails(() -> world.sendObject(own, 0, 0), ErrorClass.OTHER, reason);
      world.sendObject(5, 0, 0);
      world.send(Buffer.of(new long[] {1, 2}), 0, 0);
      world.sendObject(6, 0, 9);
    } else if (rank == 0) {
      fails(() -> world.receiveObject(Object.class, 1, 0), ErrorClass.OTHER, reason);
      fails(
          () -> world.receiveObject(String.class, 1, 0), ErrorClass.TYPE, "is a java.lang.Integer");
      fails(
          () -> world.receiveObject(Object.class, 1, 0), ErrorClass.OTHER, "not sent as an object");
      Message message = world.matchedProbe(Comm.ANY_SOURCE, Comm.ANY_TAG);
      assertThat(message.receiveObject(int.class) + message.envelope().tag()).isEqualTo(15);
    }
    assertThat(world.receiveObject(String.class, Comm.NO_RANK, 0)).isNull();
    assertThat(world.startReceiveObject(String.class, Comm.NO_RANK, 0).value()).isNull();
    refused(() -> world.sendObject(1, 3, 0), "no rank 3");
    refused(() -> world.broadcastObject(1, 3), "no rank 3");
    assertThat(world.allReduceObjects(rank, Integer::sum)).isEqualTo(3);
  }

  public static void aCodecIsInherited(Comm world) {
    try (Comm copy = world.duplicate()) {
      copy.setCodec(
          new Codec() {
            @Override
            public void write(Object value, OutputStream out) throws IOException {
              out.write(((Optional<?>) value).isPresent() ? 1 : 0);
            }

            @Override
            public Object read(InputStream in) throws IOException {
              return Optional.of(in.read());
            }
          });
      try (Comm part = copy.split(0, 0)) {
        assertThat(part.allGatherObjects(Optional.of(8))).containsOnly(Optional.of(1)).hasSize(3);
      }
    }
    fails(() -> world.allGatherObjects(Optional.of(8)), ErrorClass.OTHER, "NotSerializable");
  }
}
