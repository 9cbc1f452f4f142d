package io.github.rankgauge.storage;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Path;

/**
 * A kind of versioned JSON file.
 *
 * @param name the value of the key {@code format}
 * @param version the {@code formatVersion} that is written, and the newest that is read
 */
public record FileFormat(String name, int version) {
  /** Opens a file of this format, and returns its top object. */
  public JsonValue read(Path file) throws UnreadableFileException {
    String expected = "a " + name + " file";
    JsonValue top = JsonFile.read(file, expected);
    if (!describes(top)) {
      throw top.refusal("is not " + expected + ": its key format says otherwise, or is missing");
    }
    return top;
  }

  /** Whether a file's top object is of this format. It throws for a version that is too new. */
  public boolean describes(JsonValue top) throws UnreadableFileException {
    if (!top.get("format").is(name)) {
      return false;
    }
    long found = top.get("formatVersion").count();
    if (found > version) {
      throw top.refusal(
          "has formatVersion %s, and this Rankgauge reads up to %s: upgrade it"
              .formatted(found, version));
    }
    return true;
  }

  /**
   * Begins a document of this format. Closing the generator ends it, and leaves the writer open.
   */
  public JsonGenerator begin(Writer out) throws IOException {
    JsonGenerator json = JsonFile.begin(out);
    json.writeStringField("format", name);
    json.writeNumberField("formatVersion", version);
    return json;
  }

  /** Writes a whole document of this format, and leaves the writer open. */
  public void write(Writer out, Fields members) throws IOException {
    JsonFile.write(out, Fields.of("format", name).with("formatVersion", version).with(members));
  }
}
