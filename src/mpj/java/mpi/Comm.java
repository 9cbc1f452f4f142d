package mpi;

import io.github.rankgauge.compat.FasterCollectives;
import io.github.rankgauge.compat.Groups;
import io.github.rankgauge.compat.Start;
import io.github.rankgauge.mpi.Codec;
import io.github.rankgauge.mpi.Mpi;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A communicator. */
public class Comm extends PointToPoint {
  public Group group;

  private @Nullable FasterCollectives collectives;
  private final Set<Integer> deletedKeys = ConcurrentHashMap.newKeySet();

  Comm(@Nullable FasterCollectives made) {
    collectives = made;
    handle = made == null ? 0 : Start.handleOf(made.comm());
    group = new Group(made == null ? null : made.comm().group());
  }

  public int Size() {
    return group.Size();
  }

  public int Rank() {
    return collectives != null ? core().rank() : group.Rank();
  }

  public Group Group() {
    return group;
  }

  public static int Compare(Comm comm1, Comm comm2) {
    return Group.numberOf(MPIException.get(() -> Groups.compare(comm1.core(), comm2.core())));
  }

  @SuppressWarnings("ReferenceEquality")
  public void Free() {
    if (collectives != null && this != MPI.COMM_WORLD && this != MPI.COMM_SELF) {
      MPIException.run(collectives::close);
      collectives = null;
      handle = 0;
    }
  }

  public boolean Test_inter() {
    return collectives().isInter();
  }

  /** This communicator is the bridge between the two leaders. */
  public Intercomm Create_intercomm(Comm localComm, int localLeader, int remoteLeader, int tag) {
    return MPIException.get(
        () ->
            new Intercomm(
                localComm
                    .collectives()
                    .derive(
                        localComm
                            .core()
                            .interComm(localLeader, core(), remoteLeader, Tags.toBinding(tag)))));
  }

  public Object Attr_get(int keyval) {
    List<Integer> values = List.of(Mpi.current().largestTag(), MPI.PROC_NULL, Rank());
    if (keyval < 0 || keyval >= values.size() || deletedKeys.contains(keyval)) {
      throw new MPIException("There is no attribute " + keyval);
    }
    return values.get(keyval);
  }

  public void Attr_delete(int keyval) {
    deletedKeys.add(keyval);
  }

  public int Pack_size(int incount, Datatype datatype) {
    return Math.multiplyExact(incount, datatype.getByteSize());
  }

  public int Pack(
      Object inbuf,
      int offset,
      int incount,
      Datatype datatype,
      mpjbuf.Buffer outbuf,
      int position) {
    Items items = new Items(inbuf, offset, incount, datatype);
    if (datatype.travelsAsObject()) {
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      try {
        Codec.JAVA.write(items.objects(), bytes);
      } catch (IOException unwritable) {
        throw new MPIException(unwritable);
      }
      outbuf.packedObjects().add(bytes.toByteArray());
    } else {
      MPIException.run(() -> items.data().pack(outbuf.packedBytes(), position));
    }
    return position + Pack_size(incount, datatype);
  }

  public int Unpack(
      mpjbuf.Buffer inbuf,
      int position,
      Object outbuf,
      int offset,
      int outcount,
      Datatype datatype) {
    Items items = new Items(outbuf, offset, outcount, datatype);
    int bytes = Pack_size(outcount, datatype);
    if (!datatype.travelsAsObject()) {
      MPIException.run(() -> items.data().unpack(inbuf.packedBytes(), position, bytes));
    } else if (inbuf.packedObjects().isEmpty()) {
      throw new MPIException("The buffer has no more objects");
    } else {
      try {
        items.store(
            (Object[]) Codec.JAVA.read(new ByteArrayInputStream(inbuf.packedObjects().remove())));
      } catch (IOException | ClassNotFoundException unreadable) {
        throw new MPIException(unreadable);
      }
    }
    return position + bytes;
  }

  public int Topo_test() {
    return MPI.UNDEFINED;
  }

  public void Abort(int errorcode) {
    Mpi.current().abort(errorcode);
  }

  @Override
  public Object clone() {
    return new Comm(duplicate());
  }

  @Override
  final FasterCollectives collectives() {
    if (collectives == null) {
      throw new MPIException("The communicator is null, or has been freed");
    }
    return collectives;
  }

  final FasterCollectives duplicate() {
    return MPIException.get(() -> collectives().derive(core().duplicate()));
  }
}
