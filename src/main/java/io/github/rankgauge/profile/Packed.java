package io.github.rankgauge.profile;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;

/**
 * The frame of a packed buffer: its kind, a version, the contents and a checksum, all
 * little-endian. The probe writes the same; see stacks/packed_tree.h.
 */
final class Packed {
  static final int TREE = 0x54434752;
  static final int ADDRESSES = 0x54414752;
  static final int METRIC = 0x4D434752;

  private static final int VERSION = 1;
  private static final int FRAME_BYTES = 2 * Integer.BYTES + Long.BYTES;

  private Packed() {}

  static ByteBuffer begin(int kind, long contentBytes) {
    if (contentBytes > Integer.MAX_VALUE - 2 * FRAME_BYTES) {
      throw new IllegalArgumentException("The profile is past the limit of 2 GiB in one message");
    }
    return ByteBuffer.allocate((int) contentBytes + FRAME_BYTES)
        .order(ByteOrder.LITTLE_ENDIAN)
        .putInt(kind)
        .putInt(VERSION);
  }

  @SuppressWarnings("ByteBufferBackingArray")
  static byte[] end(ByteBuffer buffer) {
    return buffer.putLong(checksum(buffer.array())).array();
  }

  static boolean isOfKind(int kind, byte[] packed) {
    return packed.length >= FRAME_BYTES
        && ByteBuffer.wrap(packed).order(ByteOrder.LITTLE_ENDIAN).getInt() == kind;
  }

  /** The contents, once the frame has been verified. */
  static ByteBuffer open(int kind, byte[] packed) {
    ByteBuffer buffer = ByteBuffer.wrap(packed).order(ByteOrder.LITTLE_ENDIAN);
    require(packed.length >= FRAME_BYTES && buffer.getInt() == kind, "it is of another kind");
    require(buffer.getInt() == VERSION, "it is of another version");
    require(
        buffer.getLong(packed.length - Long.BYTES) == checksum(packed), "its checksum is wrong");
    return buffer.limit(packed.length - Long.BYTES);
  }

  /** Reads the number of some items, for which there must be bytes left. */
  static int count(ByteBuffer buffer, long bytesOfEach) {
    require(buffer.remaining() >= Integer.BYTES, "it ends early");
    int count = buffer.getInt();
    require(count >= 0 && count * bytesOfEach <= buffer.remaining(), "a count exceeds its length");
    return count;
  }

  static String[] strings(ByteBuffer in) {
    String[] strings = new String[count(in, Integer.BYTES)];
    for (int i = 0; i < strings.length; i++) {
      byte[] utf8 = new byte[count(in, 1)];
      in.get(utf8);
      strings[i] = new String(utf8, StandardCharsets.UTF_8);
    }
    return strings;
  }

  static void require(boolean holds, String otherwise) {
    if (!holds) {
      throw new IllegalArgumentException("The packed profile is damaged: " + otherwise);
    }
  }

  /** FNV-1a. */
  private static long checksum(byte[] packed) {
    long hash = 0xCBF29CE484222325L;
    for (int i = 0; i < packed.length - Long.BYTES; i++) {
      hash = (hash ^ (packed[i] & 0xFF)) * 0x100000001B3L;
    }
    return hash;
  }
}
