package io.github.rankgauge.storage;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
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

  /** This object, or an empty one if it is absent. */
  public JsonValue orEmpty() {
    return isAbsent() ? new JsonValue(file, place, JsonNodeFactory.instance.objectNode()) : this;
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
    JsonNode array = Trees.unpacked(node);
    require(array.isArray(), "an array");
    List<JsonValue> elements = new ArrayList<>();
    for (JsonNode element : array) {
      elements.add(new JsonValue(file, place + "[" + elements.size() + "]", element));
    }
    return elements;
  }

  /** The same, or none if it is absent. */
  public List<JsonValue> elementsOrNone() throws UnreadableFileException {
    return isAbsent() ? List.of() : elements();
  }

  /** This array of strings, which may be absent. */
  public List<String> texts() throws UnreadableFileException {
    List<String> texts = new ArrayList<>();
    for (JsonValue element : elementsOrNone()) {
      texts.add(element.text());
    }
    return texts;
  }

  /** This string. */
  public String text() throws UnreadableFileException {
    require(node.isTextual(), "a string");
    return node.textValue();
  }

  /** This string, which may be absent. */
  public String textOr(String otherwise) throws UnreadableFileException {
    return isAbsent() ? otherwise : text();
  }

  /** Whether this is that string. */
  public boolean is(String text) {
    return text.equals(node.textValue());
  }

  /** Whether this is a number below 0. */
  public boolean isNegative() {
    return node.doubleValue() < 0;
  }

  /** This boolean. */
  public boolean truth() throws UnreadableFileException {
    require(node.isBoolean(), "true or false");
    return node.booleanValue();
  }

  /** The same, or {@code otherwise} if it is absent. */
  public boolean truthOr(boolean otherwise) throws UnreadableFileException {
    return isAbsent() ? otherwise : truth();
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

  /** This whole number, which may be absent. */
  public long countOr(long otherwise) throws UnreadableFileException {
    return isAbsent() ? otherwise : count();
  }

  /** This array of whole numbers from 0 to {@code largest}. */
  public long[] counts(long largest) throws UnreadableFileException {
    long[] counts =
        node.isPojo()
            ? Trees.numbersOf(node)
            : elements().stream()
                .mapToLong(element -> isCount(element.node) ? element.node.longValue() : -1)
                .toArray();
    for (int i = 0; i < counts.length; i++) {
      if (counts[i] < 0 || counts[i] > largest) {
        throw elements().get(i).damage("is not a whole number from 0 to " + largest);
      }
    }
    return counts;
  }

  /** The file that it is from. */
  public Path file() {
    return file;
  }

  /** This value as JSON on one line. */
  public String toJson() {
    return node.toString();
  }

  /** The exception for the whole file; {@code problem} follows its name. */
  public UnreadableFileException refusal(String problem) {
    return new UnreadableFileException(file, problem);
  }

  /** The exception for something wrong with this value, such as {@code is too long}. */
  public UnreadableFileException damage(String problem) {
    return refusal("is damaged: " + place + " " + problem);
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
