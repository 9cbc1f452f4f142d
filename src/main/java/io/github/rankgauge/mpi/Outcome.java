package io.github.rankgauge.mpi;

import io.github.rankgauge.mpi.internal.Session;
import java.lang.invoke.MethodType;
import org.jspecify.annotations.Nullable;

/** An object, or why there is none. A collective passes either on, and throws only at its end. */
record Outcome(@Nullable Object value, @Nullable MpiException failure, Session session) {
  static Outcome of(@Nullable Object value, Session session) {
    return new Outcome(value, null, session);
  }

  static Outcome failed(MpiException failure, Session session) {
    return new Outcome(null, failure, session);
  }

  /** The object, which the ranks have agreed to be of that type. Null stays null. */
  @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals", "NullAway"})
  <T> T get() {
    if (failure != null) {
      throw failure;
    }
    return (T) value;
  }

  <T> T as(Class<T> type) {
    Class<?> boxed = type.isPrimitive() ? MethodType.methodType(type).wrap().returnType() : type;
    if (value != null && !boxed.isInstance(value)) {
      throw new MpiException(
          session.explain(
              "the object is a %s, and not a %s"
                  .formatted(value.getClass().getTypeName(), type.getTypeName())),
          ErrorClass.TYPE);
    }
    return get();
  }
}
