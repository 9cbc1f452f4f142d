package io.github.rankgauge.mpi;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;

/**
 * Turns objects into bytes and back; see {@link Comm#setCodec}. It never sees null, a string or an
 * array of primitives on its own, which take a faster way. Threads that call MPI at once share it.
 */
public interface Codec {
  /** Java's serialization, under the JVM's filter {@code jdk.serialFilter}. It is the default. */
  Codec JAVA = new JavaCodec();

  /** Writes one object, and leaves nothing in a buffer of its own. */
  void write(Object value, OutputStream out) throws IOException;

  /** Reads what {@link #write} has written. */
  Object read(InputStream in) throws IOException, ClassNotFoundException;
}
