package io.github.rankgauge.mpi;

import io.github.rankgauge.memory.Buffer;
import io.github.rankgauge.memory.internal.Buffers;
import io.github.rankgauge.memory.internal.Primitive;
import io.github.rankgauge.memory.internal.StagingPool;
import io.github.rankgauge.mpi.internal.Communicator;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Carries out the collectives of objects: first their sizes, and then the objects. Both count in
 * longs, so that a rank's blocks may have 16 GiB together.
 */
final class ObjectExchange {
  private final Comm comm;
  private final Communicator core;

  /** Objects that lie one after the other, in memory of the pool. */
  private final class Packed implements AutoCloseable {
    private final Blocks blocks;
    private final StagingPool.Block memory;

    /** Room for so many longs each. */
    Packed(long... sizes) {
      blocks = Blocks.of(sizes);
      memory = StagingPool.take(blocks.extent() * Long.BYTES, null);
    }

    Packed(List<EncodedObject> objects) {
      this(sizesOf(objects));
      for (int i = 0; i < objects.size(); i++) {
        objects.get(i).copyTo(memory.as(Primitive.BYTE), blocks.offset(i) * Long.BYTES);
      }
    }

    Buffer longs() {
      return Buffers.over(memory.as(Primitive.LONG).slice(0, blocks.extent()));
    }

    Outcome read(int index, int sender) {
      return EncodedObject.read(
          memory.as(Primitive.BYTE),
          blocks.offset(index) * Long.BYTES,
          blocks.count(index) * Long.BYTES,
          sender,
          core.codec(),
          core.session());
    }

    <T> List<T> readAll() {
      List<T> all = new ArrayList<>();
      for (int rank = 0; rank < blocks.size(); rank++) {
        all.add(read(rank, rank).get());
      }
      return all;
    }

    @Override
    public void close() {
      memory.close();
    }
  }

  ObjectExchange(Comm comm) {
    this.comm = comm;
    core = comm.core;
  }

  Outcome broadcast(Outcome object, int root) {
    boolean sends = core.isRoot(core.root(root));
    List<EncodedObject> own = sends ? List.of(comm.encode(object)) : List.of();
    long size = comm.broadcast(sends ? sizesOf(own)[0] : 0L, root);
    try (Packed packed = sends ? new Packed(own) : new Packed(size)) {
      comm.broadcast(packed.longs(), root);
      own.forEach(EncodedObject::throwIfFailed);
      return sends || object.failure() != null ? object : packed.read(0, root);
    }
  }

  <T> List<T> gather(T value, int root) {
    boolean receives = core.isRoot(core.root(root));
    List<EncodedObject> own =
        encoded(Collections.singletonList(core.isInter() && root < 0 ? null : value));
    long[] sizes = new long[receives ? core.peers() : 0];
    comm.gather(Buffer.of(sizesOf(own)), Buffer.of(sizes), root);
    try (Packed sent = new Packed(own);
        Packed all = new Packed(sizes)) {
      comm.gatherV(sent.longs(), all.longs(), all.blocks, root);
      own.forEach(EncodedObject::throwIfFailed);
      return all.readAll();
    }
  }

  <T> List<T> allGather(T value) {
    List<EncodedObject> own = encoded(Collections.singletonList(value));
    long[] sizes = new long[core.peers()];
    comm.allGather(Buffer.of(sizesOf(own)), Buffer.of(sizes));
    try (Packed sent = new Packed(own);
        Packed all = new Packed(sizes)) {
      comm.allGatherV(sent.longs(), all.longs(), all.blocks);
      own.forEach(EncodedObject::throwIfFailed);
      return all.readAll();
    }
  }

  Outcome scatter(@Nullable List<?> values, int root) {
    List<EncodedObject> all = core.isRoot(core.root(root)) ? oneForEach(values) : List.of();
    long[] size = new long[1];
    comm.scatter(Buffer.of(sizesOf(all)), Buffer.of(size), root);
    try (Packed sent = new Packed(all);
        Packed own = new Packed(size)) {
      comm.scatterV(sent.longs(), own.longs(), sent.blocks, root);
      all.forEach(EncodedObject::throwIfFailed);
      return own.read(0, root < 0 ? Comm.NO_RANK : root);
    }
  }

  <T> List<T> allToAll(@Nullable List<?> values) {
    List<EncodedObject> all = oneForEach(values);
    long[] sizes = new long[core.peers()];
    comm.allToAll(Buffer.of(sizesOf(all)), Buffer.of(sizes));
    try (Packed sent = new Packed(all);
        Packed received = new Packed(sizes)) {
      comm.allToAllV(sent.longs(), sent.blocks, received.longs(), received.blocks);
      all.forEach(EncodedObject::throwIfFailed);
      return received.readAll();
    }
  }

  /** A wrong list fails like its objects would, so that the other ranks learn of it. */
  private List<EncodedObject> oneForEach(@Nullable List<?> values) {
    if (values != null && values.size() == core.peers()) {
      return encoded(values);
    }
    String reason =
        core.peers()
            + " ranks need as many objects, not "
            + (values == null ? "null" : values.size());
    MpiException failure = new MpiException(core.session().explain(reason), ErrorClass.COUNT);
    return Collections.nCopies(core.peers(), comm.encode(Outcome.failed(failure, core.session())));
  }

  private List<EncodedObject> encoded(List<?> values) {
    return Arrays.stream(values.toArray())
        .map(value -> comm.encode(Outcome.of(value, core.session())))
        .toList();
  }

  private static long[] sizesOf(List<EncodedObject> objects) {
    return objects.stream().mapToLong(object -> object.bytes() / Long.BYTES).toArray();
  }
}
