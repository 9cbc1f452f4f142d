package io.github.rankgauge;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.Dependency;
import com.tngtech.archunit.core.domain.JavaCall;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.properties.HasName;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LayersTest {
  private static final String ROOT = "io.github.rankgauge.";
  private static final Path CLASS_FOLDER = Path.of("target/classes");
  private static final JavaClasses CLASSES = new ClassFileImporter().importPath(CLASS_FOLDER);
  private static final Path CPP = Path.of("src/main/cpp");
  private static final List<String> JAVA_ROWS =
      List.of(
          "cli",
          "launch bench",
          "report.text report.html report.export",
          "report",
          "analysis tune",
          "monitor compat",
          "run.io",
          "run",
          "collectives environment machine profile",
          "mpi",
          "cuda",
          "memory threads",
          "metrics measure storage",
          "internal natives");
  private static final List<String> NATIVE_ROWS =
      List.of(
          "launcher preload watcher bench",
          "jni",
          "intercept",
          "status",
          "collectives kernels gpu",
          "run",
          "sampling environment",
          "stacks",
          "recorder",
          "abi",
          "base");

  @Test
  void aPackageUsesOnlyTheRowsBelowIt() {
    List<Dependency> crossing =
        CLASSES.stream()
            .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
            .filter(use -> use.getTargetClass().getPackageName().startsWith(ROOT))
            .filter(use -> !layerOf(use.getOriginClass()).equals(layerOf(use.getTargetClass())))
            .toList();
    assertThat(crossing)
        .isNotEmpty()
        .allMatch(
            use ->
                rowOf(JAVA_ROWS, layerOf(use.getOriginClass()))
                    < rowOf(JAVA_ROWS, layerOf(use.getTargetClass())));
  }

  @Test
  void aNativeFolderIncludesOnlyTheRowsBelowIt() throws Exception {
    Pattern include = Pattern.compile("#include \"([^/\"]+)/");
    List<List<String>> crossing = new ArrayList<>();
    try (Stream<Path> files = Files.walk(CPP)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        String folder = CPP.relativize(file).getName(0).toString();
        include
            .matcher(Files.readString(file))
            .results()
            .filter(used -> !used.group(1).equals(folder))
            .forEach(used -> crossing.add(List.of(folder, used.group(1), file.toString())));
      }
    }
    assertThat(crossing)
        .isNotEmpty()
        .allMatch(use -> rowOf(NATIVE_ROWS, use.get(0)) < rowOf(NATIVE_ROWS, use.get(1)));
  }

  @Test
  void reflectionReachesOnlyIntoOtherProjectsAndUsersRecords() {
    noClasses()
        .that()
        .haveNameNotMatching(".*[.](OpenMpiJava|ForeignComm|Installation|Struct|JavaCodec)([$].*)?")
        .should()
        .callMethodWhere(
            JavaCall.Predicates.target(
                HasName.Predicates.nameMatching(
                    "forName|privateLookupIn|setAccessible|getDeclared(Field|Method|Constructor)s?")))
        .check(CLASSES);
  }

  @Test
  void metricsArePureJava() {
    noClasses()
        .that()
        .resideInAPackage(ROOT + "metrics..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(ROOT + "natives..", "org.bytedeco..")
        .check(CLASSES);
  }

  @Test
  void theLibraryNeedsNoOptionalDependency() {
    noClasses()
        .that()
        .resideOutsideOfPackages(ROOT + "cli..", ROOT + "report.export")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("picocli..", "..dataformat..")
        .check(CLASSES);
    noClasses()
        .that()
        .resideOutsideOfPackage(ROOT + "cuda")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("org.bytedeco.cuda..")
        .check(CLASSES);
  }

  @Test
  void onlyTheApiIsExported() {
    ModuleDescriptor module =
        ModuleFinder.of(CLASS_FOLDER).find("io.github.rankgauge").orElseThrow().descriptor();
    assertThat(module.exports())
        .extracting(exported -> exported.source().substring(ROOT.length()))
        .containsExactlyInAnyOrder(
            "analysis",
            "collectives",
            "cuda",
            "machine",
            "memory",
            "metrics",
            "monitor",
            "mpi",
            "profile",
            "threads");
  }

  private static String layerOf(JavaClass type) {
    return type.getPackageName().substring(ROOT.length()).replaceFirst("[.]internal$", "");
  }

  private static int rowOf(List<String> rows, String layer) {
    return IntStream.range(0, rows.size())
        .filter(row -> List.of(rows.get(row).split(" ")).contains(layer))
        .findAny()
        .orElseThrow(() -> new AssertionError(layer + " is in no row"));
  }
}
