package io.github.rankgauge.mpi.internal;

import io.github.rankgauge.internal.Settings;
import io.github.rankgauge.memory.internal.DeviceBlock;
import io.github.rankgauge.natives.Binding;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The GPU whose addresses MPI gets, if the library is CUDA-aware. It is the first that comes: such
 * a library binds itself to the context that it first meets, and needs it in every later call.
 */
final class DirectDevice {
  private static final String SETTING = "cuda.aware";
  private static final Choice NONE = new Choice(-1, () -> {});

  private static volatile @Nullable Choice choice;

  private record Choice(int ordinal, Runnable contextSetter) {}

  private DirectDevice() {}

  /** Whether MPI can have this block's address. */
  static boolean has(DeviceBlock block) {
    Choice known = choice;
    return (known == null ? choose(block) : known).ordinal == block.ordinal();
  }

  /** For a thread that may move on a transfer which another has begun. */
  static void enter() {
    Choice known = choice;
    if (known != null) {
      known.contextSetter.run();
    }
  }

  private static synchronized Choice choose(DeviceBlock first) {
    Choice known = choice;
    if (known == null) {
      boolean aware =
          Settings.get(SETTING).map(DirectDevice::parse).orElseGet(Binding::isCudaAware);
      known = aware ? new Choice(first.ordinal(), first.contextSetter()) : NONE;
      choice = known;
    }
    return known;
  }

  private static boolean parse(String value) {
    return switch (value.toLowerCase(Locale.ROOT)) {
      case "true", "1" -> true;
      case "false", "0" -> false;
      default ->
          throw new IllegalArgumentException(
              Settings.variable(SETTING) + " is true or false, not '" + value + "'");
    };
  }
}
