import io.github.rankgauge.collectives.Collectives;
import io.github.rankgauge.memory.Buffer;
import io.github.rankgauge.memory.Ints;
import io.github.rankgauge.memory.Memory;
import io.github.rankgauge.mpi.Comm;
import io.github.rankgauge.mpi.Mpi;
import io.github.rankgauge.mpi.Op;
import io.github.rankgauge.mpi.PersistentRequest;
import io.github.rankgauge.mpi.Request;
import io.github.rankgauge.mpi.ThreadLevel;
import io.github.rankgauge.mpi.Window;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Buffers over an Arena's memory, on two ranks. It needs JDK 22. */
public class InArenas {
  /** So large that closing unmaps it. */
  private static final long BYTES = 64 << 20;

  public static void main(String[] arguments) {
    Mpi.run(
        ThreadLevel.SERIALIZED,
        mpi -> {
          for (Supplier<Arena> kind :
              List.<Supplier<Arena>>of(Arena::ofConfined, Arena::ofShared)) {
            closedBefore(mpi.world(), kind.get());
            closedUnderARequest(mpi.self(), kind.get());
            closedUnderAWindow(mpi.world(), kind.get());
          }
          closedUnderABlockingCall(mpi.world());
          viewedAsASegment(mpi.world());
          System.out.println("survived");
        });
  }

  static void viewedAsASegment(Comm world) {
    Ints ints = Memory.host().ints(BYTES / Integer.BYTES);
    MemorySegment segment = MemorySegment.ofBuffer(ints.asByteBuffer());
    require(segment.address() == ints.address());
    segment.set(ValueLayout.JAVA_INT, 0, 21);
    world.allReduce(ints.slice(0, 1), Op.SUM);
    require(ints.get(0) == 42);
    ints.close();
    System.gc();
    segment.fill((byte) 1);
  }

  static void closedBefore(Comm world, Arena arena) {
    MemorySegment memory = arena.allocate(BYTES, Long.BYTES);
    Buffer bytes = Buffer.of(memory.asByteBuffer());
    Buffer ints = Buffer.of(memory.asByteBuffer().order(ByteOrder.nativeOrder()).asIntBuffer());
    memory.set(ValueLayout.JAVA_INT, 0, 21);
    world.allReduce(ints.slice(0, 1), Op.SUM);
    require(memory.get(ValueLayout.JAVA_INT, 0) == 42);
    try (PersistentRequest prepared = world.prepareSend(bytes, world.rank(), 0);
        Collectives fast = Collectives.on(world)) {
      arena.close();
      refused(() -> world.broadcast(bytes, 0), "Comm.broadcast: the Arena");
      refused(() -> world.allReduce(ints.slice(1, 1000), Op.SUM), "the Arena");
      refused(() -> world.startReceive(ints, 0, 0), "the Arena");
      refused(() -> world.window(bytes), "the Arena");
      refused(() -> fast.broadcast(bytes, 0), "the Arena");
      refused(prepared::start, "the Arena");
    }
  }

  static void closedUnderARequest(Comm self, Arena arena) {
    MemorySegment memory = arena.allocate(BYTES);
    Request receive = self.startReceive(Buffer.of(memory.asByteBuffer()), 0, 0);
    refused(arena::close, "");
    self.send(Buffer.of(new byte[] {7}), 0, 0);
    CompletableFuture.runAsync(receive::await).join();
    require(memory.get(ValueLayout.JAVA_BYTE, 0) == 7);
    try (PersistentRequest again = self.prepareReceive(Buffer.of(memory.asByteBuffer()), 0, 0)) {
      again.start();
      refused(arena::close, "");
      self.send(Buffer.of(new byte[] {8}), 0, 0);
      again.await();
    }
    arena.close();
  }

  static void closedUnderAWindow(Comm world, Arena arena) {
    MemorySegment memory = arena.allocate(BYTES);
    Window window = world.window(Buffer.of(memory.asByteBuffer()));
    refused(arena::close, "");
    window.free();
    arena.close();
  }

  /** Files pace the ranks, since rank 0's second thread is in MPI. */
  static void closedUnderABlockingCall(Comm world) throws Exception {
    if (world.rank() == 1) {
      world.probe(0, 0);
      Files.createFile(Path.of("sending"));
      awaitFile("refused");
      world.receive(Buffer.of(new byte[(int) BYTES]), 0, 0);
      return;
    }
    Arena arena = Arena.ofShared();
    Buffer data = Buffer.of(arena.allocate(BYTES).asByteBuffer());
    CompletableFuture<Void> sending =
        CompletableFuture.runAsync(() -> world.sendSynchronous(data, 1, 0));
    awaitFile("sending");
    refused(arena::close, "");
    Files.createFile(Path.of("refused"));
    sending.join();
    arena.close();
  }

  static void awaitFile(String name) throws InterruptedException {
    while (!Files.exists(Path.of(name))) {
      Thread.sleep(10);
    }
  }

  static void refused(Runnable step, String reason) {
    try {
      step.run();
    } catch (IllegalStateException refusal) {
      if (refusal.getMessage().contains(reason)) {
        return;
      }
      throw refusal;
    }
    throw new AssertionError("Nothing was thrown");
  }

  static void require(boolean holds) {
    if (!holds) {
      throw new AssertionError("Wrong value");
    }
  }
}
