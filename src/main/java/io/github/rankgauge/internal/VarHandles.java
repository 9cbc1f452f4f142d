package io.github.rankgauge.internal;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/** Finds a class's own field for atomic access. */
public final class VarHandles {
  private VarHandles() {}

  /** A field of the class that has made the look-up. */
  public static VarHandle of(MethodHandles.Lookup own, String name, Class<?> type) {
    try {
      return own.findVarHandle(own.lookupClass(), name, type);
    } catch (ReflectiveOperationException missing) {
      throw new LinkageError(own.lookupClass() + " has no field " + name, missing);
    }
  }
}
