package io.github.rankgauge.mpi.internal;

import io.github.rankgauge.natives.Binding;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.Thread.UncaughtExceptionHandler;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/**
 * Names a failed call, and ends the job when a rank fails, since the others would wait for ever.
 */
public final class Failures {
  private static final int EXIT_CODE = 1;
  private static final long FORWARDING_NANOS = 100_000_000;
  private static final List<String> PACKAGES =
      List.of(
          "io.github.rankgauge.mpi.",
          "io.github.rankgauge.monitor.",
          "io.github.rankgauge.collectives.");

  private Failures() {}

  /** Whether this runs at JShell's prompt, where a mistake must not end the process. */
  public static boolean isInJShell() {
    return StackWalker.getInstance()
        .walk(frames -> frames.anyMatch(frame -> frame.getClassName().startsWith("REPL.$JShell$")));
  }

  /** Prints the failure and ends every rank. */
  public static void endJob(Session session, Throwable failure) {
    endJob(session, failure, EXIT_CODE);
  }

  /** The same, with an exit code. */
  public static void endJob(Session session, Throwable failure, int exitCode) {
    try {
      // One write, so that the traces of several ranks do not mix.
      StringWriter trace = new StringWriter();
      failure.printStackTrace(new PrintWriter(trace));
      System.out.flush();
      System.err.print("Rank " + session.worldRank() + " failed, which ends the job: " + trace);
      System.err.flush();
      // MPICH's launcher drops what it has not yet read when the abort arrives.
      LockSupport.parkNanos(FORWARDING_NANOS);
    } finally {
      abort(session, exitCode);
    }
  }

  /** Ends every rank. */
  public static void abort(Session session, int exitCode) {
    System.out.flush();
    if (!session.hasEnded()) {
      Binding.abortJob(exitCode);
    }
    // A launcher ends the job when a rank exits with an error.
    Runtime.getRuntime().halt(exitCode);
  }

  /**
   * Makes an exception that nothing catches end the job: on this thread always, and on the others
   * unless the program has a handler for them.
   */
  public static void endJobWhenUncaught(Session session) {
    Thread main = Thread.currentThread();
    UncaughtExceptionHandler programs = Thread.getDefaultUncaughtExceptionHandler();
    UncaughtExceptionHandler earlier = main.getUncaughtExceptionHandler();
    boolean handled = programs != null || !(earlier instanceof ThreadGroup);
    main.setUncaughtExceptionHandler(
        (thread, failure) -> {
          try {
            if (handled) {
              earlier.uncaughtException(thread, failure);
            }
          } finally {
            endJob(session, failure);
          }
        });
    if (programs == null) {
      Thread.setDefaultUncaughtExceptionHandler(
          (thread, failure) -> {
            if (!session.hasEnded()) {
              endJob(session, failure);
            }
            System.err.print("Exception in thread \"" + thread.getName() + "\" ");
            failure.printStackTrace(System.err);
          });
    }
  }

  /** Explains a {@code System.exit} while MPI runs, until the result is run. */
  public static Runnable explainExit(Session session) {
    Thread hook = exitNotice(session);
    Runtime.getRuntime().addShutdownHook(hook);
    return () -> {
      try {
        Runtime.getRuntime().removeShutdownHook(hook);
      } catch (IllegalStateException exiting) {
        // The hook runs already.
      }
    };
  }

  /** A signal is no such exit. */
  private static Thread exitNotice(Session session) {
    return new Thread(
        () ->
            Thread.getAllStackTraces().values().stream()
                .flatMap(
                    stack ->
                        Arrays.stream(stack).dropWhile(frame -> !isExit(frame)).skip(1).limit(1))
                .filter(any -> !session.hasEnded())
                .findAny()
                .ifPresent(
                    caller ->
                        System.err.println(
                            "rankgauge: rank %d called System.exit within Mpi.run, at %s. MPI is not finalized, so the job fails. Return from the body and exit after it, or call mpi.abort(code)."
                                .formatted(session.worldRank(), caller))));
  }

  private static boolean isExit(StackTraceElement frame) {
    return frame.getClassName().equals("java.lang.System") && frame.getMethodName().equals("exit");
  }

  /** Ends every rank, from within an MPI call that can neither throw nor go on. */
  static void abortWithin(String reason) {
    System.err.println("rankgauge: " + reason);
    Binding.abortJob(EXIT_CODE);
  }

  /** The method that the program called. Reading it off the stack spares the calls that succeed. */
  static String publicCall() {
    return StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE)
        .walk(frames -> frames.takeWhile(Failures::isOurs).reduce((inner, outer) -> outer))
        .map(frame -> frame.getClassName().replaceAll(".*\\.", "") + "." + frame.getMethodName())
        .orElse("MPI");
  }

  private static boolean isOurs(StackWalker.StackFrame frame) {
    return PACKAGES.stream().anyMatch(frame.getClassName()::startsWith)
        && frame
            .getDeclaringClass()
            .getProtectionDomain()
            .equals(Failures.class.getProtectionDomain());
  }
}
