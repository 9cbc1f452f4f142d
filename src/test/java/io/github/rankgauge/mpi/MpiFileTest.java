package io.github.rankgauge.mpi;

import static io.github.rankgauge.mpi.EveryCollectiveTest.buffer;
import static io.github.rankgauge.mpi.EveryCollectiveTest.fails;
import static io.github.rankgauge.mpi.EveryCollectiveTest.misused;
import static io.github.rankgauge.mpi.EveryCollectiveTest.none;
import static io.github.rankgauge.mpi.EveryCollectiveTest.refused;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.SYNC;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.rankgauge.memory.Buffer;
import io.github.rankgauge.memory.Datatype;
import io.github.rankgauge.memory.Ints;
import io.github.rankgauge.memory.Memory;
import io.github.rankgauge.memory.Records;
import io.github.rankgauge.testing.Job;
import io.github.rankgauge.testing.Scenarios;
import io.github.rankgauge.testing.Site;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class MpiFileTest {
  record Padded(double mass, int id) {}

  @TestFactory
  Stream<DynamicTest> onTwoRanks(@TempDir Path folder) {
    return Scenarios.run(getClass(), 2, folder);
  }

  @ParameterizedTest
  @MethodSource("io.github.rankgauge.testing.Site#all")
  void aWriteThatIsCutShortThrows(Site site, @TempDir Path folder) throws Exception {
    // The limit counts blocks of 512 bytes, and MPI's own files must fit.
    List<String> limited = List.of("sh", "-c", "ulimit -f 2097152; exec \"$@\"", "sh");
    Job.in(folder, site.launch(1), limited, Job.java(getClass())).run().succeeded();
  }

  public static void main(String[] arguments) {
    Mpi.run(
        mpi -> {
          MpiFile file = empty(mpi.world(), "cut");
          Buffer data = Buffer.of(new byte[1000]);
          assertThatThrownBy(() -> file.writeAt(data, (1 << 30) - 100))
              .isInstanceOf(MpiException.class);
          assertThatThrownBy(() -> file.startWriteAt(data, (1 << 30) - 100).await())
              .isInstanceOf(MpiException.class);
        });
  }

  public static void everyFormWritesAndReadsAnInterleavedView(Comm world) throws IOException {
    int rank = world.rank();
    for (boolean onHeap : new boolean[] {true, false}) {
      MpiFile file = empty(world, "view");
      file.setView(4L * rank, Datatype.INT.resized(2));
      Function<Integer, Ints> at = i -> buffer(new int[] {2 * i + rank}, onHeap);
      file.write(at.apply(0));
      file.writeAll(at.apply(1));
      assertThat(file.startWrite(at.apply(2)).await().count()).isEqualTo(1);
      file.startWriteAll(at.apply(3)).await();
      assertThat(file.position()).isEqualTo(4);
      file.writeAt(at.apply(4), 4);
      file.writeAtAll(at.apply(5), 5);
      file.startWriteAt(at.apply(6), 6).await();
      file.startWriteAtAll(at.apply(7), 7).await();
      assertThat(file.byteOffset(3)).isEqualTo(24 + 4 * rank);
      settle(world, file);
      assertThat(intsOf("view")).isEqualTo(IntStream.range(0, 16).toArray());

      Ints back = buffer(none(8), onHeap);
      file.seek(0);
      assertThat(file.read(back.slice(0, 1)) + file.readAll(back.slice(1, 1))).isEqualTo(2);
      file.startRead(back.slice(2, 1)).await();
      file.startReadAll(back.slice(3, 1)).await();
      assertThat(file.readAt(back.slice(4, 1), 4) + file.readAtAll(back.slice(5, 1), 5))
          .isEqualTo(2);
      file.startReadAt(back.slice(6, 1), 6).await();
      file.startReadAtAll(back.slice(7, 1), 7).await();
      assertThat(back.toArray()).isEqualTo(IntStream.range(0, 8).map(i -> 2 * i + rank).toArray());
      file.close();
    }
  }

  public static void aReadPastTheEndTellsItsCountAndLeavesTheRest(Comm world) {
    MpiFile file = empty(world, "short");
    file.writeAt(Buffer.of(new int[] {7, 7, 7}), 12L * world.rank());
    settle(world, file);
    for (int stride = 1; stride <= 2; stride++) {
      file.setView(0, Datatype.INT.resized(stride));
      int there = 6 / stride - 1;
      List<Function<Ints, Long>> reads =
          List.of(
              data -> file.readAt(data, 1),
              data -> file.readAtAll(data, 1),
              data -> file.startReadAt(data, 1).await().count(),
              data -> file.startReadAtAll(data, 1).await().count());
      for (Function<Ints, Long> read : reads) {
        for (boolean onHeap : new boolean[] {true, false}) {
          Ints data = buffer(none(9), onHeap);
          assertThat(read.apply(data)).isEqualTo(there);
          assertThat(data.toArray())
              .isEqualTo(IntStream.range(0, 9).map(i -> i < there ? 7 : -1).toArray());
        }
      }
      assertThat(file.readAtAll(Buffer.of(new int[3]), 50)).isZero();
      assertThat(file.startReadAt(Buffer.of(new int[3]), 50).await().count()).isZero();
    }
    file.close();
  }

  public static void theSharedPositionServesAllRanks(Comm world) throws IOException {
    int rank = world.rank();
    MpiFile file = empty(world, "shared");
    file.setView(0, Datatype.INT);
    file.writeOrdered(Buffer.of(new int[][] {{1}, {2, 3}}[rank]));
    file.writeShared(Buffer.of(new int[] {4}));
    file.startWriteShared(Buffer.of(new int[] {4})).await();
    settle(world, file);
    assertThat(intsOf("shared")).containsExactly(1, 2, 3, 4, 4, 4, 4);
    assertThat(file.sharedPosition()).isEqualTo(7);
    world.barrier();
    file.seekShared(1);
    int[] read = new int[3];
    assertThat(file.readOrdered(Buffer.of(read).slice(0, 1))).isEqualTo(1);
    assertThat(file.readShared(Buffer.of(read).slice(1, 1))).isEqualTo(1);
    assertThat(file.startReadShared(Buffer.of(read).slice(2, 1)).await().count()).isEqualTo(1);
    assertThat(read).containsExactly(2 + rank, 4, 4);
    world.barrier();
    assertThat(file.readOrdered(Buffer.of(read))).isZero();
    assertThat(read).containsExactly(2 + rank, 4, 4);
    file.close();
  }

  public static void boxesRecordsAndEmptyViews(Comm world) throws IOException {
    int rank = world.rank();
    MpiFile file = empty(world, "boxes");
    file.setView(
        0, Datatype.INT.subarray(new int[] {2, 4}, new int[] {2, 2}, new int[] {0, 2 * rank}));
    file.writeAll(Buffer.of(new int[][] {{rank, rank}, {5 + rank, 5 + rank}}));
    settle(world, file);
    assertThat(intsOf("boxes")).containsExactly(0, 0, 1, 1, 5, 5, 6, 6);
    file.setView(0, Datatype.INT.contiguous(rank));
    int[] first = none(rank);
    assertThat(file.readAll(Buffer.of(first))).isEqualTo(rank);
    assertThat(first).isEqualTo(new int[rank]);

    settle(world, file);
    file.setSize(0);
    file.setView(0, Datatype.of(Padded.class));
    Records<Padded> records = Memory.host().records(Padded.class, 3);
    records.set(0, new Padded(0.5, rank));
    file.writeAtAll(records.slice(0, 1), rank);
    settle(world, file);
    assertThat(file.readAtAll(records, 0)).isEqualTo(2);
    assertThat(records.toArray())
        .containsExactly(new Padded(0.5, 0), new Padded(0.5, 1), new Padded(0, 0));
    file.close();
  }

  public static void sizesOptionsAndHints(Comm world) {
    Path path = Path.of("ö options");
    MpiFile file =
        world.openFile(path, Map.of("cb_buffer_size", "1048576"), CREATE_NEW, READ, WRITE);
    file.setHints(Map.of("cb_nodes", "1"));
    assertThat(file.hints()).containsEntry("cb_buffer_size", "1048576");
    file.preallocate(100);
    assertThat(file.size()).isEqualTo(100);
    world.barrier();
    file.setSize(10);
    file.setAtomic(true);
    assertThat(file.isAtomic()).isTrue();
    file.close();
    file.close();
    misused(file::size, "the file is closed");
    fails(() -> world.openFile(path, CREATE_NEW, WRITE), ErrorClass.FILE_EXISTS, "options");
    file = world.openFile(path, APPEND, DELETE_ON_CLOSE);
    assertThat(file.position()).isEqualTo(10);
    file.close();
    world.barrier();
    fails(() -> world.openFile(path), ErrorClass.NO_SUCH_FILE, "options");
  }

  public static void unusualNamesWorkOrThrow(Comm world) throws IOException {
    String deep = ("d".repeat(200) + "/").repeat(6);
    Files.createDirectories(Path.of(deep));
    boolean isOpenMpi = Mpi.current().libraryVersion().startsWith("Open MPI");
    if (isOpenMpi) {
      refused(() -> empty(world, deep + "file"), "at most 230 bytes");
    } else if (Mpi.current().libraryVersion().startsWith("MPICH Version: 4.0")) {
      assertThatThrownBy(() -> empty(world, "12:30.dat")).hasMessageContaining("a colon");
    }
    for (String name : List.of("a", "n".repeat(230), isOpenMpi ? "12:30.dat" : deep + "file")) {
      MpiFile file = empty(world, name);
      file.writeOrdered(Buffer.of(new int[] {world.rank()}));
      file.close();
      world.barrier();
      assertThat(intsOf(name)).containsExactly(0, 1);
    }
  }

  public static void misuseThrows(Comm world) {
    refused(() -> world.openFile(Path.of("x"), CREATE), "needs WRITE");
    refused(() -> world.openFile(Path.of("x"), WRITE, SYNC), "sync()");
    refused(() -> world.openFile(Path.of("x"), world.rank() == 0 ? READ : WRITE), "options differ");
    refused(() -> world.openFile(Path.of("of" + world.rank())), "paths differ");
    fails(() -> world.openFile(Path.of(".")), ErrorClass.BAD_FILE, "directory");
    Ints one = Memory.host().ints(1);
    MpiFile file = world.openFile(Path.of("misused"), CREATE, WRITE);
    misused(() -> file.read(one), "without READ");
    refused(() -> file.writeAt(one, -1), "no position -1");
    refused(() -> file.setSize(-1), "-1");
    refused(() -> file.setView(-1, Datatype.INT), "byte -1");
    refused(
        () -> file.setView(0, Datatype.INT.indexed(new int[] {1, 1}, new int[] {1, 0})),
        "follow each other");
    file.setView(0, Datatype.DOUBLE);
    refused(() -> file.write(one), "differ in type");
    Request writing = file.startWriteAt(Memory.host().doubles(1), world.rank());
    if (!Mpi.current().libraryVersion().startsWith("Open MPI")) {
      misused(file::close, "Await it first");
      misused(() -> file.setView(0, Datatype.INT), "Await it first");
    }
    writing.await();
    file.close();
    MpiFile reading = world.openFile(Path.of("misused"));
    misused(() -> reading.write(one), "without WRITE");
    // It stays open, for the end of MPI to close.
  }

  private static MpiFile empty(Comm world, String name) {
    return world.openFile(Path.of(name), CREATE, TRUNCATE_EXISTING, READ, WRITE);
  }

  private static void settle(Comm world, MpiFile file) {
    file.sync();
    world.barrier();
    file.sync();
  }

  private static int[] intsOf(String name) throws IOException {
    int[] all =
        Buffer.of(
                ByteBuffer.wrap(Files.readAllBytes(Path.of(name)))
                    .order(ByteOrder.nativeOrder())
                    .asIntBuffer())
            .toArray();
    Mpi.current().world().barrier();
    return all;
  }
}
