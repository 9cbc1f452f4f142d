package io.github.rankgauge.mpi;

import io.github.rankgauge.mpi.internal.Call;
import io.github.rankgauge.mpi.internal.Communicator;
import io.github.rankgauge.mpi.internal.Texts;
import io.github.rankgauge.natives.Binding;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The part of {@link Comm} that links its ranks to other processes. Every method is collective. */
abstract sealed class ProcessCalls extends LabelCalls permits Comm {
  ProcessCalls(Communicator core) {
    super(core);
  }

  /**
   * Links these ranks to another group, whose ranks make the same call.
   *
   * @param leader the rank here that talks to the other group's leader
   * @param bridge has both leaders; ranks other than the leader may leave it null
   * @param remoteLeader the other leader's rank in the bridge
   * @param tag one that no pending message between the leaders has
   */
  public InterComm interComm(int leader, @Nullable Comm bridge, int remoteLeader, int tag) {
    boolean leads = core.requireIntra().member(leader) == core.rank();
    long through = core.handle();
    RuntimeException wrong = null;
    try {
      through = leads ? given(bridge).core.handle() : through;
      if (leads
          && given(bridge).peerGroup().translate(remoteLeader, ((Comm) this).group()).isPresent()) {
        throw core.session().refusal("the other group's leader is a rank of this group");
      }
    } catch (IllegalArgumentException | IllegalStateException refused) {
      wrong = refused;
    }
    try (Call call = core.call()) {
      call.tag(tag);
      if (core.onAnyRank(call, wrong != null)) {
        throw wrong != null
            ? wrong
            : call.refusal("the leader has given a wrong bridge, or a rank of this group");
      }
    }
    long peer = through;
    return new InterComm(
        core.derive(
            out -> Binding.createInterComm(core.handle(), leader, peer, remoteLeader, tag, out)));
  }

  /** Starts a program as a new world, which reaches these ranks through {@link Mpi#parent}. */
  public InterComm spawn(Program program, int root) {
    return spawn(List.of(given(program)), root);
  }

  /** Starts several programs as one new world. Only the root's list counts. */
  public InterComm spawn(List<Program> programs, int root) {
    boolean starts = core.requireIntra().member(root) == core.rank();
    List<Program> own = starts ? List.copyOf(given(programs)) : List.of(Program.of(1, "none"));
    Texts texts = new Texts(core.session());
    own.forEach(
        program -> texts.add(program.command().toArray(String[]::new)).add(program.hints()));
    Optional<String> missing =
        own.stream()
            .filter(program -> starts && program.isMissing())
            .map(program -> program.command().get(0))
            .findFirst();
    try (Call call = core.call()) {
      if (core.onAnyRank(call, own.isEmpty())) {
        throw call.refusal("the root has given no program");
      }
      // The launcher would end the whole job.
      if (core.onAnyRank(call, missing.isPresent())) {
        throw new MpiException(
            core.session()
                .explain("the root finds no executable " + missing.orElse("of its program's name")),
            ErrorClass.SPAWN);
      }
    }
    int[] ranks = own.stream().mapToInt(Program::ranks).toArray();
    return new InterComm(
        core.derive(
                out -> Binding.spawn(core.handle(), root, ranks.length, ranks, texts.bytes(), out))
            .connected());
  }

  /** Waits for a {@link #connect} to the root's port, which the others may leave null. */
  public InterComm accept(@Nullable Port port, int root) {
    return link(
        true, core.requireIntra().member(root) == core.rank() ? given(port).openName() : "", root);
  }

  /** Links these ranks to those that {@link #accept} at a port. Only the root needs its name. */
  public InterComm connect(@Nullable String port, int root) {
    boolean isRoot = core.requireIntra().member(root) == core.rank();
    String name = isRoot ? given(port) : "";
    try (Call call = core.call()) {
      // Open MPI 5 would wait for ever. Its names are a process, a colon and a number.
      if (core.onAnyRank(
          call, isRoot && core.session().isOpenMpi() && !name.matches(".+:[0-9]+"))) {
        throw new MpiException(
            core.session().explain("the root has not given a port's name"), ErrorClass.PORT);
      }
    }
    return link(false, name, root);
  }

  private InterComm link(boolean accepts, String port, int root) {
    byte[] texts = new Texts(core.session()).add(port).bytes();
    return new InterComm(
        core.derive(out -> Binding.connect(core.handle(), accepts, texts, root, out)).connected());
  }
}
