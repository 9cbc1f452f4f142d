package mpjbuf;

import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;

/**
 * What {@code Pack} fills. Objects take no room in it, and are unpacked in the order in which they
 * were packed.
 */
public class Buffer {
  private final RawBuffer memory;
  private final ByteBuffer bytes;
  private final Deque<byte[]> objects = new ArrayDeque<>();

  public Buffer(RawBuffer memory, int offset, int capacity) {
    this.memory = memory;
    bytes = ByteBuffer.allocate(capacity - offset);
  }

  public Buffer(int capacity) {
    this(BufferFactory.create(capacity), 0, capacity);
  }

  public RawBuffer getStaticBuffer() {
    return memory;
  }

  public void clear() {
    objects.clear();
  }

  public void free() {
    clear();
  }

  /** For the package {@code mpi}. */
  public ByteBuffer packedBytes() {
    return bytes;
  }

  /** For the package {@code mpi}: each call's objects, serialized. */
  public Deque<byte[]> packedObjects() {
    return objects;
  }
}
