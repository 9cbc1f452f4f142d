package io.github.rankgauge.tune;

import io.github.rankgauge.internal.IoErrors;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The tuner's settings as typed: those of an INI file, and the flags that override them. */
public final class Options {
  private static final int MOST_BYTES = 1 << 20;
  private static final Pattern QUOTED = Pattern.compile("\"([^\"]*)\"\\s*([;#].*)?");
  private static final List<String> KEYS =
      List.of(
          "collectives",
          "message_sizes",
          "geometry_sizes",
          "iterations",
          "output_file",
          "diagnostics",
          "verbose",
          "checkpoint");

  private final Map<String, Value> values = new HashMap<>();

  /** {@code place} is a flag, or a file and a line. */
  record Value(String text, String place) {
    IllegalArgumentException wrong(String problem) {
      return new IllegalArgumentException(place + ": " + problem);
    }

    List<String> items() {
      List<String> items =
          Arrays.stream(text.split(",", -1))
              .map(String::strip)
              .filter(item -> !item.isEmpty())
              .toList();
      if (items.isEmpty()) {
        throw wrong("the list is empty");
      }
      return items;
    }

    int number(String item, int least, int most, String what) {
      if (!item.matches("[0-9]{1,9}")
          || Integer.parseInt(item) < least
          || Integer.parseInt(item) > most) {
        throw wrong(what + " is from " + least + " to " + most + ", not '" + item + "'");
      }
      return Integer.parseInt(item);
    }
  }

  /** With nothing set. */
  public Options() {}

  /** Takes the keys of an INI file. Throws {@link IllegalArgumentException} for a wrong one. */
  public void read(Path file) {
    List<String> lines = textOf(file).replace('\u00a0', ' ').lines().map(String::strip).toList();
    for (int i = 0; i < lines.size(); i++) {
      if (lines.get(i).isEmpty() || ";#[".indexOf(lines.get(i).charAt(0)) >= 0) {
        continue;
      }
      String[] parts = lines.get(i).split("\\s*=\\s*", 2);
      String key = parts[0].toLowerCase(Locale.ROOT);
      Value value = new Value(bare(parts[parts.length - 1]), file + ", line " + (i + 1));
      if (parts.length < 2) {
        throw value.wrong("this is not KEY = VALUE");
      } else if (!KEYS.contains(key)) {
        throw value.wrong(
            "there is no key '" + parts[0] + "'; there are " + String.join(", ", KEYS));
      }
      Value earlier = values.put(key, value);
      if (earlier != null && !earlier.text().equals(value.text())) {
        throw value.wrong(key + " has another value in " + earlier.place());
      }
    }
  }

  /** Takes a flag's value, if it was given. */
  public void override(String key, String flag, @Nullable String text) {
    if (text != null) {
      values.put(key, new Value(text.strip(), flag));
    }
  }

  /** A key with no value counts as unset, as in pami_tune's sample file. */
  Optional<Value> get(String key) {
    return Optional.ofNullable(values.get(key))
        .filter(value -> !value.text().isEmpty() || value.place().startsWith("-"));
  }

  /** A value without its quotes, or the comment after it. */
  private static String bare(String value) {
    Matcher quoted = QUOTED.matcher(value);
    return quoted.matches() ? quoted.group(1) : value.split("(^|\\s)[;#]", 2)[0].strip();
  }

  private static String textOf(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      byte[] bytes = in.readNBytes(MOST_BYTES + 1);
      if (bytes.length > MOST_BYTES) {
        throw new IllegalArgumentException(file + " is past the limit of 1 MiB");
      }
      return StandardCharsets.UTF_8
          .newDecoder()
          .decode(ByteBuffer.wrap(bytes))
          .toString()
          .replaceFirst("^\\uFEFF", "");
    } catch (CharacterCodingException foreign) {
      throw new IllegalArgumentException(file + " is not text in UTF-8", foreign);
    } catch (IOException failure) {
      throw new IllegalArgumentException(
          file + " cannot be read: " + IoErrors.of(failure), failure);
    }
  }
}
