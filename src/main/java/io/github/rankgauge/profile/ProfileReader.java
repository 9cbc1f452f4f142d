package io.github.rankgauge.profile;

import io.github.rankgauge.internal.IoErrors;
import io.github.rankgauge.mpi.Comm;
import io.github.rankgauge.mpi.Op;
import io.github.rankgauge.mpi.TreeReduction;
import io.github.rankgauge.mpi.internal.Agreement;
import io.github.rankgauge.profile.internal.NodeStacks;
import io.github.rankgauge.storage.JsonFile;
import io.github.rankgauge.storage.JsonValue;
import io.github.rankgauge.storage.UnreadableFileException;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.zip.GZIPInputStream;

/** Tells a profile's files apart by their first bytes, and merges them. */
final class ProfileReader {
  static final String SAMPLES = "samples";

  private static final long LARGEST_UNZIPPED = 8L << 30;
  private static final int GZIP = 0x1F8B;
  private static final int HEAD_BYTES = 64;

  /** Reading takes twice as long as merging, so more would only hold more trees. */
  private static final int MOST_READERS = 3;

  private ProfileReader() {}

  static Profile read(List<Path> files, Consumer<String> warnings) throws IOException {
    Optional<Profile> stored = stored(files);
    if (stored.isPresent()) {
      return stored.get();
    }
    Merger merger = new Merger(List.of(SAMPLES));
    tellOfEmpty(addShare(merger, files, 0, 1), files, warnings);
    return merger.finish();
  }

  static Optional<Profile> read(Comm comm, List<Path> files, Consumer<String> warnings)
      throws IOException {
    Optional<Profile> stored =
        together(comm, () -> comm.rank() == 0 ? stored(files) : Optional.empty());
    if (comm.allReduce(stored.isPresent() ? 1 : 0, Op.MAX) == 1) {
      return stored;
    }
    Merger merger = new Merger(List.of(SAMPLES));
    List<Integer> own = together(comm, () -> addShare(merger, files, comm.rank(), comm.size()));
    List<Integer> empty =
        TreeReduction.union(comm, own.stream().map(String::valueOf).toList()).stream()
            .map(Integer::valueOf)
            .sorted()
            .toList();
    tellOfEmpty(empty, files, comm.rank() == 0 ? warnings : unheard -> {});
    return merger.finish(comm);
  }

  private interface Step<T> {
    T run() throws IOException;
  }

  private static <T> T together(Comm comm, Step<T> step) throws IOException {
    T result = null;
    Optional<String> failure = Optional.empty();
    try {
      result = step.run();
    } catch (IOException | OutOfMemoryError failed) {
      failure = Optional.of(String.valueOf(failed.getMessage()));
    }
    Agreement.refuse(comm, failure, IOException::new);
    return Objects.requireNonNull(result);
  }

  /** Returns the ranks whose files have no samples. */
  private static List<Integer> addShare(Merger merger, List<Path> files, int first, int step)
      throws IOException {
    List<Integer> empty = new ArrayList<>();
    int readers = Math.min(MOST_READERS, Runtime.getRuntime().availableProcessors());
    ExecutorService pool = Executors.newFixedThreadPool(readers);
    Deque<Future<CallTree>> ahead = new ArrayDeque<>();
    try {
      for (int rank = first, next = first; rank < files.size(); rank += step) {
        for (; next < files.size() && ahead.size() <= readers; next += step) {
          Path file = files.get(next);
          ahead.add(pool.submit(() -> treeOf(file)));
        }
        if (!add(merger, rank, files.get(rank), ahead.remove())) {
          empty.add(rank);
        }
      }
    } finally {
      pool.shutdownNow();
    }
    return empty;
  }

  /** Returns whether it has samples. */
  private static boolean add(Merger merger, int rank, Path file, Future<CallTree> reading)
      throws IOException {
    try {
      CallTree tree = reading.get();
      merger.add(rank, tree);
      return IntStream.range(0, tree.size()).anyMatch(node -> tree.value(node, 0) > 0);
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
      throw new UnreadableFileException(file, "was not read: the thread was interrupted");
    } catch (ExecutionException | IllegalArgumentException failed) {
      Throwable cause = Objects.requireNonNullElse(failed.getCause(), failed);
      throw cause instanceof IOException explained
          ? explained
          : new UnreadableFileException(file, "cannot be merged: " + cause.getMessage());
    }
  }

  private static void tellOfEmpty(List<Integer> empty, List<Path> files, Consumer<String> warnings)
      throws IOException {
    if (files.isEmpty()) {
      throw new IllegalArgumentException("There are no files");
    } else if (empty.size() == files.size()) {
      throw new UnreadableFileException(
          files.get(0), "has no samples" + (files.size() > 1 ? ", nor has any other file" : ""));
    }
    empty.forEach(
        rank ->
            warnings.accept(files.get(rank) + " has no samples, so rank " + rank + " counts as 0"));
  }

  private static CallTree treeOf(Path file) throws UnreadableFileException {
    try (InputStream raw = new BufferedInputStream(Files.newInputStream(file))) {
      boolean zipped = peek(raw).getInt() >>> Short.SIZE == GZIP;
      InputStream in = zipped ? new BufferedInputStream(new GZIPInputStream(raw)) : raw;
      if (peek(in).getInt() != JfrFile.MAGIC) {
        return CollapsedFile.read(file, in);
      }
      return zipped || !Files.isRegularFile(file) ? copyAndCount(in, file) : count(file, file);
    } catch (UnreadableFileException explained) {
      throw explained;
    } catch (EOFException cut) {
      throw new UnreadableFileException(file, "is truncated");
    } catch (IOException failure) {
      throw new UnreadableFileException(file, "cannot be read: " + IoErrors.of(failure));
    }
  }

  /** The JDK's parser takes only a plain file. */
  private static CallTree copyAndCount(InputStream in, Path name) throws IOException {
    Path copy = Files.createTempFile("rankgauge", ".jfr");
    try (OutputStream out = Files.newOutputStream(copy)) {
      for (byte[] part = in.readNBytes(1 << 20); part.length > 0; part = in.readNBytes(1 << 20)) {
        out.write(part);
        if (Files.size(copy) > LARGEST_UNZIPPED) {
          throw new UnreadableFileException(name, "is past the limit of 8 GiB when unzipped");
        }
      }
      return count(copy, name);
    } finally {
      Files.delete(copy);
    }
  }

  private static CallTree count(Path file, Path name) throws IOException {
    CallTree tree = new CallTree(SAMPLES);
    JfrFile.read(
        file,
        name,
        tree,
        sample -> {
          tree.add(sample.node(), 0, 1);
          tree.addToLine(sample.line(), 1);
        });
    return tree;
  }

  /** The profile that one path stands for, unless it is a rank's samples. */
  private static Optional<Profile> stored(List<Path> files) throws IOException {
    Path path = files.size() == 1 ? files.get(0) : null;
    if (path == null || !(Files.isDirectory(path) || Files.isRegularFile(path))) {
      return Optional.empty();
    } else if (Files.isDirectory(path)) {
      return Optional.of(RunProfile.in(path));
    } else if (NodeStacks.jobOf(path).isPresent()) {
      return Optional.of(RunProfile.ofJobOf(path));
    }
    ByteBuffer head;
    try (InputStream in = new BufferedInputStream(Files.newInputStream(path))) {
      head = peek(in);
    } catch (IOException failure) {
      throw new UnreadableFileException(path, "cannot be read: " + IoErrors.of(failure));
    }
    int kind = head.duplicate().order(ByteOrder.LITTLE_ENDIAN).getInt(Integer.BYTES);
    if (kind == Packed.TREE || kind == Packed.ADDRESSES) {
      return Optional.of(RankTrees.ofJob(path));
    } else if (!StandardCharsets.UTF_8
        .decode(head)
        .toString()
        .matches("(?s)\\uFEFF?\\s*\\{\\s*\".*")) {
      return Optional.empty();
    }
    JsonValue top = JsonFile.read(path, "a profile");
    if (top.get("format").is("rankgauge-run") && path.endsWith("run.json")) {
      return Optional.of(RunProfile.in(path.resolveSibling(".").normalize()));
    } else if (!ProfileFile.FORMAT.describes(top)) {
      throw top.refusal("is JSON, but neither a rankgauge-profile nor the run.json of a run");
    }
    return Optional.of(ProfileFile.read(top));
  }

  private static ByteBuffer peek(InputStream in) throws IOException {
    in.mark(HEAD_BYTES);
    byte[] head = Arrays.copyOf(in.readNBytes(HEAD_BYTES), HEAD_BYTES);
    in.reset();
    return ByteBuffer.wrap(head);
  }
}
