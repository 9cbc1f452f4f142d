package mpi;

import io.github.rankgauge.mpi.Codec;
import io.github.rankgauge.mpi.ErrorClass;
import io.github.rankgauge.mpi.MpiException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * The values that a communicator, a window or a datatype keeps by key. Each is stored as a copy.
 */
final class Attributes {
  private static final AtomicInteger NEXT_KEY = new AtomicInteger(12);
  private static final Set<Integer> KEYS = ConcurrentHashMap.newKeySet();

  private final Map<Integer, byte[]> values = new ConcurrentHashMap<>();

  static int createKey() throws MPIException {
    MPI.mpi();
    int key = NEXT_KEY.getAndIncrement();
    KEYS.add(key);
    return key;
  }

  static void freeKey(int key) throws MPIException {
    MPI.run(() -> KEYS.remove(checked(key)));
  }

  void set(int key, @Nullable Object value) throws MPIException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try {
      Codec.JAVA.write(new Object[] {value}, bytes);
    } catch (IOException unwritable) {
      throw new MPIException(unwritable);
    }
    values.put(checked(key), bytes.toByteArray());
  }

  @Nullable Object get(int key) throws MPIException {
    byte[] bytes = values.get(key);
    if (bytes == null) {
      checked(key);
      return null;
    }
    try {
      return ((Object[]) Codec.JAVA.read(new ByteArrayInputStream(bytes)))[0];
    } catch (IOException | ClassNotFoundException unreadable) {
      throw new MPIException(unreadable);
    }
  }

  void delete(int key) {
    if (values.remove(key) == null) {
      checked(key);
    }
  }

  void copyTo(Attributes other) {
    other.values.putAll(values);
  }

  private static int checked(int key) {
    if (!KEYS.contains(key)) {
      throw new MpiException("There is no key " + key, ErrorClass.KEYVAL);
    }
    return key;
  }
}
