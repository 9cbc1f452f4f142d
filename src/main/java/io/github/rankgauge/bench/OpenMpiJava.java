package io.github.rankgauge.bench;

import io.github.rankgauge.mpi.internal.Startup;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * The benchmarks' loops through Open MPI's Java bindings, when those are on the class path. Their
 * methods are held in constants, which the JIT treats as it does direct calls.
 */
public final class OpenMpiJava {
  /** Loaded on first use, after their MPI.Init has filled the constants in. */
  private static final class Calls {
    static final Object WORLD = constant("COMM_WORLD");
    static final Object BYTE = constant("BYTE");
    static final Object DOUBLE = constant("DOUBLE");
    static final Object SUM = constant("SUM");
    static final MethodHandle SEND = method("mpi.Comm", "send", 5);
    static final MethodHandle RECEIVE = MethodHandles.dropReturn(method("mpi.Comm", "recv", 5));
    static final MethodHandle START_SEND = method("mpi.Comm", "iSend", 5);
    static final MethodHandle START_RECEIVE = method("mpi.Comm", "iRecv", 5);
    static final MethodHandle ALL_REDUCE = method("mpi.Comm", "allReduce", 5);
    static final MethodHandle AWAIT_ALL = method("mpi.Request", "waitAll", 1);

    private Calls() {}
  }

  private OpenMpiJava() {}

  /** Whether {@code mpi.jar} is on the class path. */
  public static boolean isPresent() {
    return OpenMpiJava.class.getClassLoader().getResource("mpi/MPI.class") != null;
  }

  /** Their bindings work only if they have started MPI themselves. */
  public static void init() throws ReflectiveOperationException {
    Startup.prepareEnvironment();
    Class.forName("mpi.MPI").getMethod("Init", String[].class).invoke(null, (Object) new String[0]);
  }

  /** Finalizes MPI. */
  public static void finish() throws ReflectiveOperationException {
    Class.forName("mpi.MPI").getMethod("Finalize").invoke(null);
  }

  static void pingPong(Object message, int bytes, int rank, long trips) {
    try {
      for (long trip = 0; trip < trips; trip++) {
        if (rank == 0) {
          Calls.SEND.invokeExact(Calls.WORLD, message, bytes, Calls.BYTE, 1, 0);
        }
        Calls.RECEIVE.invokeExact(Calls.WORLD, message, bytes, Calls.BYTE, 1 - rank, 0);
        if (rank == 1) {
          Calls.SEND.invokeExact(Calls.WORLD, message, bytes, Calls.BYTE, 0, 0);
        }
      }
    } catch (Throwable failure) {
      throw failed(failure);
    }
  }

  static void stream(ByteBuffer[] messages, int rank, long times) {
    try {
      Object[] requests =
          (Object[]) Array.newInstance(Class.forName("mpi.Request"), messages.length);
      for (long time = 0; time < times; time++) {
        for (int slot = 0; slot < messages.length; slot++) {
          Object message = messages[slot];
          int bytes = messages[slot].capacity();
          requests[slot] =
              rank == 0
                  ? (Object)
                      Calls.START_SEND.invokeExact(Calls.WORLD, message, bytes, Calls.BYTE, 1, 0)
                  : (Object)
                      Calls.START_RECEIVE.invokeExact(
                          Calls.WORLD, message, bytes, Calls.BYTE, 0, 0);
        }
        Calls.AWAIT_ALL.invokeExact((Object) requests);
        if (rank == 0) {
          Calls.RECEIVE.invokeExact(Calls.WORLD, (Object) messages[0], 0, Calls.BYTE, 1, 0);
        } else {
          Calls.SEND.invokeExact(Calls.WORLD, (Object) messages[0], 0, Calls.BYTE, 0, 0);
        }
      }
    } catch (Throwable failure) {
      throw failed(failure);
    }
  }

  static void allReduce(Object own, Object sum, int count, long times) {
    try {
      for (long time = 0; time < times; time++) {
        Calls.ALL_REDUCE.invokeExact(Calls.WORLD, own, sum, count, Calls.DOUBLE, Calls.SUM);
      }
    } catch (Throwable failure) {
      throw failed(failure);
    }
  }

  private static Object constant(String name) {
    try {
      return Class.forName("mpi.MPI").getField(name).get(null);
    } catch (ReflectiveOperationException failure) {
      throw failed(failure);
    }
  }

  private static MethodHandle method(String owner, String name, int parameters) {
    try {
      Method found =
          Arrays.stream(Class.forName(owner).getMethods())
              .filter(
                  method ->
                      method.getName().equals(name) && method.getParameterCount() == parameters)
              .findAny()
              .orElseThrow();
      MethodHandle handle = MethodHandles.publicLookup().unreflect(found);
      return handle.asType(handle.type().erase());
    } catch (ReflectiveOperationException failure) {
      throw failed(failure);
    }
  }

  private static IllegalStateException failed(Throwable cause) {
    return new IllegalStateException("Open MPI's Java bindings failed", cause);
  }
}
