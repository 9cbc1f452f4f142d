package io.github.rankgauge.compat;

import io.github.rankgauge.memory.Buffer;
import io.github.rankgauge.memory.internal.Primitive;
import io.github.rankgauge.mpi.Comm;
import io.github.rankgauge.mpi.ErrorClass;
import io.github.rankgauge.mpi.GraphComm;
import io.github.rankgauge.mpi.MpiException;
import io.github.rankgauge.mpi.Request;
import java.nio.ByteBuffer;
import java.util.function.Supplier;

/** One collective call that moves {@link Data} among ranks. */
public final class ExchangeCall {
  private static final Shape BYTE = Shape.of(Primitive.BYTE);

  /** Its kinds. */
  public enum Kind {
    GATHER,
    SCATTER,
    ALL_GATHER,
    ALL_TO_ALL,
    NEIGHBOR_ALL_GATHER,
    NEIGHBOR_ALL_TO_ALL
  }

  private final FasterCollectives faster;
  private final Comm core;
  private final Kind kind;
  private final boolean varies;
  private final int root;
  private final boolean sends;
  private final boolean receives;
  private final Operand sent;
  private final Operand filled;

  /**
   * A side is asked for only where it counts, since programs pass anything elsewhere.
   *
   * @param varies whether it is a v-form
   */
  public ExchangeCall(
      FasterCollectives faster,
      Kind kind,
      boolean varies,
      Supplier<Data> send,
      Supplier<Data> receive,
      int root) {
    this.faster = faster;
    this.kind = kind;
    this.varies = varies;
    this.root = root;
    core = faster.comm();
    sends = kind == Kind.SCATTER ? faster.isRoot(root) : root >= 0;
    receives = kind == Kind.GATHER ? faster.isRoot(root) : root >= 0;
    Data outgoing = sends ? send.get() : null;
    Data incoming = receives ? receive.get() : null;
    Primitive element =
        outgoing != null && incoming != null
            ? Messages.commonElement(outgoing, incoming)
            : outgoing != null
                ? outgoing.shape().element()
                : incoming != null ? incoming.shape().element() : Primitive.BYTE;
    boolean withNeighbors = kind.compareTo(Kind.NEIGHBOR_ALL_GATHER) >= 0;
    int destinations = withNeighbors ? graph().destinations().length : faster.peers();
    int sources = withNeighbors ? graph().sources().length : faster.peers();
    boolean sendsOne =
        kind == Kind.GATHER || kind == Kind.ALL_GATHER || kind == Kind.NEIGHBOR_ALL_GATHER;
    if (outgoing != null
        && incoming != null
        && !varies
        && !faster.isInter()
        && outgoing.bytes() != incoming.bytes()) {
      // MPI forbids a receive count that is merely large enough, but programs pass one, and
      // libraries take it.
      if (outgoing.bytes() > incoming.bytes() || (!sendsOne && kind != Kind.SCATTER)) {
        throw new MpiException(
            "A block has %d bytes where it is sent, and %d where it is received"
                .formatted(outgoing.bytes(), incoming.bytes()),
            ErrorClass.TRUNCATE);
      } else if (sendsOne) {
        outgoing = padded(outgoing, incoming.block(withNeighbors ? 0 : core.rank()));
      } else {
        incoming = incoming.withCount(outgoing.bytes() / incoming.shape().size());
      }
    }
    Data nothing = new Data(null, 0, 0, BYTE);
    sent =
        outgoing == null || sendsOne
            ? Operand.of(outgoing == null ? nothing : outgoing, element)
            : Operand.ofBlocks(outgoing, destinations, element);
    filled =
        incoming == null || kind == Kind.SCATTER
            ? Operand.of(incoming == null ? nothing : incoming, element)
            : Operand.ofBlocks(incoming, sources, element);
  }

  /** Makes the blocking call. */
  public void run() {
    Buffer from = sent.buffer();
    Buffer to = filled.buffer();
    if (varies) {
      switch (kind) {
        case GATHER -> core.gatherV(from, to, receives ? filled.blocks() : null, root);
        case SCATTER -> core.scatterV(from, to, sends ? sent.blocks() : null, root);
        case ALL_GATHER -> faster.get().allGatherV(from, to, filled.blocks());
        case ALL_TO_ALL -> core.allToAllV(from, sent.blocks(), to, filled.blocks());
        case NEIGHBOR_ALL_GATHER -> graph().neighborAllGatherV(from, to, filled.blocks());
        case NEIGHBOR_ALL_TO_ALL ->
            graph().neighborAllToAllV(from, sent.blocks(), to, filled.blocks());
      }
    } else {
      switch (kind) {
        case GATHER -> core.gather(from, to, root);
        case SCATTER -> core.scatter(from, to, root);
        case ALL_GATHER -> faster.get().allGather(from, to);
        case ALL_TO_ALL -> core.allToAll(from, to);
        case NEIGHBOR_ALL_GATHER -> graph().neighborAllGather(from, to);
        case NEIGHBOR_ALL_TO_ALL -> graph().neighborAllToAll(from, to);
      }
    }
    filled.deliver();
  }

  /** Begins it. */
  public Transfer start() {
    Buffer from = sent.buffer();
    Buffer to = filled.buffer();
    Request request =
        varies
            ? switch (kind) {
              case GATHER -> core.startGatherV(from, to, receives ? filled.blocks() : null, root);
              case SCATTER -> core.startScatterV(from, to, sends ? sent.blocks() : null, root);
              case ALL_GATHER -> core.startAllGatherV(from, to, filled.blocks());
              case ALL_TO_ALL -> core.startAllToAllV(from, sent.blocks(), to, filled.blocks());
              case NEIGHBOR_ALL_GATHER ->
                  graph().startNeighborAllGatherV(from, to, filled.blocks());
              case NEIGHBOR_ALL_TO_ALL ->
                  graph().startNeighborAllToAllV(from, sent.blocks(), to, filled.blocks());
            }
            : switch (kind) {
              case GATHER -> core.startGather(from, to, root);
              case SCATTER -> core.startScatter(from, to, root);
              case ALL_GATHER -> core.startAllGather(from, to);
              case ALL_TO_ALL -> core.startAllToAll(from, to);
              case NEIGHBOR_ALL_GATHER -> graph().startNeighborAllGather(from, to);
              case NEIGHBOR_ALL_TO_ALL -> graph().startNeighborAllToAll(from, to);
            };
    return Transfer.of(request, () -> filled.deliver());
  }

  private static Data padded(Data own, Data block) {
    ByteBuffer bytes = Elements.allocate(block.bytes());
    block.pack(bytes, 0);
    own.pack(bytes, 0);
    return new Data(bytes, 0, bytes.capacity(), BYTE);
  }

  private GraphComm graph() {
    if (core instanceof GraphComm graph) {
      return graph;
    }
    throw new MpiException("The communicator has no topology", ErrorClass.TOPOLOGY);
  }
}
