package io.github.rankgauge.report.export;

import io.github.rankgauge.profile.Profile;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPOutputStream;

/**
 * A profile's sums over the ranks as pprof's gzipped protocol buffer. The numbers are its fields'.
 */
public final class Pprof {
  private Pprof() {}

  /** Leaves the stream open. */
  public static void write(Profile profile, OutputStream out) throws IOException {
    GZIPOutputStream zipped = new GZIPOutputStream(out, 1 << 16);
    Message top = new Message();
    boolean isTime = profile.isTime();
    List<String> strings =
        new ArrayList<>(
            List.of("", isTime ? "time" : profile.unit(), isTime ? profile.unit() : "count"));
    top.bytes(1, new Message().number(1, 1).number(2, 2));
    // A frame's string, function and location share one number.
    Map<String, Integer> ids = new HashMap<>();
    for (int node : ProfileExports.sampled(profile)) {
      Message locations = new Message();
      List<String> stack = ProfileExports.stackOf(profile, node);
      for (int i = stack.size() - 1; i >= 0; i--) {
        int id = ids.computeIfAbsent(stack.get(i), unseen -> strings.size());
        if (id == strings.size()) {
          strings.add(stack.get(i));
          top.bytes(4, new Message().number(1, id).bytes(4, new Message().number(1, id)));
          top.bytes(5, new Message().number(1, id).number(2, id));
        }
        locations.varint(id);
      }
      top.bytes(2, new Message().bytes(1, locations).number(2, profile.exclusive(node).sum()));
      top.moveTo(zipped);
    }
    for (String string : strings) {
      Message text = new Message();
      text.writeBytes(string.getBytes(StandardCharsets.UTF_8));
      top.bytes(6, text);
    }
    top.moveTo(zipped);
    zipped.finish();
  }

  private static final class Message extends ByteArrayOutputStream {
    Message number(int field, long value) {
      varint(field * 8L);
      varint(value);
      return this;
    }

    Message bytes(int field, Message contents) {
      varint(field * 8L + 2);
      varint(contents.count);
      write(contents.buf, 0, contents.count);
      return this;
    }

    void varint(long value) {
      long rest = value;
      for (; rest >= 0x80; rest >>= 7) {
        write((int) (rest & 0x7F) | 0x80);
      }
      write((int) rest);
    }

    void moveTo(OutputStream out) throws IOException {
      writeTo(out);
      reset();
    }
  }
}
