package io.github.rankgauge.bench;

import io.github.rankgauge.mpi.Comm;
import io.github.rankgauge.mpi.Op;
import io.github.rankgauge.mpi.internal.Agreement;
import io.github.rankgauge.mpi.internal.Communicator;
import io.github.rankgauge.mpi.internal.SecondLaunch;
import io.github.rankgauge.natives.Binding;
import io.github.rankgauge.natives.NativeLibraries;
import java.io.EOFException;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A job in C with no JVM and with MPI's own defaults, on the CPUs of this job's ranks. Each Java
 * rank sleeps while the C rank of its number works, and the other way round.
 */
final class CJob implements CLoops {
  private static final long LOOK_NANOS = 10_000_000;
  private static final int MOST_LOOKS = 6000;

  private final Comm world;
  private final ByteBuffer words = ByteBuffer.allocateDirect(16).order(ByteOrder.nativeOrder());
  private @Nullable Process launcher;
  private @Nullable SocketChannel channel;
  private String folder = "";

  private CJob(Comm world) {
    this.world = world;
  }

  /** Collective. If no such job starts, it tells why, and gives the loops within the JVM. */
  static CLoops beside(Comm world, Consumer<String> tell) {
    CJob job = new CJob(world);
    Optional<String> obstacle =
        world.nodes().count() > 1 ? Optional.of("the ranks are on several nodes") : job.start();
    if (obstacle.isEmpty()) {
      return job;
    }
    job.close();
    tell.accept("the C loops run within the JVM's process: " + obstacle.get());
    return new InJvm(world);
  }

  @Override
  public String name() {
    return "the same loop in a C job of its own";
  }

  @Override
  public double time(Loop loop, long times) {
    SocketChannel open = Objects.requireNonNull(channel);
    words.clear().putInt(loop.kind()).putInt(loop.bytes()).putInt(loop.window());
    try {
      open.write(words.putInt((int) times).flip());
      for (words.clear().limit(Double.BYTES); words.hasRemaining(); ) {
        if (open.read(words) < 0) {
          throw new EOFException("it has ended");
        }
      }
    } catch (IOException failure) {
      throw new UncheckedIOException("The job in C has failed", failure);
    }
    return words.getDouble(0);
  }

  /** The C ranks end when their channels do. */
  @Override
  public void close() {
    try {
      if (channel != null) {
        channel.close();
      }
      if (launcher != null && (channel == null || !launcher.waitFor(10, TimeUnit.SECONDS))) {
        launcher.destroy();
      }
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  private Optional<String> start() {
    Optional<String> failure = Optional.empty();
    boolean isOpenMpi = Communicator.of(world).session().isOpenMpi();
    List<Path> files = List.of();
    try {
      if (world.rank() == 0) {
        files = NativeLibraries.unpackYardstick(isOpenMpi ? "openmpi" : "mpich");
        folder = String.valueOf(files.get(0).getParent());
      }
    } catch (IOException unwritable) {
      failure = Optional.of(unwritable.toString());
    }
    folder = Agreement.textOf(world, 0, folder);
    failure = Agreement.first(world, failure);
    if (failure.isEmpty()) {
      failure = connect(files);
      world.barrier();
      removeFolder();
    }
    return failure;
  }

  private Optional<String> connect(List<Path> files) {
    Optional<String> failure = Optional.empty();
    try (ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
      try {
        server.bind(UnixDomainSocketAddress.of(folder + "/" + world.rank()));
        server.configureBlocking(false);
      } catch (IOException refused) {
        failure = Optional.of(refused.toString());
      }
      failure = Agreement.first(world, failure);
      if (failure.isEmpty()) {
        failure = Agreement.first(world, world.rank() == 0 ? launch(files) : Optional.empty());
      }
      return failure.isPresent() ? failure : awaitRanks(server);
    } catch (IOException unexpected) {
      throw new UncheckedIOException(unexpected);
    }
  }

  private Optional<String> launch(List<Path> files) {
    List<String> program =
        List.of(files.get(0).toString(), Binding.libraryFile(), files.get(1).toString(), folder);
    try {
      launcher =
          SecondLaunch.onThisNode(world.size(), program)
              .redirectErrorStream(true)
              .redirectOutput(new File(folder, "log"))
              .start();
      return Optional.empty();
    } catch (IOException failure) {
      return Optional.of(String.valueOf(failure.getMessage()));
    }
  }

  private Optional<String> awaitRanks(ServerSocketChannel server) throws IOException {
    for (int look = 0; look < MOST_LOOKS; look++) {
      LockSupport.parkNanos(LOOK_NANOS);
      channel = channel == null ? server.accept() : channel;
      if (world.allReduce(channel == null ? 0 : 1, Op.MIN) == 1) {
        return Optional.empty();
      } else if (world.broadcast(launcher != null && !launcher.isAlive(), 0)) {
        break;
      }
    }
    return Optional.of("its launch failed: " + Files.readString(Path.of(folder, "log")).strip());
  }

  private void removeFolder() {
    File[] files = world.rank() == 0 ? new File(folder).listFiles() : null;
    if (files != null) {
      List.of(files).forEach(File::delete);
      new File(folder).delete();
    }
  }
}
