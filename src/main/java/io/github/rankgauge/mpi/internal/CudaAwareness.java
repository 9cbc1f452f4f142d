package io.github.rankgauge.mpi.internal;

import io.github.rankgauge.internal.Settings;
import io.github.rankgauge.natives.Binding;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Whether the MPI library takes a device's addresses. It is asked when the first one comes. */
final class CudaAwareness {
  private static final String SETTING = "cuda.aware";

  private static volatile @Nullable Boolean known;

  private CudaAwareness() {}

  static boolean holds() {
    Boolean aware = known;
    if (aware == null) {
      aware = Settings.get(SETTING).map(CudaAwareness::parse).orElseGet(Binding::isCudaAware);
      known = aware;
    }
    return aware;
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
