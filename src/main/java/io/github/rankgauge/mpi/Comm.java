package io.github.rankgauge.mpi;

import io.github.rankgauge.cuda.Cuda;
import io.github.rankgauge.cuda.Device;
import io.github.rankgauge.memory.Buffer;
import io.github.rankgauge.memory.internal.Primitive;
import io.github.rankgauge.memory.internal.Span;
import io.github.rankgauge.mpi.internal.Call;
import io.github.rankgauge.mpi.internal.Communicator;
import io.github.rankgauge.mpi.internal.ForeignComm;
import io.github.rankgauge.mpi.internal.PendingOperation;
import io.github.rankgauge.mpi.internal.Startup;
import io.github.rankgauge.natives.Binding;
import io.github.rankgauge.natives.Pause;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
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
public sealed class Comm extends ProcessCalls implements CollectiveOperations, AutoCloseable
    permits GraphComm, InterComm {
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

  @Override
  public int rank() {
    return core.rank();
  }

  @Override
  public int size() {
    return core.size();
  }

  /** Its processes. */
  public Group group() {
    return groupOf(false, size());
  }

  /** A new communicator of a group of these ranks, for its members. Collective over all. */
  public Optional<Comm> create(Group members) {
    int[] ranks = ranksOf(members);
    // Ranks may name different groups that do not overlap, so the first member tells them apart.
    OptionalInt color =
        members.isMember() ? OptionalInt.of(core.isInter() ? 0 : ranks[0]) : OptionalInt.empty();
    return split(color, members.rank().orElse(0));
  }

  /**
   * A new communicator of a group of these ranks. Collective over its members alone. The tag keeps
   * apart the calls of several threads, and never matches a message.
   */
  public Comm createAmong(Group members, int tag) {
    core.requireIntra();
    int[] ranks = ranksOf(members);
    try (Call call = core.call()) {
      if (!members.isMember()) {
        throw call.refusal("this process is not in " + members);
      }
      call.check(
          Binding.createAmong(core.handle(), ranks.length, ranks, call.tag(tag), call.out()));
      return new Comm(core.adopt(call.word(0)));
    }
  }

  /** A new communicator of the ranks that give the same color, ordered by key. Collective. */
  public Comm split(int color, int key) {
    return over(core.split(color, key));
  }

  /** As {@link #split(int, int)}; a rank with no color, MPI_UNDEFINED, gets no communicator. */
  public Optional<Comm> split(OptionalInt color, int key) {
    if (given(color).orElse(0) < 0) {
      throw core.session().refusal("the color " + color.getAsInt() + " is negative");
    }
    return core.deriveIfMember(
            out -> Binding.commSplit(core.handle(), color.orElse(-1), key, false, out))
        .map(Comm::over);
  }

  /** A new communicator of the ranks on this rank's node. Collective. */
  public Comm splitByNode() {
    return new Comm(core.splitByNode());
  }

  /** Which ranks share a node. Collective. */
  public Nodes nodes() {
    return Nodes.of(core.requireIntra());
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
    Comm copy = duplicateOver(core.duplicate());
    copy.inherit(copyAttributes());
    return copy;
  }

  /** Begins {@link #duplicate}. */
  public ValueRequest<Comm> startDuplicate() {
    Span made = Span.allocate(Primitive.LONG, 1);
    List<Value<?>> copies = copyAttributes();
    return new ValueRequest<>(
        collective(
            PendingOperation.Kind.ONCE,
            call -> {
              call.keep(made);
              call.check(Binding.startDuplicate(core.handle(), made.address(), call.out()));
            }),
        status -> {
          Communicator adopted;
          try (Call call = core.session().enter()) {
            adopted = core.adopt(Binding.finishDuplicate(made.address()));
          }
          made.close();
          Comm copy = duplicateOver(adopted);
          copy.inherit(copies);
          return copy;
        });
  }

  /** These ranks as a grid with edges. MPI chooses the sizes that are 0. Collective. */
  public CartesianComm cartesian(int... dimensions) {
    return cartesian(dimensions, new boolean[dimensions.length]);
  }

  /** These ranks as a grid, whose periodic axes wrap around. Collective. */
  public CartesianComm cartesian(int[] dimensions, boolean[] periodic) {
    return CartesianComm.over(core.requireIntra(), dimensions, periodic);
  }

  /** These ranks as a graph. Each lists its neighbours, which must list it too. Collective. */
  public GraphComm graph(int... neighbors) {
    return graph(neighbors, neighbors);
  }

  /** These ranks as a directed graph. Both ends must list each edge. Collective. */
  public GraphComm graph(int[] sources, int[] destinations) {
    core.requireIntra();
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
    return window(memory, Map.of());
  }

  /** As {@link #window(Buffer)}, with hints such as {@code no_locks}. */
  public Window window(Buffer memory, Map<String, String> hints) {
    return Window.over(core.requireIntra(), memory, hints);
  }

  /** A window to which each rank attaches buffers as it goes. Collective. */
  public DynamicWindow dynamicWindow() {
    return DynamicWindow.over(core.requireIntra());
  }

  /**
   * Opens a file for all ranks, with the options of {@code FileChannel.open}. {@code APPEND} only
   * sets the first position, which a view resets. Collective.
   */
  public MpiFile openFile(Path path, StandardOpenOption... options) {
    return openFile(path, Map.of(), options);
  }

  /**
   * As {@link #openFile(Path, StandardOpenOption...)}, with hints such as {@code striping_factor}.
   */
  public MpiFile openFile(Path path, Map<String, String> hints, StandardOpenOption... options) {
    return MpiFile.open(core.requireIntra(), given(path), hints, List.of(given(options)));
  }

  /**
   * Allocates zeroed memory that all these ranks, which must be on one node, read and write
   * directly. Collective.
   *
   * @param type such as {@code Doubles.class}
   * @param size the elements in this rank's part
   */
  public <B extends Buffer> SharedWindow<B> sharedWindow(Class<B> type, long size) {
    return new SharedWindow<>(core.requireIntra(), type, size);
  }

  /** Frees the communicator. Collective. Closing a predefined one, or twice, does nothing. */
  @Override
  public void close() {
    if (core.isFreeable()) {
      deleteAttributes();
      closeCompanion();
      core.close();
    }
  }

  @Override
  public String toString() {
    return getClass().getSimpleName() + "[rank " + rank() + " of " + size() + "]";
  }

  /** The processes that a call can name. */
  final Group peerGroup() {
    return groupOf(core.isInter(), core.peers());
  }

  /** A duplicate keeps its original's topology. */
  Comm duplicateOver(Communicator made) {
    return over(made);
  }

  private static Comm over(Communicator made) {
    return made.isInter() ? new InterComm(made) : new Comm(made);
  }

  private Group groupOf(boolean remote, int size) {
    try (Call call = core.call()) {
      int[] processes = new int[size];
      call.check(Binding.processesOf(core.handle(), remote, size, processes));
      return new Group(core.session().worldRank(), Arrays.stream(processes));
    }
  }

  private int[] ranksOf(Group members) {
    Group all = group();
    if (given(members).difference(all).size() > 0) {
      throw core.session().refusal(members + " has processes from outside");
    }
    return IntStream.range(0, members.size())
        .map(rank -> members.translate(rank, all).orElseThrow())
        .toArray();
  }
}
