package io.github.rankgauge.internal;

import java.util.Locale;
import java.util.Optional;

/** Every setting is a system property {@code rankgauge.x.y}, or else {@code RANKGAUGE_X_Y}. */
public final class Settings {
  private Settings() {}

  /** The value of the setting {@code x.y}; a blank one counts as unset. */
  public static Optional<String> get(String name) {
    return Optional.ofNullable(
            System.getProperty("rankgauge." + name, System.getenv(variable(name))))
        .map(String::strip)
        .filter(value -> !value.isEmpty());
  }

  /** The name of a setting's environment variable. */
  public static String variable(String name) {
    return "RANKGAUGE_" + name.toUpperCase(Locale.ROOT).replace('.', '_');
  }
}
