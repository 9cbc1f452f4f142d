package io.github.rankgauge.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.rankgauge.mpi.Comm;
import io.github.rankgauge.mpi.Mpi;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;

/**
 * Runs a class's public static methods that take a Comm on every rank of one job. The job is a test
 * on each MPI, and its output names the scenario that failed.
 */
public final class Scenarios {
  private Scenarios() {}

  public static Stream<DynamicTest> run(Class<?> type, int ranks, Path folder) {
    return run(Site.all(), type, ranks, folder);
  }

  public static Stream<DynamicTest> run(List<Site> sites, Class<?> type, int ranks, Path folder) {
    return sites.stream()
        .map(
            site ->
                DynamicTest.dynamicTest(
                    site.name(),
                    () -> check(type, Job.in(folder, site.launch(ranks), command(type)))));
  }

  public static List<String> command(Class<?> type) {
    return Job.java(Scenarios.class, type.getName());
  }

  public static void check(Class<?> type, Job job) throws Exception {
    assertThat(job.run().succeeded().out().lines())
        .isNotEmpty()
        .containsAll(
            scenariosOf(type).stream().map(method -> "passed " + method.getName()).toList());
  }

  public static void main(String[] arguments) {
    Mpi.run(
        mpi -> {
          for (Method scenario : scenariosOf(Class.forName(arguments[0]))) {
            scenario.setAccessible(true);
            try {
              scenario.invoke(null, mpi.world());
            } catch (InvocationTargetException failed) {
              throw new AssertionError(
                  scenario.getName() + " on " + mpi.libraryVersion(), failed.getCause());
            }
            mpi.world().barrier();
            if (mpi.world().rank() == 0) {
              System.out.println("passed " + scenario.getName());
            }
          }
        });
  }

  private static List<Method> scenariosOf(Class<?> type) {
    return Arrays.stream(type.getMethods())
        .filter(method -> Modifier.isStatic(method.getModifiers()))
        .filter(method -> List.of(method.getParameterTypes()).equals(List.of(Comm.class)))
        .sorted(Comparator.comparing(Method::getName))
        .toList();
  }
}
