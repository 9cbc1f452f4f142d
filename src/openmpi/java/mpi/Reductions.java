package mpi;

import io.github.rankgauge.compat.Operand;
import io.github.rankgauge.compat.Operator;
import io.github.rankgauge.compat.ReductionCall;
import io.github.rankgauge.compat.ReductionCall.Kind;
import io.github.rankgauge.mpi.Mpi;
import java.nio.Buffer;
import org.jspecify.annotations.Nullable;

/**
 * The part of {@link Comm} that combines the ranks' data. A call with a single buffer works in
 * place.
 */
abstract class Reductions extends NeighborExchanges {
  Reductions(Errhandler errors) {
    super(errors);
  }

  public void reduce(Object sendbuf, Object recvbuf, int count, Datatype type, Op op, int root)
      throws MPIException {
    errors.run(
        () -> reduction(Kind.REDUCE, sendbuf, recvbuf, count, null, type, op, root(root)).run());
  }

  public Request iReduce(Buffer sendbuf, Buffer recvbuf, int count, Datatype type, Op op, int root)
      throws MPIException {
    return start(
        () -> reduction(Kind.REDUCE, sendbuf, recvbuf, count, null, type, op, root(root)).start(),
        sendbuf,
        recvbuf);
  }

  public void reduce(Object buf, int count, Datatype type, Op op, int root) throws MPIException {
    errors.run(() -> reduction(Kind.REDUCE, buf, buf, count, null, type, op, root(root)).run());
  }

  public Request iReduce(Buffer buf, int count, Datatype type, Op op, int root)
      throws MPIException {
    return start(
        () -> reduction(Kind.REDUCE, buf, buf, count, null, type, op, root(root)).start(), buf);
  }

  public void allReduce(Object sendbuf, Object recvbuf, int count, Datatype type, Op op)
      throws MPIException {
    errors.run(() -> reduction(Kind.ALL_REDUCE, sendbuf, recvbuf, count, null, type, op, 0).run());
  }

  public Request iAllReduce(Buffer sendbuf, Buffer recvbuf, int count, Datatype type, Op op)
      throws MPIException {
    return start(
        () -> reduction(Kind.ALL_REDUCE, sendbuf, recvbuf, count, null, type, op, 0).start(),
        sendbuf,
        recvbuf);
  }

  public void allReduce(Object buf, int count, Datatype type, Op op) throws MPIException {
    errors.run(() -> reduction(Kind.ALL_REDUCE, buf, buf, count, null, type, op, 0).run());
  }

  public Request iAllReduce(Buffer buf, int count, Datatype type, Op op) throws MPIException {
    return start(() -> reduction(Kind.ALL_REDUCE, buf, buf, count, null, type, op, 0).start(), buf);
  }

  public void reduceScatter(Object sendbuf, Object recvbuf, int[] counts, Datatype type, Op op)
      throws MPIException {
    errors.run(() -> reduction(Kind.SCATTER_V, sendbuf, recvbuf, 0, counts, type, op, 0).run());
  }

  public Request iReduceScatter(Buffer sendbuf, Buffer recvbuf, int[] counts, Datatype type, Op op)
      throws MPIException {
    return start(
        () -> reduction(Kind.SCATTER_V, sendbuf, recvbuf, 0, counts, type, op, 0).start(),
        sendbuf,
        recvbuf);
  }

  public void reduceScatter(Object buf, int[] counts, Datatype type, Op op) throws MPIException {
    errors.run(() -> reduction(Kind.SCATTER_V, buf, buf, 0, counts, type, op, 0).run());
  }

  public Request iReduceScatter(Buffer buf, int[] counts, Datatype type, Op op)
      throws MPIException {
    return start(() -> reduction(Kind.SCATTER_V, buf, buf, 0, counts, type, op, 0).start(), buf);
  }

  public void reduceScatterBlock(Object sendbuf, Object recvbuf, int count, Datatype type, Op op)
      throws MPIException {
    errors.run(() -> reduction(Kind.SCATTER, sendbuf, recvbuf, count, null, type, op, 0).run());
  }

  public Request iReduceScatterBlock(
      Buffer sendbuf, Buffer recvbuf, int count, Datatype type, Op op) throws MPIException {
    return start(
        () -> reduction(Kind.SCATTER, sendbuf, recvbuf, count, null, type, op, 0).start(),
        sendbuf,
        recvbuf);
  }

  public void reduceScatterBlock(Object buf, int count, Datatype type, Op op) throws MPIException {
    errors.run(() -> reduction(Kind.SCATTER, buf, buf, count, null, type, op, 0).run());
  }

  public Request iReduceScatterBlock(Buffer buf, int count, Datatype type, Op op)
      throws MPIException {
    return start(() -> reduction(Kind.SCATTER, buf, buf, count, null, type, op, 0).start(), buf);
  }

  public static void reduceLocal(Object inBuf, Object inOutBuf, int count, Datatype type, Op op)
      throws MPIException {
    MPI.run(
        () -> {
          Operator operator = op.on(type);
          Operand later = Operand.of(type.in(inOutBuf, count), operator.element());
          Mpi.current()
              .reduceLocally(
                  Operand.of(type.in(inBuf, count), operator.element()).buffer(),
                  later.buffer(),
                  operator.op());
          later.deliver();
        });
  }

  final ReductionCall reduction(
      Kind kind,
      Object send,
      Object receive,
      int count,
      int @Nullable [] counts,
      Datatype type,
      Op op,
      int root) {
    return new ReductionCall(
        collectives(),
        kind,
        type.in(send, count),
        type.in(receive, count),
        counts,
        op.on(type),
        root);
  }
}
