package io.github.rankgauge.mpi;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.rankgauge.testing.Job;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Open MPI 4's mpi.h is that of MPI 3.1. */
class FunctionTableTest {
  @Test
  void everyFunctionHasOneRowAndEveryMethodExists(@TempDir Path folder) throws Exception {
    String header =
        Job.in(folder, "mpicc", "-E", "-dD", "-x", "c", "-")
            .input("#include <mpi.h>\n")
            .run()
            .succeeded()
            .out();
    assertThat(header).containsPattern("#define MPI_VERSION 3\\s+#define MPI_SUBVERSION 1");
    Set<String> functions = new TreeSet<>(find("\\bPMPI_(\\w+) *[(]", header));
    assertThat(functions).hasSizeGreaterThan(400);
    List<String> covered = new ArrayList<>();
    for (String row :
        find("(?m)^[|] (`.*)", Files.readString(Job.PROJECT.resolve("docs/mpi-functions.md")))) {
      String[] cells = row.split("[|]", -1);
      for (String name : find("`(.+?)`", cells[0])) {
        List<String> meant =
            functions.stream()
                .filter(function -> function.matches(name.replace("*", ".*")))
                .toList();
        assertThat(meant).as(name).isNotEmpty();
        covered.addAll(meant);
      }
      assertThat(cells[1] + cells[2]).as(row).isNotBlank();
      checkMethods(find("`(.+?)`", cells[1]));
    }
    assertThat(covered).doesNotHaveDuplicates().containsExactlyInAnyOrderElementsOf(functions);
  }

  private static void checkMethods(List<String> names) throws ClassNotFoundException {
    Class<?> type = null;
    for (String name : names) {
      String[] parts = name.split("[.]");
      if (parts.length == 2) {
        type =
            Class.forName(
                "io.github.rankgauge."
                    + (parts[0].matches("Memory|Buffer|Datatype") ? "memory." : "mpi.")
                    + parts[0]);
      }
      assertThat(type.getMethods()).extracting(Method::getName).contains(parts[parts.length - 1]);
    }
  }

  private static List<String> find(String pattern, String text) {
    return Pattern.compile(pattern).matcher(text).results().map(match -> match.group(1)).toList();
  }
}
