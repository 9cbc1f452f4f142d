package io.github.rankgauge.mpi;

import io.github.rankgauge.memory.Buffer;
import io.github.rankgauge.mpi.internal.Agreement;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Reduces anything that can be packed and merged, up a binary tree in which rank r has the children
 * 2r + 1 and 2r + 2. So no rank holds more than its own value and one message. Each method is
 * collective; if a step throws on any rank, all throw {@link MpiException}.
 */
public final class TreeReduction {
  private TreeReduction() {}

  /**
   * The merge of all ranks' values, on rank 0.
   *
   * @param merge adds a packed value to one that it may change; it must be associative and
   *     commutative
   */
  public static <T> Optional<T> reduce(
      Comm comm, T own, Function<T, byte[]> pack, BiFunction<T, byte[], T> merge) {
    try (Comm tree = comm.duplicate()) {
      Attempt attempt = new Attempt();
      T merged = own;
      for (long child = 2L * tree.rank() + 1;
          child <= 2L * tree.rank() + 2 && child < tree.size();
          child++) {
        int[] length = new int[1];
        tree.receive(Buffer.of(length), (int) child, 0);
        // The child sends only once there is room, so that a lack of it leaves nobody waiting.
        byte[] packed = length[0] < 0 ? null : attempt.of(() -> new byte[length[0]]);
        tree.send(Buffer.of(new boolean[] {packed != null}), (int) child, 0);
        if (packed != null) {
          tree.receive(Buffer.of(packed), (int) child, 0);
          T soFar = merged;
          merged = Objects.requireNonNullElse(attempt.of(() -> merge.apply(soFar, packed)), soFar);
        }
      }
      T result = merged;
      if (tree.rank() > 0) {
        sendUp(tree, attempt.of(() -> pack.apply(result)));
      }
      attempt.throwIfAnyFailed(tree);
      return tree.rank() == 0 ? Optional.of(result) : Optional.empty();
    }
  }

  /** Rank 0's value, on every rank. The others pass an empty one. */
  public static <T> T broadcast(
      Comm comm, Optional<T> ofRoot, Function<T, byte[]> pack, Function<byte[], T> unpack) {
    Attempt attempt = new Attempt();
    byte[] own = comm.rank() == 0 ? attempt.of(() -> pack.apply(ofRoot.orElseThrow())) : null;
    int length = comm.allReduce(own == null ? 0 : own.length, Op.MAX);
    byte[] packed = own != null ? own : attempt.of(() -> new byte[length]);
    attempt.throwIfAnyFailed(comm);
    comm.broadcast(Buffer.of(Objects.requireNonNull(packed)), 0);
    T value = comm.rank() == 0 ? ofRoot.orElseThrow() : attempt.of(() -> unpack.apply(packed));
    attempt.throwIfAnyFailed(comm);
    return Objects.requireNonNull(value);
  }

  /** The strings that any rank has, in order, on every rank. */
  public static List<String> union(Comm comm, Collection<String> own) {
    BiFunction<Set<String>, byte[], Set<String>> merge =
        (strings, packed) -> {
          for (CharBuffer text = ByteBuffer.wrap(packed).asCharBuffer(); text.hasRemaining(); ) {
            char[] string = new char[text.get() << Character.SIZE | text.get()];
            text.get(string);
            strings.add(new String(string));
          }
          return strings;
        };
    Optional<Set<String>> all = reduce(comm, new TreeSet<>(own), TreeReduction::pack, merge);
    return List.copyOf(
        broadcast(comm, all, TreeReduction::pack, packed -> merge.apply(new TreeSet<>(), packed)));
  }

  private static byte[] pack(Set<String> strings) {
    long bytes = strings.stream().mapToLong(string -> Integer.BYTES + 2L * string.length()).sum();
    ByteBuffer packed = ByteBuffer.allocate(Math.toIntExact(bytes));
    for (String string : strings) {
      packed.putInt(string.length());
      string.chars().forEach(letter -> packed.putChar((char) letter));
    }
    return packed.array();
  }

  private static void sendUp(Comm tree, byte @Nullable [] packed) {
    int parent = (tree.rank() - 1) / 2;
    boolean[] wanted = new boolean[1];
    tree.send(Buffer.of(new int[] {packed == null ? -1 : packed.length}), parent, 0);
    tree.receive(Buffer.of(wanted), parent, 0);
    if (packed != null && wanted[0]) {
      tree.send(Buffer.of(packed), parent, 0);
    }
  }

  /** Holds a rank's first failure until all ranks can learn of it. */
  private static final class Attempt {
    private @Nullable Throwable failure;

    <T> @Nullable T of(Supplier<T> step) {
      try {
        return failure == null ? Objects.requireNonNull(step.get(), "A step returned null") : null;
      } catch (RuntimeException | OutOfMemoryError thrown) {
        failure = thrown;
        return null;
      }
    }

    void throwIfAnyFailed(Comm comm) {
      Optional<String> first =
          Agreement.first(
              comm,
              Optional.ofNullable(failure)
                  .map(own -> "The reduction failed on rank " + comm.rank() + ": " + own));
      if (first.isPresent()) {
        MpiException failed = new MpiException(first.get());
        failed.initCause(failure);
        throw failed;
      }
    }
  }
}
