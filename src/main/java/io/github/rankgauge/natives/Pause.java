package io.github.rankgauge.natives;

/**
 * Keeps this thread's time and MPI calls out of every region until it is closed. It is no method
 * that takes a lambda, because the JVM would spend milliseconds making that before the pause began.
 */
public final class Pause implements AutoCloseable {
  /** Begins the pause. Pauses nest. */
  public Pause() {
    NativeLibraries.loadCore();
    Recorder.pauseThread();
  }

  @Override
  public void close() {
    Recorder.resumeThread();
  }
}
