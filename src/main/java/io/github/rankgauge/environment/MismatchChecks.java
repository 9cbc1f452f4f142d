package io.github.rankgauge.environment;

import io.github.rankgauge.internal.Ranges;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds versions and settings that should be the same on all ranks, and are not. */
final class MismatchChecks {
  private static final int LISTED = 3;
  private static final int SHOWN = 40;
  private static final Pattern VERSION = Pattern.compile("mpiLibrary|jvmVersion|rankgaugeVersion");
  private static final Pattern SETTING = Pattern.compile("mpiThreadLevel|[A-Z][A-Z0-9]*_.*");

  /** These place a rank or describe its node, so they may well differ. */
  private static final Pattern PLACING =
      Pattern.compile(
          "SLURM_.*|I_MPI_(PIN|INFO)_.*|RANKGAUGE_OUTPUT|.*_VISIBLE_DEVICES|.*_NET_DEVICES|OMP_PLACES|.*_AFFINITY|OMPI_MCA_mpi_oversubscribe|OMPI_MCA_mpi_yield_when_idle");

  /** Only a launcher reads these, or it sets them on the nodes that it starts. */
  private static final Pattern OF_LAUNCHER =
      Pattern.compile("(I_MPI_)?HYDRA_.*|PRTE_MCA_.*|OMPI_MCA_(routed|mca_base_param_file_path.*)");

  /** The binding sets these, so in a job that is partly native they differ. */
  private static final Pattern OF_BINDING =
      Pattern.compile(
          "UCX_ERROR_SIGNALS|UCX_DEBUG_SIGNO|.*_max_rdma_per_request|OMPI_MCA_(btl_.*_flags|smsc)");

  private MismatchChecks() {}

  static List<Problem> in(Environment environment) {
    // A job may join a Java program with a native one.
    Function<String, List<Environment.Value>> versions =
        name ->
            environment.valuesOf(name).stream().filter(value -> value.text().isPresent()).toList();
    return Stream.of(
            among(
                environment,
                VERSION.asMatchPredicate(),
                versions,
                "mixed-versions",
                "Load the same modules on every node."),
            among(
                environment,
                MismatchChecks::shouldAgree,
                environment::valuesOf,
                "mixed-settings",
                "Set it for all ranks: Open MPI passes a variable to other nodes only with -x NAME."))
        .flatMap(Optional::stream)
        .toList();
  }

  private static boolean shouldAgree(String name) {
    return SETTING.matcher(name).matches()
        && Stream.of(PLACING, OF_LAUNCHER, OF_BINDING)
            .noneMatch(exempt -> exempt.matcher(name).matches());
  }

  private static Optional<Problem> among(
      Environment environment,
      Predicate<String> matters,
      Function<String, List<Environment.Value>> valuesOf,
      String id,
      String remedy) {
    List<String> mixed =
        environment.set().keySet().stream()
            .filter(matters)
            .filter(name -> valuesOf.apply(name).size() > 1)
            .sorted()
            .toList();
    if (mixed.isEmpty()) {
      return Optional.empty();
    }
    Ranges odd =
        Ranges.union(
            mixed.stream()
                .flatMap(name -> mostUsualFirst(valuesOf.apply(name)).stream().skip(1))
                .map(Environment.Value::ranks));
    List<Environment.Value> first = mostUsualFirst(valuesOf.apply(mixed.get(0)));
    String others =
        mixed.size() == 1
            ? ""
            : " So do%s %s%s."
                .formatted(
                    mixed.size() == 2 ? "es" : "",
                    mixed.stream().skip(1).limit(LISTED).collect(Collectors.joining(", ")),
                    mixed.size() > LISTED + 1 ? " and more" : "");
    return Optional.of(
        new Problem(
            id,
            odd,
            "%s differs: %s, but %s.%s"
                .formatted(
                    mixed.get(0),
                    told(first.get(0), first.get(1)),
                    told(first.get(1), first.get(0)),
                    others),
            remedy));
  }

  private static List<Environment.Value> mostUsualFirst(List<Environment.Value> values) {
    return values.stream()
        .sorted(Comparator.comparingLong(value -> -value.ranks().size()))
        .toList();
  }

  /** Of a long value, the part where it begins to differ from another. */
  private static String told(Environment.Value value, Environment.Value other) {
    String text = value.text().orElse("");
    int same = Arrays.mismatch(text.toCharArray(), other.text().orElse("").toCharArray());
    int from = text.length() > SHOWN ? Math.max(0, same - SHOWN / 2) : 0;
    int to = Math.min(text.length(), from + SHOWN);
    String shown =
        "'"
            + (from > 0 ? "..." : "")
            + text.substring(from, to)
            + (to < text.length() ? "...'" : "'");
    return (value.text().isPresent() ? shown : "unset") + " on " + Problem.naming(value.ranks());
  }
}
