package io.github.rankgauge.cli;

import io.github.rankgauge.internal.Units;
import io.github.rankgauge.metrics.Factor;
import io.github.rankgauge.metrics.Metrics;
import java.util.Arrays;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.stream.Collectors;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** The least value that a factor may have. */
record Threshold(Factor factor, double least) {
  /** Reads {@code METRIC=VALUE}. */
  static final class Parser implements ITypeConverter<Threshold> {
    @Override
    public Threshold convert(String text) {
      String[] parts = text.split("=", 2);
      String value = parts.length == 2 ? parts[1].strip() : "";
      if (!value.matches("[0-9]*\\.?[0-9]+") || Double.parseDouble(value) > 1) {
        throw new TypeConversionException(
            "'"
                + text
                + "' is not METRIC=VALUE with a value from 0 to 1, such as parallelEfficiency=0.8");
      }
      return new Threshold(factorNamed(parts[0].strip()), Double.parseDouble(value));
    }

    private static Factor factorNamed(String name) {
      String known =
          Arrays.stream(Factor.values()).map(Factor::key).collect(Collectors.joining(", "));
      return Arrays.stream(Factor.values())
          .filter(
              factor ->
                  factor.key().equalsIgnoreCase(name)
                      || factor.key().equalsIgnoreCase("mpi" + name))
          .findAny()
          .orElseThrow(() -> new TypeConversionException("'" + name + "' is not one of " + known));
    }
  }

  /** Why the metrics fail. One with no value fails too, or the check could never fail. */
  Optional<String> violationIn(Metrics metrics) {
    OptionalDouble value = metrics.get(factor);
    if (value.isEmpty()) {
      return Optional.of(
          factor.key() + " has no value in " + metrics.region() + ", so it cannot reach " + least);
    }
    // Rounded down, so that the figure shown is below the threshold too.
    double shown = Math.floor(value.getAsDouble() * 1e4) / 1e4;
    return value.getAsDouble() < least
        ? Optional.of(
            Units.format(
                "%s is %.4f in %s, below %s", factor.key(), shown, metrics.region(), least))
        : Optional.empty();
  }
}
