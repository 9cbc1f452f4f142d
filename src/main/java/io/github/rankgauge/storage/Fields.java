package io.github.rankgauge.storage;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The members of a JSON object, or the cells of a CSV row, in order. Unknown values are null. */
public final class Fields extends LinkedHashMap<String, @Nullable Object> {
  private static final long serialVersionUID = 1;

  public static Fields of(String key, @Nullable Object value) {
    return new Fields().with(key, value);
  }

  public Fields with(String key, @Nullable Object value) {
    put(key, value);
    return this;
  }

  /** As JSON on one line. */
  public String toJson() {
    return Trees.MAPPER.valueToTree(this).toString();
  }

  public Fields without(Predicate<@Nullable Object> unwanted) {
    values().removeIf(unwanted);
    return this;
  }

  public Fields with(Map<String, ? extends @Nullable Object> more) {
    putAll(more);
    return this;
  }
}
