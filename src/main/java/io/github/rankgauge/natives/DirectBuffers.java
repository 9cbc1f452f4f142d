package io.github.rankgauge.natives;

import java.nio.Buffer;
import java.nio.ByteBuffer;
import org.bytedeco.javacpp.Pointer;

/** Between addresses and NIO. */
public final class DirectBuffers {
  private DirectBuffers() {}

  /**
   * A buffer in native byte order over memory that the caller keeps alive. It has at least a byte.
   */
  public static ByteBuffer at(long address, int bytes) {
    return new Pointer(new Address(address)).capacity(Math.max(bytes, 1)).asByteBuffer();
  }

  /** An address as the presets take it. */
  public static Pointer pointerTo(long address) {
    return new Address(address);
  }

  /** The address of a direct buffer whose position is 0. */
  public static long addressOf(Buffer direct) {
    NativeLibraries.loadCore();
    return new Pointer(direct).address();
  }

  private static final class Address extends Pointer {
    Address(long value) {
      address = value;
    }
  }

  /** Copies memory that native code has allocated for Java, and frees it. */
  public static byte[] takeBytes(long address, long length) {
    try {
      byte[] bytes = new byte[Math.toIntExact(length)];
      at(address, bytes.length).get(bytes);
      return bytes;
    } finally {
      Boot.freeMemory(address);
    }
  }
}
