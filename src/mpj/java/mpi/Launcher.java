package mpi;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.stream.Stream;

/**
 * Runs a main class as {@code mpjrun} does, with three arguments before its own: the rank, the
 * number of ranks, and a device's name. It is for programs that read them without asking {@link
 * MPI#Init}.
 */
public final class Launcher {
  private Launcher() {}

  /** The main class, and its arguments. */
  public static void main(String[] arguments) throws Throwable {
    if (arguments.length == 0) {
      System.err.println(
          "Usage: mpirun -np N env java -cp rankgauge-mpj.jar:CLASSES mpi.Launcher MAIN [ARGUMENT...]");
      System.exit(2);
    }
    Method main =
        Class.forName(arguments[0], false, ClassLoader.getSystemClassLoader())
            .getMethod("main", String[].class);
    // The class need not be public.
    main.setAccessible(true);
    io.github.rankgauge.mpi.Comm world = MPI.start().world();
    String[] all =
        Stream.concat(
                Stream.of(String.valueOf(world.rank()), String.valueOf(world.size()), "native"),
                Arrays.stream(arguments).skip(1))
            .toArray(String[]::new);
    try {
      main.invoke(null, (Object) all);
    } catch (InvocationTargetException thrown) {
      throw thrown.getCause();
    }
  }
}
