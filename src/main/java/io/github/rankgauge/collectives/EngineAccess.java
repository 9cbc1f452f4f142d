package io.github.rankgauge.collectives;

import io.github.rankgauge.mpi.Comm;
import io.github.rankgauge.mpi.MpiException;
import io.github.rankgauge.mpi.internal.Call;
import io.github.rankgauge.mpi.internal.Communicator;
import io.github.rankgauge.natives.Binding;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** The part of {@link Collectives} that owns the engine, and picks each call's algorithm. */
abstract sealed class EngineAccess permits DistributingCalls {
  final Comm comm;
  final Communicator core;
  final Engine engine;
  final DecisionTable decisionTable;

  private final boolean concurrent;
  private final AtomicBoolean busy = new AtomicBoolean();
  private final EngineLock unlockEngine = () -> busy.set(false);
  private boolean closed;

  interface EngineLock extends AutoCloseable {
    @Override
    void close();
  }

  EngineAccess(Comm parent) {
    comm = parent.duplicate();
    core = Communicator.of(comm);
    concurrent = core.session().isConcurrent();
    engine = new Engine(core);
    try {
      decisionTable = DecisionTable.agreedOn(comm, engine.geometry);
    } catch (RuntimeException refused) {
      free();
      throw refused;
    }
  }

  final synchronized void free() {
    if (closed) {
      return;
    }
    boolean mpiRuns = !core.session().hasEnded();
    try (Call call = mpiRuns ? core.call() : null;
        EngineLock lock = lockEngine()) {
      closed = true;
      engine.free(mpiRuns);
    }
    comm.close();
  }

  @SuppressWarnings("ReferenceEquality")
  final Choice choose(Call call, Operation operation, long bytes, Choice named) {
    Algorithm algorithm = given(named).algorithm();
    if (algorithm == Algorithm.IGNORE) {
      Choice selected = decisionTable.decide(operation, bytes).choice();
      return named == Choice.OPEN ? selected : named.over(selected);
    }
    String obstacle =
        operation.has(algorithm)
            ? engine.geometry.obstacleTo(algorithm)
            : operation.lacks(algorithm);
    if (obstacle != null) {
      throw call.refusal(obstacle);
    }
    return named;
  }

  final void check(Call call, int code) {
    if (code == Binding.OUT_OF_STEP) {
      throw new MpiException(
          core.session()
              .explain("another rank has made a different call, or one of another size or root"));
    }
    call.check(code);
  }

  /** The engine serves one thread at a time. Below {@code MULTIPLE}, the session enforces that. */
  final @Nullable EngineLock lockEngine() {
    if (concurrent && !busy.compareAndSet(false, true)) {
      throw new IllegalStateException(
          core.session().explain("another thread is in a call of these collectives"));
    } else if (closed) {
      busy.set(false);
      throw new IllegalStateException(core.session().explain("the collectives are closed"));
    }
    return concurrent ? unlockEngine : null;
  }

  final <T> T given(@Nullable T argument) {
    if (argument == null) {
      throw new NullPointerException(core.session().explain("an argument is null"));
    }
    return argument;
  }
}
