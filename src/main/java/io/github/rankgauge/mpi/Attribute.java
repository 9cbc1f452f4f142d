package io.github.rankgauge.mpi;

import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The key under which a library keeps a value of its own with a communicator; see {@link
 * Comm#setAttribute}. Each key differs from all others.
 *
 * @param <T> the value's type
 */
public final class Attribute<T> {
  final @Nullable UnaryOperator<T> copy;
  final Consumer<? super T> deleted;

  /** A key whose value a duplicate does not get. */
  public Attribute() {
    this(null, value -> {});
  }

  private Attribute(@Nullable UnaryOperator<T> copy, Consumer<? super T> deleted) {
    this.copy = copy;
    this.deleted = deleted;
  }

  /** A new key like this, whose value passes through a function into each duplicate. */
  public Attribute<T> copiedBy(UnaryOperator<T> function) {
    return new Attribute<>(Objects.requireNonNull(function, "The function is null"), deleted);
  }

  /**
   * A new key like this, whose value goes to an action when it is replaced or removed, or its
   * communicator is closed. The world and {@link Mpi#self} are closed just before MPI ends.
   */
  public Attribute<T> whenDeleted(Consumer<? super T> action) {
    return new Attribute<>(copy, Objects.requireNonNull(action, "The action is null"));
  }
}
