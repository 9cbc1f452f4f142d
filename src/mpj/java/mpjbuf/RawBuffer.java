package mpjbuf;

/** Memory for a {@link Buffer}. */
public interface RawBuffer {
  int capacity();
}
