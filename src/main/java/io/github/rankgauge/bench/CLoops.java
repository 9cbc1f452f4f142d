package io.github.rankgauge.bench;

import io.github.rankgauge.mpi.Comm;
import io.github.rankgauge.mpi.internal.Communicator;
import io.github.rankgauge.natives.Binding;
import java.util.HashMap;
import java.util.Map;

/** Where the C loops of {@link BindingBenchmark} run. All methods are collective. */
interface CLoops extends AutoCloseable {
  /** One of the binding's {@code LOOP_}, with its sizes. */
  record Loop(int kind, int bytes, int window) {}

  /** What the report calls them. */
  String name();

  /** The seconds of each of so many operations, or -1 if the result is wrong. */
  double time(Loop loop, long times);

  @Override
  void close();

  /** For ranks beside which no second job can start. */
  final class InJvm implements CLoops {
    private final long comm;
    private final Map<Loop, Long> made = new HashMap<>();

    InJvm(Comm world) {
      comm = Communicator.of(world).handle();
    }

    @Override
    public String name() {
      return "the same loop in C, within the JVM's process";
    }

    @Override
    public double time(Loop loop, long times) {
      // The loop that is being compared stays, and the one that tells the cores' placement.
      if (made.size() == 2 && !made.containsKey(loop)) {
        close();
      }
      return Binding.timeLoop(
          made.computeIfAbsent(
              loop, any -> Binding.createLoop(any.kind(), any.bytes(), any.window(), comm)),
          times);
    }

    @Override
    public void close() {
      made.values().forEach(Binding::freeLoop);
      made.clear();
    }
  }
}
