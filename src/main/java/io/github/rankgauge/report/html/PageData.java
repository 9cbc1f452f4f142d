package io.github.rankgauge.report.html;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.StringWriter;
import java.util.stream.DoubleStream;
import java.util.zip.DeflaterOutputStream;

/** Data for a page's scripts, as JSON in which no tag can begin. */
final class PageData {
  private static final JsonFactory JSON = new JsonFactory();

  private PageData() {}

  /** Writes the members of an object. */
  interface Members {
    void writeTo(JsonGenerator json) throws IOException;
  }

  static String markup(Members members) throws IOException {
    StringWriter text = new StringWriter();
    try (JsonGenerator json = JSON.createGenerator(text)) {
      json.writeStartObject();
      members.writeTo(json);
      json.writeEndObject();
    }
    return "<script type=\"application/json\">"
        + text.toString().replace("<", "\\u003c")
        + "</script>";
  }

  /**
   * Numbers for {@code unpack} in page.js. The lowest bytes of all come first, then the next, as
   * far as any has one, since equal bytes compress well.
   */
  static byte[] packed(int[] numbers) throws IOException {
    int bits = 1;
    for (int number : numbers) {
      bits |= number;
    }
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream out = new DeflaterOutputStream(bytes)) {
      byte[] plane = new byte[numbers.length];
      for (int shift = 0; shift < Integer.SIZE && bits >>> shift != 0; shift += Byte.SIZE) {
        for (int i = 0; i < plane.length; i++) {
          plane[i] = (byte) (numbers[i] >>> shift);
        }
        out.write(plane);
      }
    }
    return bytes.toByteArray();
  }

  /** Likewise, as the bits of floats. */
  static byte[] packed(DoubleStream numbers) throws IOException {
    return packed(numbers.mapToInt(number -> Float.floatToIntBits((float) number)).toArray());
  }
}
