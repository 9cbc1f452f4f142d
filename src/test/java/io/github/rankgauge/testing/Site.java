package io.github.rankgauge.testing;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/** An installed MPI. The property {@code sites} names those to test; scripts/test installs them. */
public enum Site {
  OPEN_MPI_4("mpirun", "mpicc", "Open MPI v"),
  MPICH_4("mpiexec.mpich", "mpicc.mpich", "MPICH Version: 4", "UCX_TLS=self,sm"),
  OPEN_MPI_5(
      conda("openmpi", "mpirun"),
      conda("openmpi", "mpicc"),
      "Open MPI v5",
      "OMPI_CC=gcc",
      "OMPI_FC=gfortran",
      "OMPI_MCA_osc=sm,rdma",
      "PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe"),
  MPICH_5(
      conda("mpich", "mpiexec"),
      conda("mpich", "mpicc"),
      "MPICH Version: 5",
      "MPICH_CC=gcc",
      // Its modules are of conda-forge's compiler, which Debian's cannot read.
      "MPICH_FC=" + conda("mpich", "gfortran"),
      "UCX_TLS=self,sm",
      "FI_PROVIDER=tcp",
      "FI_TCP_IFACE=lo"),
  // conda-forge has only its runtime, so programs are built with MPICH's headers, whose binary
  // interface it shares.
  INTEL_MPI(
      conda("impi", "mpiexec"),
      "gcc",
      "Intel(R) MPI Library 2021",
      "I_MPI_FABRICS=shm:ofi",
      "FI_PROVIDER_PATH=" + libraries("impi"),
      "FI_PROVIDER=tcp",
      "FI_TCP_IFACE=lo"),
  MVAPICH(
      conda("mvapich", "mpiexec"),
      conda("mvapich", "mpicc"),
      "MVAPICH Version: 4",
      "MPICH_CC=gcc",
      "MPICH_FC=gfortran",
      "UCX_TLS=self,sm",
      "FI_PROVIDER=tcp",
      "FI_TCP_IFACE=lo");

  /** Runs what follows in a network namespace that has only loopback. */
  public static final List<String> ISOLATED =
      List.of(
          "unshare",
          "--map-root-user",
          "--net",
          "sh",
          "-c",
          "PATH=$PATH:/usr/sbin:/sbin; ip link set lo up && exec \"$@\"",
          "sh");

  private static final boolean CAN_ISOLATE = canIsolate();

  private final String launcher;
  private final String compiler;
  private final String version;
  private final String settings;

  Site(String launcher, String compiler, String version, String... settings) {
    this.launcher = launcher;
    this.compiler = compiler;
    this.version = version;
    this.settings = String.join(" ", settings);
  }

  public static List<Site> all() {
    return Arrays.stream(System.getProperty("sites", "OPEN_MPI_4").split(","))
        .map(Site::valueOf)
        .toList();
  }

  /**
   * The first, and in a full run all of Open MPI and MPICH: MPICH and the libraries that derive
   * from it spin, which crowded ranks pay for dearly.
   */
  public static List<Site> forSlowTests() {
    Site first = all().get(0);
    return all().stream()
        .filter(site -> site == first || (isFullRun() && site != INTEL_MPI && site != MVAPICH))
        .toList();
  }

  public static boolean isFullRun() {
    return "none".equals(System.getProperty("excludedGroups"));
  }

  /** {@link #ISOLATED}, where namespaces are allowed. */
  public static List<String> isolated() {
    return CAN_ISOLATE ? ISOLATED : List.of();
  }

  /** Whether it has Open MPI's binary interface, and not MPICH's. */
  public boolean isOpenMpi() {
    return this == OPEN_MPI_4 || this == OPEN_MPI_5;
  }

  /** How the library's version begins. */
  public String version() {
    return version;
  }

  // Through env, because Open MPI 4 rewrites the arguments of a program that is called java.
  public List<String> launch(int ranks, Object... options) {
    List<String> namespace = this != OPEN_MPI_4 ? isolated() : List.of();
    return Job.words(namespace, environment(), launcher, List.of(options), "-np", ranks, "env");
  }

  /** Within src/test/sh/two-nodes, whose namespaces have the only network that there is. */
  public List<String> launchAcrossNodes(int ranks) {
    List<String> options =
        this == OPEN_MPI_5
            ? List.of("--hostfile", "hosts", "--map-by", "slot", "--bind-to", "none")
            : List.of();
    List<String> anyTransport =
        environment().stream().filter(word -> !word.matches("UCX_TLS.*|FI_TCP.*|PRTE.*")).toList();
    return Job.words(anyTransport, launcher, options, "-np", ranks, "env");
  }

  /** Compiles a program of src/test/c into the folder. */
  public Path compile(Path folder, String name, String... options) throws Exception {
    return build(
        folder,
        compiler,
        name,
        Job.words(List.of(options), Job.PROJECT.resolve("src/test/c/" + name + ".c")));
  }

  /** Compiles a program of src/test/fortran into the folder, with Rankgauge's module. */
  public Path compileFortran(Path folder, String name, String... options) throws Exception {
    Path module = Job.PROJECT.resolve("include/rankgauge.f90");
    Path source = Job.PROJECT.resolve("src/test/fortran/" + name + ".F90");
    return build(
        folder,
        compiler.replace("mpicc", "mpif90").replaceAll("^gcc$", "gfortran"),
        name,
        Job.words(List.of(options), module, source));
  }

  private Path build(Path folder, String wrapper, String name, List<String> arguments)
      throws Exception {
    Job.in(folder, environment(), wrapper, "-O1", arguments, whatWrapperLacks(), "-o", name)
        .run()
        .succeeded();
    return folder.resolve(name);
  }

  private List<String> whatWrapperLacks() {
    return switch (this) {
      case MPICH_5 -> List.of("-Wl,-rpath," + libraries("mpich"));
      case MVAPICH -> List.of("-Wl,-rpath," + libraries("mvapich"));
      case INTEL_MPI ->
          List.of(
              "-I/usr/include/x86_64-linux-gnu/mpich",
              "-Wl,-rpath," + libraries("impi"),
              "-Wl,--as-needed",
              libraries("impi") + "/libmpifort.so",
              libraries("impi") + "/libmpi.so");
      default -> List.of();
    };
  }

  private List<String> environment() {
    return settings.isEmpty() ? List.of() : Job.words("env", List.of(settings.split(" ")));
  }

  private static String conda(String site, String program) {
    return Path.of("target/tools", site, "bin", program).toAbsolutePath().toString();
  }

  private static Path libraries(String site) {
    return Path.of("target/tools", site, "lib").toAbsolutePath();
  }

  // Where namespaces are forbidden, the settings alone keep MPI on this machine.
  private static boolean canIsolate() {
    try {
      return Job.in(Job.PROJECT, ISOLATED, "true").run().exitCode() == 0;
    } catch (Exception missing) {
      return false;
    }
  }
}
