package io.github.rankgauge.profile;

import io.github.rankgauge.storage.UnreadableFileException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordedFrame;
import jdk.jfr.consumer.RecordedMethod;
import jdk.jfr.consumer.RecordedStackTrace;
import jdk.jfr.consumer.RecordedThread;
import jdk.jfr.consumer.RecordingFile;
import org.jspecify.annotations.Nullable;

/** Reads the samples of a recording by the JDK or by async-profiler. */
final class JfrFile {
  static final String JAVA_SAMPLE = "jdk.ExecutionSample";
  static final String NATIVE_SAMPLE = "jdk.NativeMethodSample";
  static final int MAGIC = 0x464C5200;

  private static final int HEADER_BYTES = 68;
  private static final int SIZE_AT = 8;
  private static final int STATE_AT = 64;
  private static final int MOST_CACHED = 100_000;

  private static final Pattern LIBRARY =
      Pattern.compile(
          "(java|jdk|sun)[./]|io\\.github\\.rankgauge\\.(memory|monitor|mpi|natives|threads)\\.|.*\\$\\$Lambda");

  private final CallTree tree;

  /** The parser makes one object for each stack of a chunk. */
  private final IdentityHashMap<RecordedStackTrace, Place> nodes = new IdentityHashMap<>();

  /** {@code line} is a key of {@link SourceLine}, or empty. */
  private record Place(int node, String line) {}

  record Sample(int node, String line, long thread, long nanos, boolean inNative) {}

  private JfrFile(CallTree tree) {
    this.tree = tree;
  }

  /**
   * Adds each sample's stack to a tree, with no value. {@code name} is the file as the user knows
   * it.
   */
  static void read(Path file, Path name, CallTree tree, Consumer<Sample> samples)
      throws IOException {
    checkChunks(file, name);
    JfrFile reading = new JfrFile(tree);
    try (RecordingFile events = new RecordingFile(file)) {
      while (events.hasMoreEvents()) {
        RecordedEvent event = events.readEvent();
        String type = event.getEventType().getName();
        if (type.equals(JAVA_SAMPLE) || type.equals(NATIVE_SAMPLE)) {
          RecordedThread thread = event.getThread("sampledThread");
          long nanos = Duration.between(Instant.EPOCH, event.getStartTime()).toNanos();
          Place place = reading.placeOf(event.getStackTrace());
          samples.accept(
              new Sample(
                  place.node(),
                  place.line(),
                  thread == null ? 0 : thread.getJavaThreadId(),
                  nanos,
                  type.equals(NATIVE_SAMPLE)));
        }
      }
    } catch (IOException | RuntimeException | InternalError | StackOverflowError damaged) {
      throw new UnreadableFileException(name, "is a damaged JFR recording: " + damaged);
    }
  }

  /** The JDK's parser would wait for ever for a chunk that is still being written. */
  private static void checkChunks(Path file, Path name) throws IOException {
    try (RandomAccessFile in = new RandomAccessFile(file.toFile(), "r")) {
      byte[] bytes = new byte[HEADER_BYTES];
      ByteBuffer header = ByteBuffer.wrap(bytes);
      for (long start = 0; start < in.length(); start += header.getLong(SIZE_AT)) {
        in.seek(start);
        if (in.read(bytes) < HEADER_BYTES || header.getLong(SIZE_AT) > in.length() - start) {
          throw new UnreadableFileException(name, "is a truncated JFR recording");
        } else if (header.getInt(0) != MAGIC
            || header.getLong(SIZE_AT) < HEADER_BYTES
            || bytes[STATE_AT] != 0) {
          throw new UnreadableFileException(
              name, "is a JFR recording that is damaged, or was never finished");
        }
      }
    }
  }

  private Place placeOf(@Nullable RecordedStackTrace stack) {
    if (stack == null) {
      return new Place(tree.child(CallTree.ROOT, "[no stack]"), "");
    } else if (nodes.size() > MOST_CACHED) {
      nodes.clear();
    }
    return nodes.computeIfAbsent(
        stack,
        unseen -> {
          int node = stack.isTruncated() ? tree.child(CallTree.ROOT, "[truncated]") : CallTree.ROOT;
          List<RecordedFrame> frames = stack.getFrames();
          String line = "";
          boolean inMpi = false;
          for (int i = frames.size() - 1; i >= 0; i--) {
            String name = nameOf(frames.get(i).getMethod());
            node = tree.child(node, name);
            inMpi = inMpi || Merger.isMpi(name);
            if (frames.get(i).getLineNumber() > 0 && !LIBRARY.matcher(name).lookingAt()) {
              line = SourceLine.keyOf(fileOf(name), frames.get(i).getLineNumber(), name);
            }
          }
          return new Place(node, inMpi ? "" : line);
        });
  }

  /** A recording has no file names, so this is that of the outermost class. */
  private static String fileOf(String method) {
    return method
            .substring(0, Math.max(0, method.lastIndexOf('.')))
            .replaceFirst("\\$.*", "")
            .replace('.', '/')
        + ".java";
  }

  private static String nameOf(@Nullable RecordedMethod method) {
    if (method == null) {
      return "[unknown]";
    }
    String type = method.getType() == null ? "" : method.getType().getName();
    return FrameNames.normal(type.isEmpty() ? method.getName() : type + "." + method.getName());
  }
}
