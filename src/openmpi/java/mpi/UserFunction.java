package mpi;

import io.github.rankgauge.compat.Data;
import io.github.rankgauge.compat.Shape;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.util.Objects;

/** The function of a reduction. A subclass overrides one of the two methods. */
public abstract class UserFunction {
  public UserFunction() {}

  /** On arrays of the datatype's primitives. */
  public void call(Object inVec, Object inOutVec, int count, Datatype datatype)
      throws MPIException {
    throw new UnsupportedOperationException(
        getClass().getName() + " overrides neither of the methods call");
  }

  /** On the items' bytes. */
  public void call(ByteBuffer in, ByteBuffer inOut, int count, Datatype datatype)
      throws MPIException {
    int length = count * datatype.getExtent();
    Shape primitive = Shape.of(datatype.base);
    Data earlier = new Data(Array.newInstance(datatype.base.type(), length), 0, length, primitive);
    Data later = new Data(Array.newInstance(datatype.base.type(), length), 0, length, primitive);
    earlier.unpack(in, 0, earlier.bytes());
    later.unpack(inOut, 0, later.bytes());
    call(
        Objects.requireNonNull(earlier.memory()),
        Objects.requireNonNull(later.memory()),
        count,
        datatype);
    later.pack(inOut, 0);
  }
}
