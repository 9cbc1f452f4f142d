package io.github.rankgauge;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.Dependency;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LayersTest {
  private static final String ROOT = "io.github.rankgauge.";
  private static final Path CLASS_FOLDER = Path.of("target/classes");
  private static final JavaClasses CLASSES = new ClassFileImporter().importPath(CLASS_FOLDER);
  private static final List<List<String>> ROWS =
      List.of(
          List.of("cli"),
          List.of("report", "tune"),
          List.of("monitor"),
          List.of("profile", "environment", "collectives", "machine"),
          List.of("mpi"),
          List.of("cuda"),
          List.of("memory", "threads"),
          List.of("metrics", "measure", "storage"),
          List.of("internal", "natives"));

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
        .allMatch(use -> rowOf(use.getOriginClass()) < rowOf(use.getTargetClass()));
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
        .resideOutsideOfPackages(ROOT + "cli..", ROOT + "report..")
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
    return type.getPackageName().substring(ROOT.length()).split("\\.")[0];
  }

  private static int rowOf(JavaClass type) {
    return IntStream.range(0, ROWS.size())
        .filter(row -> ROWS.get(row).contains(layerOf(type)))
        .findAny()
        .orElseThrow();
  }
}
