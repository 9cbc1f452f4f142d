package io.github.rankgauge.machine;

import io.github.rankgauge.memory.Bytes;
import io.github.rankgauge.memory.internal.Span;
import io.github.rankgauge.mpi.internal.Trial;
import io.github.rankgauge.natives.Binding;
import io.github.rankgauge.natives.DirectBuffers;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;

/** The ping-pong, halo and collective tables. Their loops are native, as in a C program. */
final class MessageTables {
  private static final long USUAL_MESSAGE = 32L << 20;
  private static final long USUAL_FOR_ALL_PEERS = 16L << 20;

  private final Bench bench;
  private final Party party;
  private final int rank;

  MessageTables(Bench bench) {
    this.bench = bench;
    party = bench.party();
    rank = party.rank();
  }

  /** Between the first two ranks that share a node, and between the first two nodes. */
  List<Table> pingPong() {
    List<Table> tables = new ArrayList<>();
    List<Integer> nodeOfRank = bench.placement().nodeOfRank;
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
    neighbors.check(party);
    int[] peers = neighbors.all();
    List<Long> sizes = bench.sizes(USUAL_FOR_ALL_PEERS, peers.length);
    try (Bytes data = bench.allocate(peers.length * sizes.get(sizes.size() - 1))) {
      return bench.measure(
          MachineModel.HALO,
          messagesOfBusiestNode(neighbors) / bench.placement().ranksPerNode,
          sizes,
          bytes -> halo(neighbors, Span.of(data), bytes));
    }
  }

  List<Table> collectives() {
    int ranks = party.size();
    List<Long> sizes = bench.sizes(USUAL_FOR_ALL_PEERS / ranks, 2L * ranks);
    long largest = sizes.get(sizes.size() - 1);
    party.refuse(
        Optional.of("A collective's blocks must together be less than 2 GiB")
            .filter(limit -> ranks * largest > Integer.MAX_VALUE));
    try (Bytes send = bench.allocate(ranks * largest);
        Bytes receive = bench.allocate(ranks * largest)) {
      return List.of(
          collective(Collective.BARRIER, List.of(0L), send, receive),
          collective(Collective.ALL_REDUCE, sizes, send, receive),
          collective(Collective.ALL_GATHER, sizes, send, receive),
          collective(Collective.ALL_TO_ALL, sizes, send, receive));
    }
  }

  private Table pingPong(String name, int first, int second) {
    boolean plays = rank == first || rank == second;
    List<Long> sizes = bench.sizes(USUAL_MESSAGE, plays ? 1 : 0);
    try (Bytes data = bench.allocate(plays ? sizes.get(sizes.size() - 1) : 0)) {
      long address = Span.of(data).address();
      int peer = first + second - rank;
      return bench.measure(
          name,
          1,
          sizes,
          bytes ->
              new Workload(
                  List.of(
                      trips ->
                          bench.check(
                              Binding.pingPongInC(
                                  address, bytes, peer, bench.handle(), plays ? trips : 0))),
                  2,
                  () -> lastByte(address, plays ? bytes : 0).put(0, (byte) (rank == first ? 1 : 2)),
                  () -> !plays || bytes == 0 || lastByte(address, bytes).get(0) == 1));
    }
  }

  /** The last byte of each message names its sender, and comes back in the reverse exchange. */
  private Workload halo(Neighbors neighbors, Span data, long bytes) {
    int[] peers = neighbors.all();
    int sources = neighbors.sources.length;
    IntFunction<ByteBuffer> mark = slot -> lastByte(data.address() + slot * bytes, bytes);
    IntUnaryOperator sender = slot -> slot < sources ? peers[slot] : rank;
    LongConsumer exchange =
        times ->
            bench.check(
                Binding.haloInC(
                    data.address(),
                    bytes,
                    peers,
                    sources,
                    peers.length - sources,
                    bench.handle(),
                    times));
    return new Workload(
        List.of(exchange),
        2,
        () ->
            IntStream.range(0, peers.length).forEach(slot -> mark.apply(slot).put(0, (byte) rank)),
        () ->
            bytes == 0
                || IntStream.range(0, peers.length)
                    .allMatch(slot -> mark.apply(slot).get(0) == (byte) sender.applyAsInt(slot)));
  }

  private double messagesOfBusiestNode(Neighbors neighbors) {
    List<String> ofRank = party.share(Integer.toString(neighbors.destinations.length));
    double here =
        bench.placement().ranksHere.stream()
            .mapToInt(other -> Integer.parseInt(ofRank.get(other)))
            .sum();
    return party.largest(here)[0];
  }

  private Table collective(Collective which, List<Long> sizes, Bytes send, Bytes receive) {
    Trial.Kind kind = Trial.Kind.valueOf(which.name().replace("_", ""));
    return bench.measure(
        which.table(),
        (double) Math.max(1, kind.bufferBytes(party.size() - 1, 1)),
        sizes,
        bytes -> {
          Trial trial = new Trial(party.comm(), kind, bytes, send, receive);
          return new Workload(List.of(trial::runInC), 1, trial::prepare, trial::isRight);
        });
  }

  private static ByteBuffer lastByte(long address, long bytes) {
    return DirectBuffers.at(address + Math.max(0, bytes - 1), 1);
  }
}
