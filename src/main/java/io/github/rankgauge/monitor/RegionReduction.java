package io.github.rankgauge.monitor;

import io.github.rankgauge.memory.Buffer;
import io.github.rankgauge.memory.Doubles;
import io.github.rankgauge.memory.Longs;
import io.github.rankgauge.memory.Memory;
import io.github.rankgauge.memory.Records;
import io.github.rankgauge.memory.internal.Span;
import io.github.rankgauge.metrics.NodeSummary;
import io.github.rankgauge.metrics.Totals;
import io.github.rankgauge.mpi.internal.Call;
import io.github.rankgauge.mpi.internal.Communicator;
import io.github.rankgauge.natives.Binding;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Optional;
import java.util.zip.CRC32;

/**
 * Folds a region over ranks: each node's first rank folds its node, and MPI reduces the nodes. The
 * datatype comes from the record {@link Totals}, and the operator is native. All is collective.
 */
final class RegionReduction implements AutoCloseable {
  private static final int ALL_RANKS = -1;
  private static final int NODE_SUMMARY = -2;

  // MPI runs once in a process, and the operator lasts as long.
  private static long totalsFold;

  private final Communicator all;
  private final Communicator node;
  private long clockAlignment;

  /** Takes over two private communicators: all ranks, and those of them on this node. */
  RegionReduction(Communicator all, Communicator node) {
    this.all = all;
    this.node = node;
    createFold(all);
  }

  /** A reduction over the ranks of a program's communicator. */
  static RegionReduction over(Communicator comm) {
    Communicator all = comm.privateCopy();
    RegionReduction ranks = new RegionReduction(all, all.splitByNode());
    try (Call call = all.call()) {
      ranks.clockAlignment = Binding.alignClocks(all.handle());
    }
    return ranks;
  }

  /** Whether this is rank 0. */
  boolean isFirst() {
    return all.rank() == 0;
  }

  /** The totals, on every rank. */
  Totals toAll(RegionReading own) {
    return fold(own, ALL_RANKS);
  }

  /** The totals, on the root alone. */
  Optional<Totals> toRoot(RegionReading own, int root) {
    Totals totals = fold(own, all.member(root));
    return all.rank() == root ? Optional.of(totals) : Optional.empty();
  }

  /** The summary of this rank's node. */
  NodeSummary onNode(RegionReading own) {
    NodeSummary rank = own.asNode(longestElapsed(own, NODE_SUMMARY));
    try (Doubles values = Memory.host().doubles(4)) {
      Buffer.of(
              new double[] {
                (double) rank.numMpiRanks(),
                rank.usefulTime(),
                rank.waitingTime(),
                rank.maxUsefulTime()
              })
          .copyTo(values);
      allReduceBy(Binding.OP_SUM, node, values.slice(0, 3));
      allReduceBy(Binding.OP_MAX, node, values.slice(3, 1));
      return new NodeSummary((long) values.get(0), values.get(1), values.get(2), values.get(3));
    }
  }

  /** Has rank 0 write the run file. Returns 0 or an errno, the same on every rank. */
  int writeRun(Path file, boolean replace) {
    try (Call call = all.call()) {
      return Binding.writeRun(all.handle(), file.toString(), replace);
    }
  }

  @Override
  public void close() {
    Binding.stopAligningClocks(clockAlignment);
    clockAlignment = 0;
    node.close();
    all.close();
  }

  private Totals fold(RegionReading own, int root) {
    long longest = longestElapsed(own, root);
    // On the other ranks there are no readings, which gives the fold's neutral element.
    try (Records<Totals> totals = RegionReading.foldNode(gatherOnNode(own), longest)) {
      allReduce(all, totals, totalsFold);
      return totals.get(0);
    }
  }

  private long[] gatherOnNode(RegionReading own) {
    int length = own.words().length;
    long[] readings = new long[node.rank() == 0 ? node.size() * length : 0];
    try (Longs sent = Memory.host().longs(length);
        Longs received = Memory.host().longs(readings.length)) {
      Buffer.of(own.words()).copyTo(sent);
      try (Call call = node.call()) {
        long type = call.typeOf(call.spanOf(sent));
        call.check(
            Binding.exchange(
                Binding.GATHER,
                addressOf(sent),
                length,
                type,
                addressOf(received),
                length,
                type,
                0,
                node.handle(),
                0));
      }
      received.copyTo(Buffer.of(readings));
    }
    return readings;
  }

  /** This exchange also finds ranks that ask for different things, which would otherwise hang. */
  private long longestElapsed(RegionReading own, int root) {
    CRC32 checksum = new CRC32();
    checksum.update((root + " " + own.region()).getBytes(StandardCharsets.UTF_8));
    long question = checksum.getValue();
    try (Longs largest = Memory.host().longs(3)) {
      Buffer.of(new long[] {own.get("elapsedTime"), question, -question}).copyTo(largest);
      allReduceBy(Binding.OP_MAX, all, largest);
      if (largest.get(1) != -largest.get(2)) {
        throw new IllegalArgumentException(
            all.session()
                .explain("the ranks differ in region or root; this one has " + own.region()));
      }
      return largest.get(0);
    }
  }

  private static void allReduceBy(int predefined, Communicator comm, Buffer numbers) {
    allReduce(comm, numbers, Binding.predefinedOp(predefined, 0));
  }

  private static void allReduce(Communicator comm, Buffer data, long op) {
    try (Call call = comm.call()) {
      long type = call.typeOf(call.spanOf(data));
      call.check(
          Binding.allReduce(
              Binding.IN_PLACE, addressOf(data), data.size(), type, op, comm.handle(), 0));
    }
  }

  private static long addressOf(Buffer buffer) {
    return Span.of(buffer).address();
  }

  private static synchronized void createFold(Communicator comm) {
    if (totalsFold == 0) {
      try (Call call = comm.call()) {
        call.check(Binding.createFold(call.out()));
        totalsFold = call.word(0);
      }
    }
  }
}
