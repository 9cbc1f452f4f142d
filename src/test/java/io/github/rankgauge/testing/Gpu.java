package io.github.rankgauge.testing;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.function.ThrowingConsumer;

/**
 * The GPUs that a test can have: the stand-in driver, and real hardware. What they need is built
 * into target/gpu, or lies there already in a bundle.
 */
public final class Gpu {
  private static final boolean BUNDLED = Boolean.getBoolean("gpu.bundled");
  private static final Path BUILT = Job.PROJECT.resolve("target/gpu");
  private static final Path SOURCES = Job.PROJECT.resolve("src/test/c/cuda");
  private static final Path TOOLKIT =
      Path.of(System.getenv().getOrDefault("CUDA_HOME", "/usr/local/cuda"));
  private static final Path STAND_IN =
      Path.of(System.getProperty("gpu.standIn", BUILT + "/stand-in"));
  private static final Set<Path> FRESH = new HashSet<>();

  private Gpu() {}

  /** A test on the stand-in, and one on hardware. Each is given its jobs' variables. */
  public static Stream<DynamicTest> onEach(ThrowingConsumer<Map<String, String>> test) {
    return Stream.of(
        DynamicTest.dynamicTest("stand-in", () -> test.accept(standIn())),
        DynamicTest.dynamicTest("hardware", () -> test.accept(hardware())));
  }

  public static boolean isReal() {
    return Files.exists(Path.of("/dev/nvidiactl"));
  }

  /** Hardware if there is some, and otherwise the stand-in. */
  public static Map<String, String> environment() throws Exception {
    return isReal() ? hardware() : standIn();
  }

  public static Map<String, String> hardware() {
    assumeTrue(isReal(), "there is no GPU");
    return withLibraries(TOOLKIT.resolve("lib64").toString());
  }

  public static Map<String, String> standIn() throws Exception {
    List<Path> driver =
        Stream.of("driver.c", "memory.c", "modules.c", "streams.c").map(SOURCES::resolve).toList();
    library("libcuda.so.1", driver);
    library(
        "libcupti.so.13", List.of(SOURCES.resolve("cupti.c"), STAND_IN.resolve("libcuda.so.1")));
    library("aware.so", List.of(SOURCES.resolve("aware.c")));
    assumeTrue(Files.exists(STAND_IN.resolve("libcuda.so.1")), "a bundle has no stand-in driver");
    return withLibraries(STAND_IN + ":" + TOOLKIT.resolve("lib64"));
  }

  /** To be preloaded, with the stand-in. */
  public static Path awareness() {
    return STAND_IN.resolve("aware.so");
  }

  /** Builds all that the tests need, for scripts/bundle. */
  public static void main(String[] arguments) throws Exception {
    kernels();
    program("known_times");
  }

  /** The PTX of src/test/cuda/kernels.cu. A fat binary of it lies beside it. */
  public static Path kernels() throws Exception {
    Path source = Job.PROJECT.resolve("src/test/cuda/kernels.cu");
    Path nvcc = TOOLKIT.resolve("bin/nvcc");
    build(BUILT.resolve("kernels.fatbin"), nvcc, "--fatbin", source);
    return build(BUILT.resolve("kernels.ptx"), nvcc, "--ptx", source);
  }

  /** Compiles a program of src/test/c/cuda, with Open MPI and whichever driver its job has. */
  public static Path program(String name) throws Exception {
    if (!BUNDLED) {
      standIn();
    }
    return build(
        BUILT.resolve(name),
        "mpicc",
        "-O1",
        "-I" + TOOLKIT.resolve("include"),
        "-I" + Job.PROJECT.resolve("include"),
        SOURCES.resolve(name + ".c"),
        STAND_IN.resolve("libcuda.so.1"));
  }

  private static void library(String name, List<Path> inputs) throws Exception {
    build(
        STAND_IN.resolve(name),
        List.of("gcc", "-O2", "-shared", "-fPIC", "-pthread", "-Wl,-Bsymbolic,-soname," + name),
        "-I" + TOOLKIT.resolve("include"),
        inputs);
  }

  private static synchronized Path build(Path output, Object... command) throws Exception {
    if (!BUNDLED) {
      assumeTrue(
          Files.exists(TOOLKIT.resolve("bin/nvcc")), "there is no CUDA toolkit in " + TOOLKIT);
      if (!FRESH.contains(output)) {
        Files.createDirectories(output.getParent());
        Job.in(Job.PROJECT, List.of(command), "-o", output).run().succeeded();
        FRESH.add(output);
      }
    }
    return output;
  }

  private static Map<String, String> withLibraries(String folders) {
    String inherited = System.getenv("LD_LIBRARY_PATH");
    return Map.of("LD_LIBRARY_PATH", folders + (inherited == null ? "" : ":" + inherited));
  }
}
