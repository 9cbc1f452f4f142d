package io.github.rankgauge.mpi.internal;

import io.github.rankgauge.natives.Binding;
import io.github.rankgauge.natives.DirectBuffers;
import io.github.rankgauge.natives.Recorder;
import java.nio.ByteBuffer;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * A thread that only starts MPI and finalizes it. MPI demands that one thread does both. The
 * program's own cannot promise that: it may end first, or have an exception to report while {@code
 * MPI_Finalize} would wait for ever.
 */
public final class MainThread {
  private static final int TIMEOUT_SECONDS = 3;

  private final CompletableFuture<Integer> started = new CompletableFuture<>();
  private final CompletableFuture<Void> finalizeRequested = new CompletableFuture<>();
  private final CompletableFuture<Integer> finished = new CompletableFuture<>();

  MainThread() {}

  /** Starts MPI, and returns its error code. The level must let other threads call it. */
  int init(int level) {
    ByteBuffer measuring = DirectBuffers.at(Recorder.addressOfMeasuring(), 1);
    boolean wasMeasuring = measuring.get(0) != 0;
    Thread thread = new Thread(() -> initThenFinalize(level), "rankgauge-mpi-main");
    thread.setDaemon(true);
    thread.start();
    int code = started.join();
    if (!wasMeasuring && measuring.get(0) != 0) {
      // The probe has opened Global on MPI's main thread. This opens it anew, on the program's.
      Recorder.switchOff();
      Recorder.switchOn();
    }
    return code;
  }

  /** Finalizes MPI, and returns its error code. */
  public int finish() {
    finalizeRequested.complete(null);
    return finished.join();
  }

  /** As {@link #finish}, but after three seconds it leaves the wait to the process's exit. */
  public int finishOrDefer() {
    finalizeRequested.complete(null);
    int code = finished.copy().completeOnTimeout(0, TIMEOUT_SECONDS, TimeUnit.SECONDS).join();
    if (!finished.isDone()) {
      Binding.awaitFinishAtExit();
    }
    return code;
  }

  private void initThenFinalize(int level) {
    try {
      started.complete(Binding.init(level));
      finalizeRequested.join();
      finished.complete(Binding.finish());
    } catch (RuntimeException | Error failure) {
      started.completeExceptionally(failure);
      finished.completeExceptionally(failure);
    }
  }
}
