package io.github.rankgauge.internal;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/** Lets one package reach the hidden half of another's public class, with nothing exported. */
public final class Internals {
  private Internals() {}

  /** A field of a class in this module. Kept in a constant, it costs what a plain read does. */
  public static VarHandle field(Class<?> owner, String name, Class<?> type) {
    try {
      return MethodHandles.privateLookupIn(owner, MethodHandles.lookup())
          .findVarHandle(owner, name, type);
    } catch (ReflectiveOperationException missing) {
      throw new LinkageError(owner.getName() + " has no field " + name, missing);
    }
  }

  /** A class of this module, by its name below the top package. */
  public static Class<?> type(String name) {
    try {
      return Class.forName("io.github.rankgauge." + name);
    } catch (ClassNotFoundException missing) {
      throw new LinkageError("There is no class " + name, missing);
    }
  }

  /** The value of a static field of a class in this module. */
  public static Object constant(Class<?> owner, String name, Class<?> type) {
    try {
      return MethodHandles.privateLookupIn(owner, MethodHandles.lookup())
          .findStaticVarHandle(owner, name, type)
          .get();
    } catch (ReflectiveOperationException missing) {
      throw new LinkageError(owner.getName() + " has no constant " + name, missing);
    }
  }
}
