package io.github.rankgauge.memory.internal;

import java.util.Objects;

/** The superclass of {@code Datatype}, through which other packages reach its type. */
public abstract class TypeHolder {
  private final Type held;

  /** Only {@code Datatype} extends this class. */
  protected TypeHolder(Type type) {
    held = type;
  }

  /** The type behind a datatype. */
  public static Type typeOf(TypeHolder datatype) {
    return Objects.requireNonNull(datatype, "The datatype is null").held;
  }
}
