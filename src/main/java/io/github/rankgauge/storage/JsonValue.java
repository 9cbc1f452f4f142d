package io.github.rankgauge.storage;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A value in a file. Asking it for what it is not throws, with its place in the file. */
public final class JsonValue {
  private final Path file;
  private final String place;
  private final JsonNode node;

  JsonValue(Path file, JsonNode top) {
    this(file, "", top);
  }

  private JsonValue(Path file, String place, JsonNode node) {
    this.file = file;
    this.place = place;
    this.node = node;
  }

  /** A member of this object, which may be absent. */
  public JsonValue get(String key) throws UnreadableFileException {
    require(node.isObject(), "an object");
    return new JsonValue(file, place.isEmpty() ? key : place + "." + key, node.path(key));
  }

  /** Whether this is missing or null. */
  public boolean isAbsent() {
    return node.isMissingNode() || node.isNull();
  }

  /** This object's members, in the file's order. */
  public Map<String, JsonValue> members() throws UnreadableFileException {
    require(node.isObject(), "an object");
    Map<String, JsonValue> members = new LinkedHashMap<>();
    for (Map.Entry<String, JsonNode> member : node.properties()) {
      members.put(member.getKey(), get(member.getKey()));
    }
    return members;
  }

  /** This array's elements. */
  public List<JsonValue> elements() throws UnreadableFileException {
    require(node.isArray(), "an array");
    List<JsonValue> elements = new ArrayList<>();
    for (JsonNode element : node) {
      elements.add(new JsonValue(file, place + "[" + elements.size() + "]", element));
    }
    return elements;
  }

  /** This string. */
  public String text() throws UnreadableFileException {
    require(node.isTextual(), "a string");
    return node.textValue();
  }

  /** This boolean. */
  public boolean truth() throws UnreadableFileException {
    require(node.isBoolean(), "true or false");
    return node.booleanValue();
  }

  /** This number, which may not be negative. */
  public double amount() throws UnreadableFileException {
    require(
        node.isNumber() && node.doubleValue() >= 0 && Double.isFinite(node.doubleValue()),
        "a number from 0 up");
    return node.doubleValue();
  }

  /** This whole number, which may not be negative. */
  public long count() throws UnreadableFileException {
    require(isCount(node), "a whole number from 0 up");
    return node.longValue();
  }

  /** This array of whole numbers from 0 to {@code largest}. */
  public long[] counts(long largest) throws UnreadableFileException {
    require(node.isArray(), "an array");
    long[] counts = new long[node.size()];
    for (int i = 0; i < counts.length; i++) {
      counts[i] = node.get(i).longValue();
      if (!isCount(node.get(i)) || counts[i] > largest) {
        throw elements().get(i).damage("is not a whole number from 0 to " + largest);
      }
    }
    return counts;
  }

  /** The exception for something wrong with this value, such as {@code is too long}. */
  public UnreadableFileException damage(String problem) {
    return new UnreadableFileException(file, "is damaged: " + place + " " + problem);
  }

  private void require(boolean holds, String expected) throws UnreadableFileException {
    if (!holds) {
      throw damage(node.isMissingNode() ? "is missing" : "is not " + expected);
    }
  }

  private static boolean isCount(JsonNode value) {
    return value.canConvertToExactIntegral() && value.canConvertToLong() && value.longValue() >= 0;
  }
}
