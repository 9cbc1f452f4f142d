package io.github.rankgauge.metrics.internal;

import io.github.rankgauge.metrics.Totals;
import java.util.List;

/** A measured quantity, as recorder/quantities.inc declares it. */
public record Quantity(String key, Scope scope, Zero zero, Type type) {
  /** Those that each rank has, in the order of the native RankRecord. */
  public static final List<Quantity> OF_RANK = without(Scope.TOTALS);

  /** The components of {@link Totals}, in their order. */
  public static final List<Quantity> OF_TOTALS = without(Scope.RANK);

  /** Whether it exists for each rank, in the totals, or both. */
  public enum Scope {
    RANK,
    BOTH,
    TOTALS
  }

  /** What it means when a file lacks the total. */
  public enum Zero {
    /** The file is damaged. */
    REQUIRED,
    /** It is 0. */
    OPTIONAL,
    /** It was not measured, and 0 means the same. */
    UNKNOWN
  }

  /** The total is a long, a double that is a whole number, or any double. */
  public enum Type {
    COUNT,
    SUM,
    QUOTIENT
  }

  private static List<Quantity> without(Scope scope) {
    return Quantities.ALL.stream().filter(quantity -> quantity.scope != scope).toList();
  }
}
