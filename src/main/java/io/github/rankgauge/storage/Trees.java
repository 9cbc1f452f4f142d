package io.github.rankgauge.storage;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.POJONode;
import java.io.IOException;
import java.util.Arrays;

/**
 * Jackson's trees, except that an array of whole numbers is one {@code long[]}. A large run is tens
 * of millions of those, and a node for each would take four times the memory.
 */
final class Trees {
  static final ObjectMapper MAPPER =
      new ObjectMapper().disable(SerializationFeature.FLUSH_AFTER_WRITE_VALUE);

  /** Collects each array's numbers in turn, so that only their final copy is allocated. */
  private long[] scratch = new long[16];

  private Trees() {}

  /** Reads the value that begins at the parser's token. The parser limits the depth. */
  static JsonNode read(JsonParser parser) throws IOException {
    return new Trees().readValue(parser);
  }

  /** The numbers of such an array; none for any other node. */
  static long[] numbersOf(JsonNode node) {
    return node instanceof POJONode packed ? (long[]) packed.getPojo() : new long[0];
  }

  /** Such an array with a node for each number, and any other node as it is. */
  static JsonNode unpacked(JsonNode node) {
    return node.isPojo() ? arrayOf(numbersOf(node)) : node;
  }

  private JsonNode readValue(JsonParser parser) throws IOException {
    return switch (parser.currentToken()) {
      case START_OBJECT -> readObject(parser);
      case START_ARRAY -> readArray(parser);
      default -> MAPPER.readTree(parser);
    };
  }

  private JsonNode readObject(JsonParser parser) throws IOException {
    ObjectNode object = MAPPER.createObjectNode();
    while (parser.nextToken() == JsonToken.FIELD_NAME) {
      String key = parser.currentName();
      parser.nextToken();
      object.set(key, readValue(parser));
    }
    return object;
  }

  private JsonNode readArray(JsonParser parser) throws IOException {
    int count = 0;
    JsonToken token = parser.nextToken();
    while (token == JsonToken.VALUE_NUMBER_INT
        && parser.getNumberType() != JsonParser.NumberType.BIG_INTEGER) {
      if (count == scratch.length) {
        scratch = Arrays.copyOf(scratch, 2 * count);
      }
      scratch[count++] = parser.getLongValue();
      token = parser.nextToken();
    }
    long[] numbers = Arrays.copyOf(scratch, count);
    if (token == JsonToken.END_ARRAY) {
      return new POJONode(numbers);
    }
    ArrayNode array = arrayOf(numbers);
    for (; token != JsonToken.END_ARRAY; token = parser.nextToken()) {
      array.add(readValue(parser));
    }
    return array;
  }

  private static ArrayNode arrayOf(long[] numbers) {
    ArrayNode array = MAPPER.createArrayNode();
    Arrays.stream(numbers).forEach(array::add);
    return array;
  }
}
