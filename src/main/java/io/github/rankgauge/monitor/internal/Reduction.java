package io.github.rankgauge.monitor.internal;

import static io.github.rankgauge.monitor.internal.Sample.addressOf;

import io.github.rankgauge.memory.Buffer;
import io.github.rankgauge.memory.Doubles;
import io.github.rankgauge.memory.Longs;
import io.github.rankgauge.memory.Memory;
import io.github.rankgauge.memory.Records;
import io.github.rankgauge.metrics.NodeSummary;
import io.github.rankgauge.metrics.Totals;
import io.github.rankgauge.mpi.internal.Call;
import io.github.rankgauge.mpi.internal.Communicator;
import io.github.rankgauge.natives.Binding;
import io.github.rankgauge.natives.Recorder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Optional;
import java.util.zip.CRC32;

/**
 * Folds a region over ranks in two stages: within each node, then over the nodes' leaders. The
 * datatypes come from the Java records, and the operators are native. Every fold is collective.
 */
public final class Reduction implements AutoCloseable {
  private static final int ALL_RANKS = -1;
  private static final int NODE_SUMMARY = -2;

  // MPI runs once in a process, and the operators last as long.
  private static long nodeFold;
  private static long applicationFold;

  private final Communicator all;
  private final Communicator node;

  /** Takes over two private communicators: all ranks, and those of them on this node. */
  public Reduction(Communicator all, Communicator node) {
    this.all = all;
    this.node = node;
    createFolds(all);
  }

  /** A reduction over the ranks of a program's communicator. */
  public static Reduction over(Communicator comm) {
    Communicator all = comm.privateCopy();
    return new Reduction(all, all.splitByNode());
  }

  /** Whether this is rank 0. */
  public boolean isFirst() {
    return all.rank() == 0;
  }

  /** The totals, on every rank. */
  public Totals toAll(Sample own) {
    return fold(own, ALL_RANKS);
  }

  /** The totals, on the root alone. */
  public Optional<Totals> toRoot(Sample own, int root) {
    Totals totals = fold(own, all.member(root));
    return all.rank() == root ? Optional.of(totals) : Optional.empty();
  }

  /** The summary of this rank's node. */
  public NodeSummary onNode(Sample own) {
    NodeSummary rank = own.rank().asNode(longestElapsed(own, NODE_SUMMARY));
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
  public int writeRun(Path file, boolean replace) {
    try (Call call = all.call()) {
      return Binding.writeRun(all.handle(), file.toString(), replace);
    }
  }

  @Override
  public void close() {
    node.close();
    all.close();
  }

  private Totals fold(Sample own, int root) {
    try (Records<NodeRecord> seeded = own.seed(longestElapsed(own, root));
        Records<NodeRecord> ofNode = Memory.host().records(NodeRecord.class, 1);
        Records<Totals> contribution = Memory.host().records(Totals.class, 1);
        Records<Totals> result = Memory.host().records(Totals.class, 1)) {
      reduce(node, seeded, ofNode, nodeFold, 0);
      // Only on the leader has the node any ranks; the others contribute the neutral element.
      Recorder.closeNode(addressOf(ofNode), addressOf(contribution));
      if (root == ALL_RANKS) {
        allReduce(all, contribution, applicationFold);
        return contribution.get(0);
      }
      reduce(all, contribution, result, applicationFold, root);
      return result.get(0);
    }
  }

  /** This exchange also finds ranks that ask for different things, which would otherwise hang. */
  private long longestElapsed(Sample own, int root) {
    CRC32 checksum = new CRC32();
    checksum.update((root + " " + own.region()).getBytes(StandardCharsets.UTF_8));
    long question = checksum.getValue();
    try (Longs largest = Memory.host().longs(3)) {
      Buffer.of(new long[] {own.rank().elapsedTime(), question, -question}).copyTo(largest);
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

  private static void reduce(Communicator comm, Buffer send, Buffer receive, long op, int root) {
    try (Call call = comm.call()) {
      long type = call.typeOf(call.spanOf(send));
      call.check(
          Binding.reduce(
              Binding.REDUCE,
              addressOf(send),
              addressOf(receive),
              send.size(),
              type,
              op,
              root,
              comm.handle(),
              0));
    }
  }

  private static synchronized void createFolds(Communicator comm) {
    if (nodeFold == 0) {
      try (Call call = comm.call()) {
        call.check(Binding.createFolds(call.out()));
        nodeFold = call.word(0);
        applicationFold = call.word(1);
      }
    }
  }
}
