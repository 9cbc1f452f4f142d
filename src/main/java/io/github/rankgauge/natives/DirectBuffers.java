package io.github.rankgauge.natives;

import java.nio.ByteBuffer;
import org.bytedeco.javacpp.Pointer;

/** Views native memory through NIO. */
public final class DirectBuffers {
  private DirectBuffers() {}

  /** A buffer in native byte order over memory that the caller keeps alive. */
  public static ByteBuffer at(long address, int bytes) {
    return new Pointer(new Address(address)).capacity(bytes).asByteBuffer();
  }

  private static final class Address extends Pointer {
    Address(long value) {
      address = value;
    }
  }
}
