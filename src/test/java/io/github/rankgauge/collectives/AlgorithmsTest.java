package io.github.rankgauge.collectives;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.rankgauge.memory.Buffer;
import io.github.rankgauge.memory.Datatype;
import io.github.rankgauge.memory.Ints;
import io.github.rankgauge.memory.Memory;
import io.github.rankgauge.memory.Records;
import io.github.rankgauge.mpi.Blocks;
import io.github.rankgauge.mpi.Comm;
import io.github.rankgauge.mpi.Op;
import io.github.rankgauge.testing.Scenarios;
import io.github.rankgauge.testing.Site;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Every algorithm against the library, on made-up calls that all ranks draw from one seed. */
public class AlgorithmsTest {
  private static final int CALLS = 25;

  /** MPICH waits without yielding, so with few cores each step among many takes a time slice. */
  private static final int CALLS_AMONG_MANY = 6;

  private static final Datatype GAPPY = Datatype.INT.vector(2, 1, 2);

  @TempDir Path folder;

  public record Padded(byte tag, double value) {}

  @TestFactory
  Stream<DynamicTest> onFourRanksAndTheirParts() {
    return Scenarios.run(Site.forSlowTests(), AlgorithmsTest.class, 4, folder);
  }

  @Tag("full")
  @TestFactory
  Stream<DynamicTest> onNineRanksAndTheirParts() {
    return Scenarios.run(Site.forSlowTests(), AlgorithmsTest.class, 9, folder);
  }

  /** The parts have every size from 1 up, with their ranks in another order. */
  public static void allAgreeWithTheLibrary(Comm world) {
    compareAll(world, 0);
    for (int part = 1; part <= world.size() / 2; part++) {
      int place = (world.rank() + 1) % world.size();
      try (Comm comm = world.split(place < part ? 0 : 1, world.rank() % 2 * 100 - world.rank())) {
        compareAll(comm, part);
      }
    }
  }

  private static void compareAll(Comm comm, long seed) {
    Random random = new Random(seed);
    int calls = comm.size() > 4 ? CALLS_AMONG_MANY : CALLS;
    try (Collectives fast = Collectives.on(comm)) {
      for (Operation operation : Operation.values()) {
        for (Algorithm algorithm : fast.algorithms(operation)) {
          for (int call = 0; call < (operation == Operation.BARRIER ? 1 : calls); call++) {
            Choice choice =
                new Choice(
                    algorithm,
                    random.nextInt(2) * random.nextLong(3000, 9000),
                    random.nextInt(4),
                    random.nextInt(2) * random.nextInt(4));
            switch (operation) {
              case ALLGATHERV, ALLGATHER -> gather(comm, fast, choice, operation, random);
              case ALLREDUCE -> reduce(comm, fast, choice, random);
              case BROADCAST -> broadcast(comm, fast, choice, random);
              case BARRIER -> fast.barrier(choice);
              case REDUCE, REDUCE_SCATTER -> reduceApart(comm, fast, choice, operation, random);
              case ALLTOALL -> exchange(comm, fast, choice, random);
            }
          }
        }
      }
    }
  }

  private static void gather(
      Comm comm, Collectives fast, Choice choice, Operation operation, Random random) {
    boolean equal = operation == Operation.ALLGATHER;
    int most = sizeUpTo(random);
    int[] counts =
        random.ints(comm.size(), 0, most + 1).map(n -> equal ? most : n % 3 == 0 ? 0 : n).toArray();
    List<Integer> order = new ArrayList<>(IntStream.range(0, comm.size()).boxed().toList());
    Collections.shuffle(equal ? List.of() : order, random);
    int[] offsets = new int[comm.size()];
    int end = 0;
    for (int rank : order) {
      offsets[rank] = end + (equal ? 0 : random.nextInt(2) * (comm.rank() + 1));
      end = offsets[rank] + counts[rank];
    }
    boolean inPlace = random.nextBoolean();
    // In pairs of ints. Each rank decides for itself whether they have gaps, and where they lie.
    Random own = new Random(random.nextLong() + comm.rank() * 7919L);
    boolean gappy = own.nextInt(3) == 0;
    int scale = gappy ? 1 : 2;
    Ints expected = filled(3 * end, own.nextBoolean(), comm.rank());
    Ints actual = filled(3 * end, own.nextBoolean(), comm.rank());
    Function<Ints, Buffer> view =
        ints -> gappy ? ints.as(GAPPY, ints.size() / 3) : ints.slice(0, ints.size() / 3 * 2);
    Ints source = filled(3 * counts[comm.rank()], own.nextBoolean(), 100 + comm.rank());
    Buffer plain = source.slice(0, 2L * counts[comm.rank()]);
    Buffer send =
        own.nextBoolean() ? plain : source.as(Datatype.INT.contiguous(2), counts[comm.rank()]);
    Blocks blocks =
        Blocks.of(
            Arrays.stream(counts).map(n -> scale * n).toArray(),
            Arrays.stream(offsets).map(n -> scale * n).toArray());
    // Block by block, since Open MPI 4.1's allgatherv hangs on types that differ between ranks.
    for (int rank = 0; rank < comm.size(); rank++) {
      Buffer block = view.apply(expected).slice(blocks.offset(rank), blocks.count(rank));
      Ints sent = filled(2 * counts[rank], false, 100 + comm.rank());
      if (inPlace && rank == comm.rank()) {
        comm.sendReceive(block, rank, sent, rank, 0);
      }
      comm.broadcast(sent, rank);
      comm.sendReceive(sent, comm.rank(), block, comm.rank(), 0);
    }
    if (equal && inPlace) {
      fast.allGather(view.apply(actual), choice);
    } else if (equal) {
      fast.allGather(send, view.apply(actual), choice);
    } else if (inPlace) {
      fast.allGatherV(view.apply(actual), blocks, choice);
    } else {
      fast.allGatherV(send, view.apply(actual), blocks, choice);
    }
    assertSame(actual, expected, operation + " " + choice + " " + blocks);
  }

  private static void reduce(Comm comm, Collectives fast, Choice choice, Random random) {
    List<Op> ops =
        List.of(
            Op.SUM,
            Op.PRODUCT,
            Op.MIN,
            Op.MAX,
            Op.BITWISE_XOR,
            Op.BITWISE_AND,
            Op.BITWISE_OR,
            Op.LOGICAL_AND,
            Op.LOGICAL_OR,
            Op.LOGICAL_XOR,
            Op.ofInts((a, b) -> b));
    Op op = ops.get(random.nextInt(ops.size()));
    int count = sizeUpTo(random);
    Ints send = filled(count, random.nextBoolean(), comm.rank());
    Ints expected = filled(count + 1, false, comm.rank());
    Ints actual = filled(count + 1, random.nextBoolean(), comm.rank());
    comm.allReduce(send, expected, op);
    if (random.nextBoolean()) {
      fast.allReduce(send, actual, op, choice);
    } else {
      fast.allReduce(actual.slice(0, count), op, choice);
    }
    assertSame(actual, expected, op + " " + choice);

    Random own = new Random(random.nextLong() + comm.rank());
    double[] sums = own.doubles(count).map(value -> Math.exp(40 * value)).toArray();
    double[] again = sums.clone();
    fast.allReduce(Buffer.of(sums), Op.SUM, choice);
    fast.allReduce(Buffer.of(again), Op.SUM, choice);
    assertThat(again).isEqualTo(sums);
    comm.broadcast(Buffer.of(again), 0);
    // Intel MPI's own sums may be rounded differently from rank to rank.
    if (choice.algorithm() != Algorithm.LIBRARY) {
      assertThat(again).as("rank 0's sums by %s", choice).isEqualTo(sums);
    }
  }

  private static void reduceApart(
      Comm comm, Collectives fast, Choice choice, Operation operation, Random random) {
    Op op = List.of(Op.SUM, Op.MAX, Op.BITWISE_XOR, Op.ofInts((a, b) -> b)).get(random.nextInt(4));
    int root = random.nextInt(comm.size());
    int count = sizeUpTo(random) * (operation == Operation.REDUCE ? 1 : comm.size());
    boolean inPlace = random.nextBoolean();
    Ints send = filled(count, random.nextBoolean(), comm.rank());
    Ints expected = filled(count + 1, false, comm.rank());
    Ints actual = filled(count + 1, random.nextBoolean(), comm.rank());
    Ints own = inPlace ? actual.slice(0, count) : send;
    if (operation == Operation.REDUCE) {
      comm.reduce(send, expected, op, root);
      fast.reduce(own, comm.rank() != root ? null : inPlace ? own : actual, op, root, choice);
    } else {
      comm.reduceScatter(send, expected, op);
      fast.reduceScatter(own, inPlace ? own : actual, op, choice);
    }
    assertSame(actual, expected, operation + " " + op + " " + choice);
  }

  private static void exchange(Comm comm, Collectives fast, Choice choice, Random random) {
    int pairs = sizeUpTo(random) / 2 * comm.size();
    boolean inPlace = random.nextBoolean();
    Random own = new Random(random.nextLong() + comm.rank() * 7919L);
    boolean gappy = own.nextInt(3) == 0;
    Function<Ints, Buffer> view = ints -> gappy ? ints.as(GAPPY, pairs) : ints.slice(0, 2L * pairs);
    Ints expected = filled(3 * pairs, false, comm.rank());
    Ints actual = filled(3 * pairs, own.nextBoolean(), comm.rank());
    Buffer send = view.apply(inPlace ? actual : filled(3 * pairs, own.nextBoolean(), -comm.rank()));
    // With no gaps in the library's call, since its ranks' types may not differ everywhere.
    Ints packed = filled(2 * pairs, false, 0);
    comm.sendReceive(send, comm.rank(), packed, comm.rank(), 0);
    comm.allToAll(packed);
    comm.sendReceive(packed, comm.rank(), view.apply(expected), comm.rank(), 0);
    fast.allToAll(send, view.apply(actual), choice);
    assertSame(actual, expected, "alltoall " + choice);
  }

  private static void broadcast(Comm comm, Collectives fast, Choice choice, Random random) {
    int root = random.nextInt(comm.size());
    int count = sizeUpTo(random);
    boolean gappy = random.nextBoolean();
    Ints expected = filled(3 * count, false, comm.rank());
    Ints actual = filled(3 * count, (random.nextInt(4) + comm.rank()) % 3 == 0, comm.rank());
    comm.broadcast(gappy ? expected.as(GAPPY, count) : expected, root);
    fast.broadcast(gappy ? actual.as(GAPPY, count) : actual, root, choice);
    assertSame(actual, expected, "broadcast " + choice);
  }

  public static void theLibraryKeepsALoneRanksOffset(Comm world) {
    try (Comm alone = world.split(world.rank(), 0)) {
      int[] all = new int[4];
      alone.allGatherV(
          Buffer.of(new int[] {7}), Buffer.of(all), Blocks.of(new int[] {1}, new int[] {1}));
      alone
          .startAllGatherV(
              Buffer.of(new int[] {8}), Buffer.of(all), Blocks.of(new int[] {1}, new int[] {2}))
          .await();
      assertThat(all).containsExactly(0, 7, 8, 0);
    }
  }

  public static void everyTypeOfElementWorks(Comm world) {
    int rank = world.rank();
    try (Collectives fast = Collectives.on(world)) {
      for (Op op : List.of(Op.SUM, Op.PRODUCT, Op.MIN, Op.MAX)) {
        List<Supplier<Buffer>> buffers =
            List.of(
                () -> Buffer.of(new byte[] {(byte) (100 * rank + 3)}),
                () -> Buffer.of(new short[] {(short) (20_000 * rank + 3)}),
                () -> Buffer.of(new char[] {(char) (20_000 * rank + 3)}),
                () -> Buffer.of(new float[] {rank - 1.5f}));
        for (Supplier<Buffer> made : buffers) {
          Buffer expected = made.get();
          Buffer actual = made.get();
          world.allReduce(expected, op);
          fast.allReduce(actual, op);
          assertThat(actual).as("%s", op).hasToString(expected.toString());
        }
        assertThat(fast.allReduce(rank - 2, op)).isEqualTo(world.allReduce(rank - 2, op));
        assertThat(fast.allReduce(3L << 10 * rank, op))
            .isEqualTo(world.allReduce(3L << 10 * rank, op));
        assertThat(fast.allReduce(rank + 0.5, op)).isEqualTo(world.allReduce(rank + 0.5, op));
      }
      boolean[] any = {rank == 1, false};
      fast.allReduce(Buffer.of(any), Op.LOGICAL_OR);
      assertThat(any).containsExactly(true, false);
      Records<Padded> all = Memory.host().records(Padded.class, world.size());
      all.set(rank, new Padded((byte) rank, rank / 2.0));
      fast.allGather(all);
      assertThat(all.get(3)).isEqualTo(new Padded((byte) 3, 1.5));
    }
  }

  private static int sizeUpTo(Random random) {
    return random.nextInt(1 << random.nextInt(1, 16));
  }

  private static Ints filled(int count, boolean onHeap, int rank) {
    Ints ints = onHeap ? Buffer.of(new int[count]) : Memory.host().ints(count);
    for (int i = 0; i < count; i++) {
      ints.set(i, (i + rank) % 5 == 0 ? 0 : (rank + 1) * 0x9E3779B1 + i);
    }
    return ints;
  }

  private static void assertSame(Ints actual, Ints expected, String call) {
    for (int i = 0; i < expected.length(); i++) {
      if (actual.get(i) != expected.get(i)) {
        assertThat(actual.get(i)).as("element %d after %s", i, call).isEqualTo(expected.get(i));
      }
    }
  }
}
