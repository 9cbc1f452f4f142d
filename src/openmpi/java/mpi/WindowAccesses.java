package mpi;

import io.github.rankgauge.compat.Data;
import io.github.rankgauge.compat.Operand;
import io.github.rankgauge.compat.Receipt;
import io.github.rankgauge.compat.Shape;
import io.github.rankgauge.compat.Transfer;
import io.github.rankgauge.mpi.ErrorClass;
import io.github.rankgauge.mpi.MpiException;
import io.github.rankgauge.mpi.Window;
import java.nio.Buffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The part of {@link Win} that reaches other ranks' memory. The binding's window is one of bytes.
 */
abstract class WindowAccesses {
  Errhandler errors = MPI.ERRORS_ARE_FATAL;

  /** The bytes of a displacement of 1, on each rank. */
  int[] units = new int[0];

  private final List<Copy> undelivered = new ArrayList<>();
  private int endedEpochs;

  /** What a get has filled in place of the program's buffer. */
  private record Copy(int target, Operand data) {}

  private record Place(
      int rank, long index, io.github.rankgauge.memory.Datatype pattern, long bytes) {}

  abstract Window window();

  public void put(
      Buffer origin,
      int orgCount,
      Datatype orgType,
      int targetRank,
      int targetDisp,
      int targetCount,
      Datatype targetType)
      throws MPIException {
    send(origin, orgCount, orgType, targetRank, targetDisp, targetCount, targetType, null, false);
  }

  public Request rPut(
      Buffer origin,
      int orgCount,
      Datatype orgType,
      int targetRank,
      int targetDisp,
      int targetCount,
      Datatype targetType)
      throws MPIException {
    return send(
        origin, orgCount, orgType, targetRank, targetDisp, targetCount, targetType, null, true);
  }

  public void get(
      Buffer origin,
      int orgCount,
      Datatype orgType,
      int targetRank,
      int targetDisp,
      int targetCount,
      Datatype targetType)
      throws MPIException {
    requireAlike(origin, orgType, targetType);
    errors.run(
        () -> {
          if (targetRank != MPI.PROC_NULL) {
            Place to = at(targetRank, targetDisp, targetCount, targetType);
            io.github.rankgauge.memory.Buffer data = filled(to, orgType.in(origin, orgCount));
            window().get(data, to.rank(), to.index(), to.pattern());
          }
        });
  }

  public Request rGet(
      Buffer origin,
      int orgCount,
      Datatype orgType,
      int targetRank,
      int targetDisp,
      int targetCount,
      Datatype targetType)
      throws MPIException {
    get(origin, orgCount, orgType, targetRank, targetDisp, targetCount, targetType);
    return endLocally(targetRank);
  }

  public void accumulate(
      Buffer origin,
      int orgCount,
      Datatype orgType,
      int targetRank,
      int targetDisp,
      int targetCount,
      Datatype targetType,
      Op op)
      throws MPIException {
    send(origin, orgCount, orgType, targetRank, targetDisp, targetCount, targetType, op, false);
  }

  public Request rAccumulate(
      Buffer origin,
      int orgCount,
      Datatype orgType,
      int targetRank,
      int targetDisp,
      int targetCount,
      Datatype targetType,
      Op op)
      throws MPIException {
    return send(
        origin, orgCount, orgType, targetRank, targetDisp, targetCount, targetType, op, true);
  }

  public void getAccumulate(
      Buffer origin,
      int orgCount,
      Datatype orgType,
      Buffer resultAddr,
      int resultCount,
      Datatype resultType,
      int targetRank,
      int targetDisp,
      int targetCount,
      Datatype targetType,
      Op op)
      throws MPIException {
    requireAlike(origin, orgType, targetType);
    Errhandler.requireDirect(resultAddr);
    errors.run(
        () -> {
          if (targetRank != MPI.PROC_NULL) {
            Place to = at(targetRank, targetDisp, targetCount, targetType);
            io.github.rankgauge.memory.Buffer old =
                filled(to, resultType.in(resultAddr, resultCount));
            window()
                .getAndAccumulate(
                    op.equals(MPI.NO_OP) ? old : sent(to, orgType.in(origin, orgCount)),
                    old,
                    to.rank(),
                    to.index(),
                    to.pattern(),
                    op.on(targetType).op());
          }
        });
  }

  public Request rGetAccumulate(
      Buffer origin,
      int orgCount,
      Datatype orgType,
      Buffer resultAddr,
      int resultCount,
      Datatype resultType,
      int targetRank,
      int targetDisp,
      int targetCount,
      Datatype targetType,
      Op op)
      throws MPIException {
    getAccumulate(
        origin,
        orgCount,
        orgType,
        resultAddr,
        resultCount,
        resultType,
        targetRank,
        targetDisp,
        targetCount,
        targetType,
        op);
    return endLocally(targetRank);
  }

  public void fetchAndOp(
      Buffer origin, Buffer resultAddr, Datatype dataType, int targetRank, int targetDisp, Op op)
      throws MPIException {
    getAccumulate(
        origin, 1, dataType, resultAddr, 1, dataType, targetRank, targetDisp, 1, dataType, op);
  }

  public void compareAndSwap(
      Buffer origin,
      Buffer compareAddr,
      Buffer resultAddr,
      Datatype targetType,
      int targetRank,
      int targetDisp)
      throws MPIException {
    Errhandler.requireDirect(origin, compareAddr, resultAddr);
    errors.run(
        () -> {
          if (targetRank != MPI.PROC_NULL) {
            Place to = at(targetRank, targetDisp, 1, targetType);
            window()
                .compareAndSwap(
                    sent(to, targetType.in(compareAddr, 1)),
                    sent(to, targetType.in(origin, 1)),
                    filled(to, targetType.in(resultAddr, 1)),
                    to.rank(),
                    to.index());
          }
        });
  }

  /** Makes a call that completes the accesses to a rank, or with {@code ANY_SOURCE} to all. */
  final void complete(int target, Consumer<Window> call) throws MPIException {
    synchronize(
        window -> {
          if (target != MPI.PROC_NULL) {
            call.accept(window);
          }
        });
    synchronized (undelivered) {
      endedEpochs++;
      undelivered.removeIf(
          copy -> {
            boolean hasEnded = target == MPI.ANY_SOURCE || copy.target() == target;
            copy.data().deliver(hasEnded ? copy.data().buffer().size() : 0);
            return hasEnded;
          });
    }
  }

  final void synchronize(Consumer<Window> call) throws MPIException {
    errors.run(
        () -> {
          try {
            call.accept(window());
          } catch (IllegalStateException outOfOrder) {
            throw new MpiException(String.valueOf(outOfOrder.getMessage()), ErrorClass.RMA_SYNC);
          }
        });
  }

  /**
   * A put, or with an operator an accumulation. Once it has copied the origin, it has ended for the
   * program.
   */
  private Request send(
      Buffer origin,
      int count,
      Datatype type,
      int rank,
      int displacement,
      int targetCount,
      Datatype targetType,
      @Nullable Op op,
      boolean copies)
      throws MPIException {
    requireAlike(origin, type, targetType);
    errors.run(
        () -> {
          if (rank == MPI.PROC_NULL) {
            return;
          }
          Place to = at(rank, displacement, targetCount, targetType);
          Data data = fitting(to, type.in(origin, count));
          Operand sent = copies ? Operand.copyOf(data) : Operand.of(data);
          if (op == null) {
            window().put(sent.buffer(), rank, to.index(), to.pattern());
          } else {
            window().accumulate(sent.buffer(), rank, to.index(), to.pattern(), op.on(type).op());
          }
        });
    return new Request(Transfer.ended(Receipt.EMPTY), errors);
  }

  /** An access needs nothing of its target's program, so it may as well end at once. */
  private Request endLocally(int target) throws MPIException {
    if (target == MPI.PROC_NULL || window().isLocked(target)) {
      complete(target, window -> window.flushLocal(target));
      return new Request(Transfer.ended(Receipt.EMPTY), errors);
    }
    // MPI forbids a request without a lock, but Open MPI lets it end with the epoch.
    int epoch = endedEpochs;
    return new Request(Transfer.ended(Receipt.EMPTY), errors) {
      @Override
      void requireEndable() {
        if (epoch == endedEpochs) {
          throw new MpiException(
              "Without a lock, an access ends only with its epoch", ErrorClass.RMA_SYNC);
        }
      }
    };
  }

  private Place at(int rank, int displacement, int count, Datatype type) {
    if (rank < 0 || rank >= units.length) {
      throw new MpiException(
          "There is no rank " + rank + " among " + units.length, ErrorClass.RANK);
    }
    Shape shape = type.shape();
    return new Place(
        rank,
        (long) displacement * units[rank] + shape.first(),
        shape.pattern(),
        count * shape.size());
  }

  private static io.github.rankgauge.memory.Buffer sent(Place to, Data data) {
    return Operand.of(fitting(to, data)).buffer();
  }

  private static Data fitting(Place to, Data data) {
    if (data.bytes() > to.bytes()) {
      throw new MpiException(
          data.bytes() + " bytes do not fit into the target's " + to.bytes(), ErrorClass.TRUNCATE);
    }
    return data;
  }

  private io.github.rankgauge.memory.Buffer filled(Place from, Data data) {
    if (data.bytes() < from.bytes()) {
      throw new MpiException(
          "The target's " + from.bytes() + " bytes do not fit into " + data.bytes(),
          ErrorClass.TRUNCATE);
    }
    Operand operand = Operand.of(data.withCount(from.bytes() / Math.max(1, data.shape().size())));
    if (operand.isCopy()) {
      synchronized (undelivered) {
        undelivered.add(new Copy(from.rank(), operand));
      }
    }
    return operand.buffer();
  }

  private static void requireAlike(Buffer origin, Datatype own, Datatype targets) {
    Errhandler.requireDirect(origin);
    if (own.base != targets.base) {
      throw new IllegalArgumentException(
          "The origin's datatype is based on "
              + own.base
              + ", and the target's on "
              + targets.base);
    }
  }
}
