package io.github.rankgauge.mpi;

import io.github.rankgauge.internal.Printable;
import io.github.rankgauge.memory.internal.ArrayCopies;
import io.github.rankgauge.memory.internal.Primitive;
import io.github.rankgauge.memory.internal.Span;
import io.github.rankgauge.mpi.internal.Session;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/**
 * An object as an array of primitives. A message is that array, padded to whole longs, with three
 * bytes at its end: the padding's length, the kind, and a mark. An object that cannot be written
 * travels as the reason, so that its receivers throw and do not wait.
 */
final class EncodedObject {
  /** The longest message. */
  static final int MOST_BYTES = Integer.MAX_VALUE - 15;

  private static final Primitive[] PRIMITIVES = Primitive.values();

  // The kinds below these are the primitives' ordinals.
  private static final int NULL = 8;
  private static final int LATIN_1 = 9;
  private static final int UTF_16 = 10;
  private static final int BY_CODEC = 11;
  private static final int FAILURE = 12;

  private static final byte MARK = (byte) 0xB7;
  private static final int TRAILER = 3;
  private static final int LONGEST_REASON = 300;

  private final int kind;
  private final Object array;

  /** Why it could not be written on this rank. */
  private final @Nullable MpiException failure;

  private EncodedObject(int kind, Object array, @Nullable MpiException failure) {
    this.kind = kind;
    this.array = array;
    this.failure = failure;
  }

  /** It never throws for the object's sake; see {@link #throwIfFailed}. */
  static EncodedObject of(Outcome object, Codec codec, Session session) {
    if (object.failure() != null) {
      return ofFailure(object.failure());
    }
    Object value = object.value();
    try {
      EncodedObject encoded = encode(value, codec);
      if (encoded.bytes() > MOST_BYTES) {
        throw new IOException("it takes 2 GiB or more. Send it in pieces, or as a Buffer");
      }
      return encoded;
    } catch (Throwable cause) {
      String type = value == null ? "null" : value.getClass().getTypeName();
      return ofFailure(
          new MpiException(session.explain("the " + type + " cannot be written: " + cause), cause));
    }
  }

  /** The message in some bytes. It never throws for the object's sake. */
  static Outcome read(
      Span bytes, long from, long length, int sender, Codec codec, Session session) {
    return read(bytes, from, length, sender, codec, session, null);
  }

  /** Into a spare array, if that has the right shape. */
  static Outcome read(
      Span bytes,
      long from,
      long length,
      int sender,
      Codec codec,
      Session session,
      @Nullable Object spare) {
    if (sender == Comm.NO_RANK) {
      return Outcome.of(null, session);
    }
    try {
      int kind =
          length < Long.BYTES || byteAt(bytes, from + length - 1) != MARK
              ? -1
              : byteAt(bytes, from + length - 2);
      long used = kind < 0 ? -1 : length - TRAILER - byteAt(bytes, from + length - TRAILER);
      if (kind < 0 || kind > FAILURE || used < 0 || used > Math.min(length, MOST_BYTES)) {
        throw new IOException("the message was not sent as an object");
      }
      Primitive layout = layoutOf(kind);
      int size = (int) (used / layout.bytes());
      Object array =
          spare != null
                  && spare.getClass().componentType() == layout.type()
                  && Array.getLength(spare) == size
              ? spare
              : Array.newInstance(layout.type(), size);
      ArrayCopies.toArray(bytes, from, layout, array);
      return kind == FAILURE
          ? Outcome.failed(
              new MpiException(
                  session.explain(
                      "no object has come, since "
                          + new String((byte[]) array, StandardCharsets.UTF_8))),
              session)
          : Outcome.of(decode(kind, array, codec), session);
    } catch (Throwable cause) {
      return Outcome.failed(
          new MpiException(
              session.explain("the object from rank " + sender + " cannot be read: " + cause),
              cause),
          session);
    }
  }

  /** The message's length, which is whole longs. */
  long bytes() {
    return (used() + TRAILER + Long.BYTES - 1) & -Long.BYTES;
  }

  /** From a multiple of eight on. */
  void copyTo(Span bytes, long from) {
    long end = from + bytes();
    ArrayCopies.fromArray(bytes, from, layoutOf(kind), array);
    // A pool's memory holds an earlier message, which must not travel along.
    for (long at = from + used(); at < end - TRAILER; at++) {
      setByte(bytes, at, 0);
    }
    setByte(bytes, end - TRAILER, (int) (bytes() - TRAILER - used()));
    setByte(bytes, end - 2, kind);
    setByte(bytes, end - 1, MARK);
  }

  /** To be called once the message is on its way. */
  void throwIfFailed() {
    if (failure != null) {
      throw failure;
    }
  }

  /** Nothing, or why it could not be written. */
  Outcome outcomeOfSender(Session session) {
    return new Outcome(null, failure, session);
  }

  private long used() {
    return (long) Array.getLength(array) * layoutOf(kind).bytes();
  }

  private static EncodedObject ofFailure(MpiException failure) {
    String reason = Printable.shortened(String.valueOf(failure.getMessage()), LONGEST_REASON);
    return new EncodedObject(FAILURE, ("on " + reason).getBytes(StandardCharsets.UTF_8), failure);
  }

  private static EncodedObject encode(@Nullable Object value, Codec codec) throws IOException {
    if (value == null) {
      return new EncodedObject(NULL, new byte[0], null);
    } else if (value instanceof String text) {
      // Not UTF-8, which would replace half of a surrogate pair.
      return isLatin1(text)
          ? new EncodedObject(LATIN_1, text.getBytes(StandardCharsets.ISO_8859_1), null)
          : new EncodedObject(UTF_16, text.toCharArray(), null);
    }
    Class<?> element = value.getClass().componentType();
    if (element != null && element.isPrimitive()) {
      return new EncodedObject(Primitive.of(element).orElseThrow().ordinal(), value, null);
    }
    ByteArrayOutputStream out = new ByteArrayOutputStream(256);
    codec.write(value, out);
    return new EncodedObject(BY_CODEC, out.toByteArray(), null);
  }

  private static @Nullable Object decode(int kind, Object array, Codec codec)
      throws IOException, ClassNotFoundException {
    return switch (kind) {
      case NULL -> null;
      case LATIN_1 -> new String((byte[]) array, StandardCharsets.ISO_8859_1);
      case UTF_16 -> new String((char[]) array);
      case BY_CODEC -> codec.read(new ByteArrayInputStream((byte[]) array));
      default -> array;
    };
  }

  private static boolean isLatin1(String text) {
    int bits = 0;
    for (int i = 0; i < text.length(); i++) {
      bits |= text.charAt(i);
    }
    return bits <= 0xFF;
  }

  private static Primitive layoutOf(int kind) {
    return kind < NULL ? PRIMITIVES[kind] : kind == UTF_16 ? Primitive.CHAR : Primitive.BYTE;
  }

  private static byte byteAt(Span bytes, long index) {
    return ((ByteBuffer) bytes.chunkAt(index)).get(bytes.positionOf(index));
  }

  private static void setByte(Span bytes, long index, int value) {
    ((ByteBuffer) bytes.chunkAt(index)).put(bytes.positionOf(index), (byte) value);
  }
}
