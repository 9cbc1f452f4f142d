package io.github.rankgauge.compat;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.rankgauge.testing.Job;
import io.github.rankgauge.testing.Site;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Programs for the two packages mpi, with our jars in place of the originals. */
class SwappedJarsTest {
  private static final Path OPEN_MPI = Job.PROJECT.resolve("target/tools/mpi.jar");
  private static final Path MPJ = Path.of("/usr/share/java/mpj.jar");

  /** Its operators and packers by type, and its implementations of the collectives. */
  private static final String MPJ_INTERNALS =
      "mpi\\.((Band|Bor|Bxor|Land|Lor|Lxor|Max|Min|Prod|Sum).*|.*Packer.*|OpWorker|ProcTree|IntracommImpl|(Native|Pure)Intracomm|.*\\$.*)";

  @TempDir Path folder;

  @ParameterizedTest
  @MethodSource("io.github.rankgauge.testing.Site#all")
  void aProgramForOpenMpiRuns(Site site) throws Exception {
    assertThat(run(site, "openmpi", jarOf("openmpi"), "OpenMpiProgram").succeeded().out())
        .containsOnlyOnce("done");
  }

  @ParameterizedTest
  @MethodSource("io.github.rankgauge.testing.Site#all")
  void aProgramForMpjRuns(Site site) throws Exception {
    assertThat(run(site, "mpj", jarOf("mpj"), "MpjProgram", "own").succeeded().out())
        .containsOnlyOnce("done: 1 of 1");
  }

  @Test
  void theLauncherAddsThreeArguments() throws Exception {
    compile(jarOf("mpj"), "MpjProgram");
    Job job =
        Job.in(
            folder,
            Job.mpirun(3),
            Job.jvm("-cp", jarOf("mpj") + ":.", "mpi.Launcher", "MpjProgram", "own"));
    assertThat(job.run().succeeded().out()).containsOnlyOnce("done: 1 of 4");
  }

  @Test
  void aSwappedProgramIsMeasured() throws Exception {
    compile(jarOf("openmpi"), "OpenMpiProgram");
    Job.in(
            folder,
            Job.measured("out"),
            Job.mpirun(3),
            Job.jvm("-cp", jarOf("openmpi") + ":.", "OpenMpiProgram"))
        .run()
        .succeeded();
    assertThat(Job.report(folder.resolve("out")).toString())
        .contains("MPI_Gatherv", "OpenMpiProgram.java:");
  }

  @Test
  void anErrorIsFatalByDefault() throws Exception {
    Job.Result result =
        run(Site.OPEN_MPI_4, "openmpi", jarOf("openmpi"), "OpenMpiProgram", "fatal");
    assertThat(result.exitCode()).isEqualTo(6);
    assertThat(result.err()).contains("MPI_ERR_RANK", "OpenMpiProgram.java:");
  }

  @Tag("full")
  @Test
  void aDeadlockHasTheProgramsLine() throws Exception {
    compile(jarOf("mpj"), "MpjProgram");
    List<String> job =
        Job.words(
            Site.OPEN_MPI_4.launch(2, "--bind-to", "none"),
            Job.jvm("-cp", jarOf("mpj") + ":.", "MpjProgram", "hang"));
    Job.Result result =
        Job.in(folder, Job.rankgauge("run --stop-on-deadlock -o out --"), job).mayDeadlock().run();
    assertThat(result.err()).contains("rankgauge: deadlock", "MPI_Recv at MpjProgram.java:");
  }

  /** So the program's expectations are the original's behaviour, and its classes link to ours. */
  @Tag("full")
  @Test
  void classesForTheOriginalsRunWithBoth() throws Exception {
    run(Site.OPEN_MPI_4, "openmpi", OPEN_MPI, "OpenMpiProgram").succeeded();
    String libraries =
        "-Djava.library.path=/usr/lib/"
            + System.getProperty("os.arch").replace("amd64", "x86_64")
            + "-linux-gnu";
    Job.in(
            folder,
            Job.mpirun(3),
            Job.jvm(
                libraries,
                "-cp",
                OPEN_MPI + ":" + Job.CLI_JAR + ":.",
                "OpenMpiProgram",
                "original"))
        .run()
        .succeeded();
    run(Site.OPEN_MPI_4, "mpj", MPJ, "MpjProgram", "own").succeeded();
  }

  @Tag("full")
  @Test
  void nothingOfOpenMpisApiIsMissing() throws Exception {
    assertThat(apiOf(jarOf("openmpi"), OPEN_MPI, ""))
        .containsAll(apiOf(OPEN_MPI, OPEN_MPI, ""))
        .hasSizeGreaterThan(1000);
  }

  @Test
  void nothingOfMpjsApiIsMissing() throws Exception {
    List<String> theirs =
        apiOf(MPJ, MPJ, MPJ_INTERNALS).stream()
            .filter(
                member -> !member.matches(".*(mpjdev[.](Comm|Group|Request)|mpjbuf[.]Type|UUID).*"))
            .toList();
    assertThat(apiOf(jarOf("mpj"), MPJ, MPJ_INTERNALS)).containsAll(theirs).hasSizeGreaterThan(500);
  }

  private Job.Result run(
      Site site, String api, Path compiledWith, String program, Object... arguments)
      throws Exception {
    compile(compiledWith, program);
    return Job.in(
            folder, site.launch(3), Job.jvm("-cp", jarOf(api) + ":.", program, List.of(arguments)))
        .run();
  }

  private void compile(Path jar, String program) throws Exception {
    Path javac = Path.of(System.getProperty("java.home"), "bin/javac");
    Job.in(
            folder,
            javac,
            "-cp",
            jar + ":" + Job.CLI_JAR,
            "-d",
            ".",
            Job.PROJECT.resolve("src/test/programs/" + program + ".java"))
        .run()
        .succeeded();
  }

  private static Path jarOf(String api) {
    return Job.PROJECT.resolve("target/rankgauge-" + api + ".jar");
  }

  /** What a jar has for each public class of an original, with what it inherits. */
  private static List<String> apiOf(Path jar, Path original, String excluded) throws Exception {
    List<String> api = new ArrayList<>();
    try (JarFile classes = new JarFile(original.toFile());
        URLClassLoader theirs = loaderOf(original);
        URLClassLoader loader = loaderOf(jar)) {
      for (String entry :
          classes.stream()
              .map(Object::toString)
              .filter(name -> name.matches("mpi/[^/]+[.]class"))
              .toList()) {
        String name = entry.replace('/', '.').replace(".class", "");
        if (!name.matches(excluded)
            && Modifier.isPublic(Class.forName(name, false, theirs).getModifiers())) {
          membersOf(Class.forName(name, false, loader))
              .forEach(member -> api.add(name + " " + member));
        }
      }
    }
    return api;
  }

  private static URLClassLoader loaderOf(Path jar) throws IOException {
    return new URLClassLoader(
        new URL[] {jar.toUri().toURL(), Path.of("/usr/share/java/log4j-1.2.jar").toUri().toURL()},
        ClassLoader.getPlatformClassLoader());
  }

  private static Stream<String> membersOf(Class<?> type) {
    List<Member> members = new ArrayList<>(List.of(type.getMethods()));
    Collections.addAll(members, type.getFields());
    Collections.addAll(members, type.getConstructors());
    // A program's structs extend these.
    if (type.getName().matches("mpi[.]Struct.*") && Modifier.isAbstract(type.getModifiers())) {
      Stream.of(type.getDeclaredMethods())
          .filter(method -> Modifier.isProtected(method.getModifiers()))
          .forEach(members::add);
    }
    Stream<String> parents =
        Stream.<Class<?>>iterate(type, parent -> parent != null, Class::getSuperclass)
            .map(Class::getName)
            .filter(name -> !name.startsWith("xdev"))
            .map(name -> "is " + name);
    return Stream.concat(parents, members.stream().map(SwappedJarsTest::signatureOf));
  }

  private static String signatureOf(Member member) {
    String start = (Modifier.isStatic(member.getModifiers()) ? "static " : "") + member.getName();
    if (member instanceof Method method) {
      List<Class<?>> checked =
          Stream.of(method.getExceptionTypes())
              .filter(thrown -> !RuntimeException.class.isAssignableFrom(thrown))
              .toList();
      return start
          + Arrays.toString(method.getParameterTypes())
          + method.getReturnType()
          + (method.isBridge() && member.getName().equals("clone") ? "" : checked);
    }
    return start
        + (member instanceof Field field
            ? " " + field.getType()
            : Arrays.toString(((Constructor<?>) member).getParameterTypes()));
  }
}
