package io.github.rankgauge.mpi;

import io.github.rankgauge.cuda.Cuda;
import io.github.rankgauge.cuda.Device;
import io.github.rankgauge.memory.Buffer;
import io.github.rankgauge.mpi.internal.Call;
import io.github.rankgauge.mpi.internal.Communicator;
import io.github.rankgauge.mpi.internal.ForeignComm;
import io.github.rankgauge.mpi.internal.Startup;
import io.github.rankgauge.natives.Binding;
import io.github.rankgauge.natives.Pause;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * A group of ranks that exchange messages. A call takes its count and datatype from its buffer; to
 * send a part of a buffer, send a slice. A method whose name begins with {@code start} returns at
 * once, with a {@link Request}.
 *
 * <p>A wrong argument throws {@link IllegalArgumentException}; a closed buffer or communicator, or
 * a thread that may not call MPI, {@link IllegalStateException}; an error of MPI's own, {@link
 * MpiException}. Every rank must make a collective call, in the same order.
 */
public sealed class Comm extends ExchangeCalls implements AutoCloseable permits GraphComm {
  /** Receives from whichever rank sends. */
  public static final int ANY_SOURCE = Binding.ANY;

  /** Receives a message with any tag. */
  public static final int ANY_TAG = Binding.ANY;

  /** A peer with whom every transfer succeeds at once and moves nothing, as beyond a boundary. */
  public static final int NO_RANK = Binding.NO_RANK;

  Comm(Communicator core) {
    super(core);
  }

  /**
   * The same communicator as an {@code mpi.Comm} of Open MPI's Java bindings, which have started
   * MPI. Messages pass between the two. Freeing it and finalizing stay with those bindings.
   */
  public static Comm from(Object theirs) {
    try (Pause pause = new Pause()) {
      ForeignComm foreign = new ForeignComm(theirs);
      return new Comm(
          Communicator.sharing(Startup.start(ThreadLevel.FUNNELED, false).session(), foreign));
    }
  }

  /** This process's rank, from 0. */
  public int rank() {
    return core.rank();
  }

  /** The number of ranks. */
  public int size() {
    return core.size();
  }

  /** Its processes. */
  public Group group() {
    try (Call call = core.call()) {
      int[] ranks = IntStream.range(0, size()).toArray();
      call.check(Binding.toWorldRanks(core.handle(), ranks.length, ranks));
      return new Group(core.session().worldRank(), Arrays.stream(ranks));
    }
  }

  /** A new communicator of a group of these ranks, for its members. Collective over all. */
  public Optional<Comm> create(Group members) {
    if (members.difference(group()).size() > 0) {
      throw core.session().refusal(members + " has processes from outside");
    }
    // Ranks may name different groups that do not overlap, so the first member tells them apart.
    int color = members.isMember() ? members.translate(0, group()).orElseThrow() : size();
    Comm made = split(color, members.rank().orElse(0));
    if (!members.isMember()) {
      made.close();
    }
    return members.isMember() ? Optional.of(made) : Optional.empty();
  }

  /** A new communicator of the ranks that give the same color, ordered by key. Collective. */
  public Comm split(int color, int key) {
    return new Comm(core.split(color, key));
  }

  /** A new communicator of the ranks on this rank's node. Collective. */
  public Comm splitByNode() {
    return new Comm(core.splitByNode());
  }

  /** Which ranks share a node. Collective. */
  public Nodes nodes() {
    return Nodes.of(core);
  }

  /** This rank's GPU. The ranks of a node take its devices in turn. Collective. */
  public Device device() {
    try (Pause pause = new Pause();
        Communicator node = core.splitByNode()) {
      return Cuda.deviceFor(node.rank());
    }
  }

  /** A new communicator of the same ranks, whose messages never match this one's. Collective. */
  public Comm duplicate() {
    return new Comm(core.derive(out -> Binding.commDuplicate(core.handle(), out)));
  }

  /** These ranks as a grid with edges. MPI chooses the sizes that are 0. Collective. */
  public CartesianComm cartesian(int... dimensions) {
    return cartesian(dimensions, new boolean[dimensions.length]);
  }

  /** These ranks as a grid, whose periodic axes wrap around. Collective. */
  public CartesianComm cartesian(int[] dimensions, boolean[] periodic) {
    return CartesianComm.over(core, dimensions, periodic);
  }

  /** These ranks as a graph. Each lists its neighbours, which must list it too. Collective. */
  public GraphComm graph(int... neighbors) {
    return graph(neighbors, neighbors);
  }

  /** These ranks as a directed graph. Both ends must list each edge. Collective. */
  public GraphComm graph(int[] sources, int[] destinations) {
    int[] from = Arrays.stream(sources).map(core::member).toArray();
    int[] to = Arrays.stream(destinations).map(core::member).toArray();
    // MPI refuses the null that an empty array may become.
    int[] fromPadded = Arrays.copyOf(from, from.length + 1);
    int[] toPadded = Arrays.copyOf(to, to.length + 1);
    return new GraphComm(
        core.derive(
            out ->
                Binding.createGraph(
                    core.handle(), from.length, fromPadded, to.length, toPadded, out)),
        from,
        to);
  }

  /** Opens each rank's off-heap buffer to the others' puts and gets. Collective. */
  public Window window(Buffer memory) {
    return new Window(core, memory);
  }

  /**
   * Allocates zeroed memory that all these ranks, which must be on one node, read and write
   * directly. Collective.
   *
   * @param type such as {@code Doubles.class}
   * @param size the elements in this rank's part
   */
  public <B extends Buffer> SharedWindow<B> sharedWindow(Class<B> type, long size) {
    return new SharedWindow<>(core, type, size);
  }

  /** Frees the communicator. Collective. Closing a predefined one, or twice, does nothing. */
  @Override
  public void close() {
    core.close();
  }

  @Override
  public String toString() {
    return getClass().getSimpleName() + "[rank " + rank() + " of " + size() + "]";
  }
}
