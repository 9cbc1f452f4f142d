package io.github.rankgauge.mpi;

import io.github.rankgauge.memory.Buffer;
import io.github.rankgauge.memory.Ints;
import io.github.rankgauge.memory.internal.Span;
import io.github.rankgauge.mpi.internal.Call;
import io.github.rankgauge.mpi.internal.Communicator;
import io.github.rankgauge.natives.Binding;
import io.github.rankgauge.natives.Pause;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * A communicator whose ranks form a grid, in which the last coordinate runs fastest. Its neighbours
 * are, axis by axis, the lower one and then the upper.
 */
public final class CartesianComm extends GraphComm {
  private final Grid grid;

  // On a periodic axis of one or two ranks, both neighbours are the same rank. Libraries from
  // before
  // MPI 4.1 swap their two blocks, some only in the non-blocking call, so each form is tried once.
  // These say into which block each one of MPI's belongs, and are empty on all other grids.
  private final int[] blockingOrder;
  private final int[] startingOrder;

  CartesianComm(Communicator core, Grid grid) {
    super(core, grid.neighborsOf(core.rank()), grid.neighborsOf(core.rank()));
    this.grid = grid;
    try (Pause pause = new Pause()) {
      blockingOrder = grid.hasTwinNeighbors() ? tryOrder(false) : new int[0];
      startingOrder = grid.hasTwinNeighbors() ? tryOrder(true) : new int[0];
    }
  }

  private CartesianComm(Communicator core, CartesianComm original) {
    super(core, original.sources(), original.destinations());
    grid = original.grid;
    blockingOrder = original.blockingOrder;
    startingOrder = original.startingOrder;
  }

  @Override
  Comm duplicateOver(Communicator made) {
    return new CartesianComm(made, this);
  }

  static CartesianComm over(Communicator parent, int[] wanted, boolean[] periodic) {
    parent.requireIntra();
    int[] dimensions = wanted.clone();
    double fixed =
        Arrays.stream(dimensions)
            .filter(size -> size != 0)
            .asDoubleStream()
            .reduce(1, (a, b) -> a * b);
    boolean open = Arrays.stream(dimensions).anyMatch(size -> size == 0);
    if (dimensions.length == 0 || periodic.length != dimensions.length) {
      throw refusal(parent, "a grid needs a size and a periodic flag for each of its axes");
    }
    if (Arrays.stream(dimensions).anyMatch(size -> size < 0)
        || (open ? parent.size() % fixed != 0 : parent.size() != fixed)) {
      throw refusal(
          parent, parent.size() + " ranks do not make a grid of " + Arrays.toString(wanted));
    }
    Communicator made =
        parent.derive(
            out -> {
              parent
                  .session()
                  .check(Binding.balanceDimensions(parent.size(), dimensions.length, dimensions));
              return Binding.createCartesian(
                  parent.handle(), dimensions.length, dimensions, Grid.flags(periodic), out);
            });
    return new CartesianComm(made, new Grid(dimensions, periodic.clone()));
  }

  /** The number of ranks along each axis. */
  public int[] dimensions() {
    return grid.dimensions.clone();
  }

  /** Whether an axis wraps around. */
  public boolean isPeriodic(int axis) {
    return grid.periodic[checked(axis)];
  }

  /** This rank's place. */
  public int[] coordinates() {
    return coordinatesOf(rank());
  }

  /** A rank's place. */
  public int[] coordinatesOf(int rank) {
    return grid.coordinatesOf(core.member(rank));
  }

  /** The rank at a place, or {@link #NO_RANK} beyond an edge. */
  public int rankAt(int... coordinates) {
    if (coordinates.length != grid.dimensions.length) {
      throw refusal(
          core, "the grid has " + grid.dimensions.length + " axes, not " + coordinates.length);
    }
    return grid.rankAt(coordinates);
  }

  /** The rank so many steps along an axis, or {@link #NO_RANK} beyond an edge. */
  public int neighbor(int axis, int steps) {
    return grid.neighbor(rank(), checked(axis), steps);
  }

  /** The smaller grid through this rank that has only these axes, such as its row. Collective. */
  public CartesianComm along(int... axes) {
    boolean[] kept = new boolean[grid.dimensions.length];
    for (int axis : axes) {
      kept[checked(axis)] = true;
    }
    if (axes.length == 0) {
      throw refusal(core, "a grid needs an axis");
    }
    Grid part = grid.part(IntStream.range(0, kept.length).filter(axis -> kept[axis]).toArray());
    return new CartesianComm(
        core.derive(out -> Binding.cartesianPart(core.handle(), Grid.flags(kept), out)), part);
  }

  @Override
  public String toString() {
    return "CartesianComm[rank %d at %s of %s]"
        .formatted(rank(), Arrays.toString(coordinates()), Arrays.toString(grid.dimensions));
  }

  @Override
  void exchangeEqual(Call call, Buffer send, Buffer receive) {
    if (blockingOrder.length == 0) {
      super.exchangeEqual(call, send, receive);
      return;
    }
    Span from = Span.of(send);
    long bytes = Exchange.equalBlock(call, from, blockingOrder.length) * from.type().dataBytes();
    long received = bytes / Math.max(1, Span.of(given(receive)).type().dataBytes());
    exchangeBlocks(
        call,
        send,
        equalBlocks(from.size() / blockingOrder.length),
        receive,
        equalBlocks(received));
  }

  @Override
  void exchangeBlocks(
      Call call, Buffer send, Blocks sendBlocks, Buffer receive, Blocks receiveBlocks) {
    int[] order = call.request() == 0 ? blockingOrder : startingOrder;
    boolean reorder = order.length == receiveBlocks.size();
    super.exchangeBlocks(
        call, send, sendBlocks, receive, reorder ? receiveBlocks.inOrder(order) : receiveBlocks);
  }

  @Override
  void exchangeWithNeighbors(
      Call call, List<? extends Buffer> send, List<? extends Buffer> receive) {
    int[] order = call.request() == 0 ? blockingOrder : startingOrder;
    super.exchangeWithNeighbors(
        call,
        send,
        order.length == receive.size()
            ? Arrays.stream(order).mapToObj(receive::get).toList()
            : receive);
  }

  /** Each block says which side it is meant for. */
  private int[] tryOrder(boolean starting) {
    int sides = 2 * grid.dimensions.length;
    Ints meant = Buffer.of(IntStream.range(0, sides).map(side -> side ^ 1).toArray());
    int[] order = IntStream.range(0, sides).toArray();
    Consumer<Call> exchange =
        call -> super.exchangeBlocks(call, meant, equalBlocks(1), Buffer.of(order), equalBlocks(1));
    if (starting) {
      start(exchange).await();
    } else {
      try (Call call = core.call()) {
        exchange.accept(call);
      }
    }
    return order;
  }

  private Blocks equalBlocks(long count) {
    return Blocks.of(
        IntStream.range(0, 2 * grid.dimensions.length).mapToLong(side -> count).toArray());
  }

  private int checked(int axis) {
    if (axis < 0 || axis >= grid.dimensions.length) {
      throw refusal(core, "there is no axis " + axis + " among " + grid.dimensions.length);
    }
    return axis;
  }

  private static IllegalArgumentException refusal(Communicator comm, String reason) {
    return comm.session().refusal(reason);
  }
}
