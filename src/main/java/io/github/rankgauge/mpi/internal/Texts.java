package io.github.rankgauge.mpi.internal;

import io.github.rankgauge.natives.Binding;
import io.github.rankgauge.natives.DirectBuffers;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntFunction;

/**
 * Lists of strings for the binding, as jni/mpi/texts.h reads them, and the strings that it gives.
 */
public final class Texts {
  private static final int LONGEST_NAME = 63;

  private final Session session;
  private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();

  /** None yet. */
  public Texts(Session session) {
    this.session = session;
  }

  /** A list of one name, which every library keeps whole. */
  public static byte[] ofName(Session session, String name) {
    byte[] list = new Texts(session).add(name).bytes();
    if (name.getBytes(StandardCharsets.UTF_8).length > LONGEST_NAME) {
      throw session.refusal("a name has at most " + LONGEST_NAME + " bytes");
    }
    return list;
  }

  /** Adds a list. */
  public Texts add(String... texts) {
    write(String.valueOf(texts.length));
    for (String text : texts) {
      if (text == null) {
        throw new NullPointerException(session.explain("a string is null"));
      } else if (text.indexOf(0) >= 0) {
        throw session.refusal("a string has the character U+0000");
      }
      write(text);
    }
    return this;
  }

  /** Adds a list of keys and values in turn. */
  public Texts add(Map<String, String> hints) {
    if (hints == null) {
      throw new NullPointerException(session.explain("the hints are null"));
    }
    List<String> pairs = new ArrayList<>();
    hints.forEach((key, value) -> Collections.addAll(pairs, key, value));
    add(pairs.toArray(String[]::new));
    for (int i = 0; i < pairs.size(); i++) {
      int longest = Binding.longestHint(i % 2 == 0);
      if (pairs.get(i).isBlank()
          || pairs.get(i).getBytes(StandardCharsets.UTF_8).length > longest) {
        throw session.refusal(
            "the %s of the hint '%s' must have 1 to %d bytes"
                .formatted(i % 2 == 0 ? "key" : "value", pairs.get(i - i % 2), longest));
      }
    }
    return this;
  }

  /** All of the lists. */
  public byte[] bytes() {
    return bytes.toByteArray();
  }

  /** The text that a call of the binding gives. */
  public static String resultOf(Call call, ToIntFunction<long[]> ask) {
    long[] text = new long[2];
    call.check(ask.applyAsInt(text));
    return new String(DirectBuffers.takeBytes(text[0], text[1]), StandardCharsets.UTF_8);
  }

  /** The hints in use, of a communicator, a window or a file. */
  public static Map<String, String> hintsOf(Call call, int kind, long handle) {
    String[] pairs = resultOf(call, text -> Binding.hintsOf(kind, handle, text)).split("\0", -1);
    Map<String, String> hints = new LinkedHashMap<>();
    for (int i = 0; i + 1 < pairs.length; i += 2) {
      hints.put(pairs[i], pairs[i + 1]);
    }
    return Collections.unmodifiableMap(hints);
  }

  private void write(String text) {
    bytes.writeBytes(text.getBytes(StandardCharsets.UTF_8));
    bytes.write(0);
  }
}
