package io.github.rankgauge.storage;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import com.fasterxml.jackson.databind.JsonNode;
import io.github.rankgauge.internal.IoErrors;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;

/** Reads and writes JSON files of any kind, within the limits that all of them share. */
public final class JsonFile {
  private static final long MAX_BYTES = 1L << 30;
  private static final int MAX_NESTING = 100;
  private static final int MAX_KEY_BYTES = 1 << 20;
  private static final String PAST_LIMITS =
      "is past the limits of 1 GiB, 100 levels of nesting and 1 MiB in a key";

  private static final JsonFactory JSON =
      JsonFactory.builder()
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxDocumentLength(MAX_BYTES)
                  .maxNestingDepth(MAX_NESTING)
                  .maxNameLength(MAX_KEY_BYTES)
                  .build())
          .build();

  private interface Source {
    InputStream open() throws IOException;
  }

  private JsonFile() {}

  /**
   * A file's top object. {@code expected} names what it should be, such as {@code a run file}, for
   * one that is no JSON object.
   */
  public static JsonValue read(Path file, String expected) throws UnreadableFileException {
    if (file.toFile().length() > MAX_BYTES) {
      throw new UnreadableFileException(file, PAST_LIMITS);
    }
    return new JsonValue(file, parse(file, expected, () -> Files.newInputStream(file)));
  }

  /** The top object of a text in memory. Errors name the file that the text comes from. */
  public static JsonValue parse(Path origin, byte[] text) throws UnreadableFileException {
    return new JsonValue(origin, parse(origin, "JSON", () -> new ByteArrayInputStream(text)));
  }

  /** Begins a top object. Closing the generator ends it, and leaves the writer open. */
  public static JsonGenerator begin(Writer out) throws IOException {
    JsonGenerator json = JSON.createGenerator(out);
    json.setPrettyPrinter(
        new DefaultPrettyPrinter(
            Separators.createDefaultInstance()
                .withObjectFieldValueSpacing(Separators.Spacing.AFTER)));
    json.writeStartObject();
    return json;
  }

  /** Writes a whole document and a line break. Values may be records, maps, lists or arrays. */
  public static void write(Writer out, Fields members) throws IOException {
    try (JsonGenerator json = begin(out)) {
      writeMembers(json, members);
    }
    out.write('\n');
  }

  /** Adds members to the object that the generator is writing. */
  public static void writeMembers(JsonGenerator json, Fields members) throws IOException {
    for (var member : members.entrySet()) {
      json.writeFieldName(member.getKey());
      Trees.MAPPER.writeValue(json, member.getValue());
    }
  }

  private static JsonNode parse(Path file, String expected, Source source)
      throws UnreadableFileException {
    try (InputStream bytes = source.open();
        JsonParser parser = JSON.createParser(bytes)) {
      expectObject(file, expected, parser);
      JsonNode top = readTree(file, parser);
      if (parser.nextToken() != null) {
        throw new UnreadableFileException(
            file, "goes on after its end" + place(parser.currentTokenLocation()));
      }
      return top;
    } catch (UnreadableFileException explained) {
      throw explained;
    } catch (StreamConstraintsException tooLarge) {
      throw new UnreadableFileException(file, PAST_LIMITS);
    } catch (JsonProcessingException malformed) {
      throw new UnreadableFileException(
          file,
          "is not valid JSON"
              + place(malformed.getLocation())
              + ": "
              + malformed.getOriginalMessage());
    } catch (IOException failure) {
      throw new UnreadableFileException(file, "cannot be read: " + IoErrors.of(failure));
    }
  }

  private static void expectObject(Path file, String expected, JsonParser parser)
      throws IOException {
    try {
      if (parser.nextToken() == null) {
        throw new UnreadableFileException(file, "is empty");
      }
    } catch (JsonProcessingException notJson) {
      throw new UnreadableFileException(file, "is not " + expected);
    }
    if (!parser.isExpectedStartObjectToken()) {
      throw new UnreadableFileException(file, "is not " + expected);
    }
  }

  private static JsonNode readTree(Path file, JsonParser parser) throws IOException {
    try {
      return Trees.read(parser);
    } catch (JsonParseException malformed) {
      // Jackson reports a cut within a word or a number as a bad token, having read to the end.
      long length = file.toFile().length();
      if (malformed.getOriginalMessage().startsWith("Unexpected end-of-input")
          || (length > 0 && parser.currentLocation().getByteOffset() >= length)) {
        throw new UnreadableFileException(file, "is truncated" + place(malformed.getLocation()));
      }
      throw malformed;
    }
  }

  private static String place(JsonLocation location) {
    return " at line " + location.getLineNr();
  }
}
