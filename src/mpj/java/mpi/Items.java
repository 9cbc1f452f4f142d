package mpi;

import io.github.rankgauge.compat.Data;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a call names on one side: so many of a datatype, in an array from an offset on. */
record Items(@Nullable Object array, int offset, int count, Datatype type) {
  /** For primitives. */
  Data data() {
    Class<?> element = array == null ? null : array.getClass().componentType();
    if (element != null && element != type.primitive.type() && count > 0 && type.Size() > 0) {
      throw new MPIException(
          "An array of " + element.getTypeName() + " does not fit a datatype of " + type.primitive);
    }
    return new Data(array, (long) offset * type.primitive.bytes(), count, type.bytes);
  }

  /** The same, with a block for each rank. */
  Data data(int[] counts, int[] displacements) {
    return new Data(
        array,
        data().offset(),
        0,
        type.bytes,
        new Data.Table(counts, displacements, type.primitive.bytes()));
  }

  /** One rank's block, where this is the first of equal ones. */
  Items block(int rank) {
    return new Items(array, offset + rank * count * type.Extent(), count, type);
  }

  Items block(int rank, int[] counts, int[] displacements) {
    return new Items(array, offset + displacements[rank], counts[rank], type);
  }

  /** For objects: those of the message, in an array of the program's own type. */
  Object[] objects() {
    if (type.baseType == Datatype.PACKED) {
      mpjbuf.Buffer packed = packed();
      return Stream.concat(
              Stream.of(Arrays.copyOf(packed.packedBytes().array(), count)),
              packed.packedObjects().stream())
          .toArray();
    }
    int[] indices = indices();
    Object[] all = indices.length == 0 ? new Object[0] : all();
    Object[] picked = (Object[]) Array.newInstance(all.getClass().componentType(), indices.length);
    Arrays.setAll(picked, i -> all[indices[i]]);
    return picked;
  }

  /** Stores a message's objects, and returns their number. */
  int store(Object[] message) {
    if (type.baseType == Datatype.PACKED) {
      return storePacked(message);
    }
    int[] indices = indices();
    if (message.length > indices.length) {
      throw new MPIException(
          "The message has "
              + message.length
              + " objects, and there is room for "
              + indices.length);
    }
    for (int i = 0; i < message.length; i++) {
      try {
        all()[indices[i]] = message[i];
      } catch (ArrayStoreException wrongType) {
        throw new MPIException(wrongType);
      }
    }
    return message.length;
  }

  private int storePacked(Object[] message) {
    byte[] bytes = (byte[]) message[0];
    mpjbuf.Buffer packed = packed();
    if (bytes.length > packed.packedBytes().capacity()) {
      throw new MPIException(
          "The message has " + bytes.length + " packed bytes, which the buffer cannot hold");
    }
    packed.clear();
    packed.packedBytes().put(0, bytes);
    Arrays.stream(message).skip(1).forEach(part -> packed.packedObjects().add((byte[]) part));
    return bytes.length;
  }

  private int[] indices() {
    int length = count == 0 ? 0 : all().length;
    long[] indices = type.elements.offsets(count).map(at -> at + offset).toArray();
    if (count < 0 || Arrays.stream(indices).anyMatch(at -> at < 0 || at >= length)) {
      throw new MPIException(
          count + " items from " + offset + " on do not lie in the array of " + length);
    }
    return Arrays.stream(indices).mapToInt(at -> (int) at).toArray();
  }

  private Object[] all() {
    if (array instanceof Object[] objects) {
      return objects;
    }
    throw new MPIException("MPI.OBJECT needs an array of objects");
  }

  private mpjbuf.Buffer packed() {
    if (array instanceof mpjbuf.Buffer packed) {
      return packed;
    }
    throw new MPIException("MPI.PACKED needs an mpjbuf.Buffer");
  }
}
