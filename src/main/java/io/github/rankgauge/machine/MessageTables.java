package io.github.rankgauge.machine;

import io.github.rankgauge.cuda.Device;
import io.github.rankgauge.memory.Bytes;
import io.github.rankgauge.memory.internal.Span;
import io.github.rankgauge.mpi.Comm;
import io.github.rankgauge.mpi.Request;
import io.github.rankgauge.mpi.internal.CheckedCollective;
import io.github.rankgauge.mpi.internal.CollectiveKind;
import io.github.rankgauge.natives.Binding;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The ping-pong, halo and collective tables. On the host their loops are native, as in a C program.
 * A GPU's buffers go through {@link Comm}, which stages them if it must.
 */
final class MessageTables {
  private static final long USUAL_MESSAGE = 32L << 20;
  private static final long USUAL_FOR_ALL_PEERS = 16L << 20;

  private final TableContext context;
  private final BenchmarkRanks ranks;
  private final int rank;
  private final @Nullable Device device;
  private final String prefix;

  MessageTables(TableContext context, boolean onDevice) {
    device = onDevice ? context.device() : null;
    prefix = onDevice ? MachineModel.DEVICE : "";
    this.context = context;
    ranks = context.ranks();
    rank = ranks.rank();
  }

  /** Between the first two ranks that share a node, and between the first two nodes. */
  List<Table> pingPong() {
    List<Table> tables = new ArrayList<>();
    List<Integer> nodeOfRank = context.placement().nodeOfRank;
    Map<Integer, Integer> firstOnNode = new HashMap<>();
    for (int other = 0; other < nodeOfRank.size() && tables.isEmpty(); other++) {
      Integer first = firstOnNode.putIfAbsent(nodeOfRank.get(other), other);
      if (first != null) {
        tables.add(pingPong(MachineModel.PING_PONG, first, other));
      }
    }
    if (nodeOfRank.contains(1)) {
      tables.add(pingPong(MachineModel.REMOTE, 0, nodeOfRank.indexOf(1)));
    }
    return tables;
  }

  Table halo(Neighbors neighbors) {
    neighbors.check(ranks);
    int[] peers = neighbors.all();
    List<Long> sizes = context.sizes(USUAL_FOR_ALL_PEERS, peers.length);
    try (Bytes data = allocate(peers.length * sizes.get(sizes.size() - 1))) {
      return context.measure(
          prefix + MachineModel.HALO,
          ranks.largest((double) context.sumOnNode(neighbors.destinations.length))[0]
              / context.placement().ranksPerNode,
          sizes,
          bytes -> halo(neighbors, data, bytes));
    }
  }

  List<Table> collectives() {
    int size = ranks.size();
    List<Long> sizes = context.sizes(USUAL_FOR_ALL_PEERS / size, 2L * size);
    long largest = sizes.get(sizes.size() - 1);
    ranks.refuseIf(
        size * largest > Integer.MAX_VALUE,
        "A collective's blocks must together be less than 2 GiB");
    try (Bytes send = context.allocate(size * largest);
        Bytes receive = context.allocate(size * largest)) {
      return List.of(
          collective(Collective.BARRIER, List.of(0L), send, receive),
          collective(Collective.ALL_REDUCE, sizes, send, receive),
          collective(Collective.ALL_GATHER, sizes, send, receive),
          collective(Collective.ALL_TO_ALL, sizes, send, receive));
    }
  }

  private Table pingPong(String name, int first, int second) {
    boolean plays = rank == first || rank == second;
    List<Long> sizes = context.sizes(USUAL_MESSAGE, plays ? 1 : 0);
    try (Bytes data = allocate(plays ? sizes.get(sizes.size() - 1) : 0)) {
      return context.measure(
          prefix + name,
          1,
          sizes,
          bytes -> {
            Bytes message = data.slice(0, plays ? bytes : 0);
            return new Workload(
                List.of(trips -> bounce(message, first + second - rank, plays ? trips : 0)),
                2,
                () -> SenderTags.set(message, rank == first ? 1 : 2),
                () -> SenderTags.has(message, 1));
          });
    }
  }

  /** The lower rank sends first. */
  private void bounce(Bytes message, int peer, long trips) {
    if (device == null) {
      context.check(
          Binding.pingPongInC(
              Span.of(message).address(), message.size(), peer, context.handle(), trips));
      return;
    }
    for (long half = 0; half < 2 * trips; half++) {
      if ((half % 2 == 0) == (rank < peer)) {
        ranks.comm().send(message, peer, 0);
      } else {
        ranks.comm().receive(message, peer, 0);
      }
    }
  }

  /** The last byte of each message names its sender, and comes back in the reverse exchange. */
  private Workload halo(Neighbors neighbors, Bytes data, long bytes) {
    int[] peers = neighbors.all();
    int sources = neighbors.sources.length;
    List<Bytes> slots =
        IntStream.range(0, peers.length).mapToObj(slot -> data.slice(slot * bytes, bytes)).toList();
    long address = Span.of(data).address();
    LongConsumer inC =
        times ->
            context.check(
                Binding.haloInC(
                    address,
                    bytes,
                    peers,
                    sources,
                    peers.length - sources,
                    context.handle(),
                    times));
    return new Workload(
        List.of(device == null ? inC : times -> exchange(slots, peers, sources, times)),
        2,
        () -> slots.forEach(slot -> SenderTags.set(slot, rank)),
        () ->
            IntStream.range(0, peers.length)
                .allMatch(
                    slot -> SenderTags.has(slots.get(slot), slot < sources ? peers[slot] : rank)));
  }

  private void exchange(List<Bytes> slots, int[] peers, int sources, long times) {
    Request[] requests = new Request[peers.length];
    for (long half = 0; half < 2 * times; half++) {
      int tag = (int) (half % 2);
      for (int turn = 0; turn < peers.length; turn++) {
        // The receives come first: the sources' slots on the way out, the others on the way back.
        int slot = (turn + tag * sources) % peers.length;
        requests[slot] =
            (slot < sources) == (tag == 0)
                ? ranks.comm().startReceive(slots.get(slot), peers[slot], tag)
                : ranks.comm().startSend(slots.get(slot), peers[slot], tag);
      }
      Request.awaitAll(requests);
    }
  }

  private Bytes allocate(long bytes) {
    Device gpu = device;
    return gpu == null ? context.allocate(bytes) : ranks.make(() -> gpu.memory().bytes(bytes));
  }

  private Table collective(Collective which, List<Long> sizes, Bytes send, Bytes receive) {
    CollectiveKind kind = CollectiveKind.of(which);
    return context.measure(
        which.table(),
        (double) Math.max(1, kind.bufferBytes(ranks.size() - 1, 1)),
        sizes,
        bytes -> {
          CheckedCollective call = new CheckedCollective(ranks.comm(), kind, bytes, send, receive);
          return new Workload(List.of(call::runInC), 1, call::prepare, call::isRight);
        });
  }
}
