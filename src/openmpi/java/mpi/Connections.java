package mpi;

import io.github.rankgauge.compat.FasterCollectives;
import io.github.rankgauge.mpi.ErrorClass;
import io.github.rankgauge.mpi.Mpi;
import io.github.rankgauge.mpi.MpiException;
import io.github.rankgauge.mpi.Port;
import io.github.rankgauge.mpi.Program;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The part of {@link Intracomm} that reaches other worlds. */
abstract class Connections extends Comm {
  private static final Map<String, Port> PORTS = new ConcurrentHashMap<>();

  Connections(@Nullable FasterCollectives made, Errhandler errors) {
    super(made, errors);
  }

  public static String openPort() throws MPIException {
    Port port = MPI.get(() -> Mpi.current().openPort());
    PORTS.put(port.name(), port);
    return port.name();
  }

  public static void closePort(String name) throws MPIException {
    MPI.run(() -> portOf(name).close());
    PORTS.remove(name);
  }

  public Intercomm accept(String port, int root) throws MPIException {
    return link(() -> core().accept(root(root) == core().rank() ? portOf(port) : null, root));
  }

  public Intercomm connect(String port, int root) throws MPIException {
    return link(() -> core().connect(port, root(root)));
  }

  public static void publishName(String service, String port) throws MPIException {
    MPI.run(() -> portOf(port).publish(service));
  }

  public static void unpublishName(String service, String port) throws MPIException {
    // Closing a port has unpublished it.
    MPI.run(() -> Optional.ofNullable(PORTS.get(port)).ifPresent(open -> open.unpublish(service)));
  }

  public static String lookupName(String service) throws MPIException {
    return MPI.get(() -> Mpi.current().lookUpPort(service));
  }

  // The standard lets an implementation ignore the hints of these six.

  public static String openPort(Info info) throws MPIException {
    return openPort();
  }

  public Intercomm accept(String port, Info info, int root) throws MPIException {
    return accept(port, root);
  }

  public Intercomm connect(String port, Info info, int root) throws MPIException {
    return connect(port, root);
  }

  public static void publishName(String service, Info info, String port) throws MPIException {
    publishName(service, port);
  }

  public static void unpublishName(String service, Info info, String port) throws MPIException {
    unpublishName(service, port);
  }

  public static String lookupName(String service, Info info) throws MPIException {
    return lookupName(service);
  }

  public Intercomm spawn(
      String command,
      String @Nullable [] argv,
      int maxprocs,
      Info info,
      int root,
      int @Nullable [] errcodes)
      throws MPIException {
    return spawnMultiple(
        new String[] {command},
        argv == null ? null : new String[][] {argv},
        new int[] {maxprocs},
        new Info[] {info},
        root,
        errcodes);
  }

  public Intercomm spawnMultiple(
      String[] commands,
      String @Nullable [][] argv,
      int[] maxprocs,
      Info[] info,
      int root,
      int @Nullable [] errcodes)
      throws MPIException {
    Intercomm children =
        link(
            () -> {
              List<Program> programs = new ArrayList<>();
              for (int i = 0; root(root) == core().rank() && i < commands.length; i++) {
                List<String> words = new ArrayList<>(List.of(commands[i]));
                Collections.addAll(
                    words, argv == null || argv[i] == null ? new String[0] : argv[i]);
                programs.add(new Program(maxprocs[i], words, Info.hintsOf(info[i])));
              }
              return core().spawn(programs, root);
            });
    if (errcodes != null) {
      Arrays.fill(errcodes, MPI.SUCCESS);
    }
    return children;
  }

  private static Port portOf(String name) {
    Port port = PORTS.get(name);
    if (port == null) {
      throw new MpiException("This process has no open port " + name, ErrorClass.PORT);
    }
    return port;
  }
}
