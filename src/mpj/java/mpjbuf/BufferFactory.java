package mpjbuf;

/** Gives memory for packing. The collector frees it. */
public final class BufferFactory {
  private BufferFactory() {}

  public static RawBuffer create(int size) {
    return () -> size;
  }

  public static void destroy(RawBuffer buffer) {}
}
