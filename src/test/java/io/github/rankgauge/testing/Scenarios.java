package io.github.rankgauge.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.rankgauge.mpi.Comm;
import io.github.rankgauge.mpi.Mpi;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;

/**
 * Runs a class's public static methods that take a Comm on every rank of one job, each as a test.
 */
public final class Scenarios {
  private Scenarios() {}

  public static Stream<DynamicTest> run(Class<?> type, int ranks, Path folder) throws Exception {
    Job.Result result =
        Job.in(folder, Job.mpirun(ranks), Job.java(Scenarios.class, type.getName())).run();
    Stream<DynamicTest> each =
        scenariosOf(type).stream()
            .map(Method::getName)
            .map(
                name ->
                    DynamicTest.dynamicTest(
                        name,
                        () ->
                            assertThat(result.out().lines())
                                .as("%s", result.err())
                                .contains("passed " + name)));
    return Stream.concat(each, Stream.of(DynamicTest.dynamicTest("ends", result::succeeded)));
  }

  public static void main(String[] arguments) {
    Mpi.run(
        mpi -> {
          for (Method scenario : scenariosOf(Class.forName(arguments[0]))) {
            scenario.setAccessible(true);
            scenario.invoke(null, mpi.world());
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
