package io.github.rankgauge.profile;

import io.github.rankgauge.storage.UnreadableFileException;
import java.io.EOFException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Merges the packed trees that a job's ranks have left. One tree is in memory at a time. */
final class RankTrees {
  private static final long MOST_RANKS = 10_000_000;

  private final Map<Integer, Place> places = new TreeMap<>();
  private int ranks;
  private Path current;

  private record Place(Path file, long offset, int length) {}

  private interface Indexer {
    void index(RankTrees trees, RandomAccessFile file) throws IOException;
  }

  private RankTrees(Path first) {
    current = first;
  }

  /** A job's {@code stacks.bin}: for each rank, a length and a tree. */
  static Profile ofJob(Path file) throws IOException {
    return read(
        List.of(file),
        (trees, in) -> {
          do {
            trees.note(trees.ranks++, Integer.reverseBytes(in.readInt()), in);
          } while (in.getFilePointer() < in.length());
        });
  }

  /** What the nodes of a job have saved while it ran; see watcher/snapshot.cpp. */
  static Profile ofNodes(List<Path> files) throws IOException {
    return read(
        files,
        (trees, in) -> {
          long ranks = Long.reverseBytes(in.readLong());
          Packed.require(ranks > 0 && ranks <= MOST_RANKS, "it has no ranks, or too many");
          trees.ranks = (int) ranks;
          while (in.getFilePointer() < in.length()) {
            trees.note(Long.reverseBytes(in.readLong()), Long.reverseBytes(in.readLong()), in);
          }
        });
  }

  private static Profile read(List<Path> files, Indexer indexer) throws IOException {
    RankTrees trees = new RankTrees(files.get(0));
    try {
      for (Path file : files) {
        trees.current = file;
        try (RandomAccessFile in = new RandomAccessFile(file.toFile(), "r")) {
          indexer.index(trees, in);
        }
      }
      return trees.merge();
    } catch (EOFException cut) {
      throw new UnreadableFileException(trees.current, "cannot be read: it ends early");
    } catch (IllegalArgumentException damaged) {
      throw new UnreadableFileException(trees.current, "cannot be read: " + damaged.getMessage());
    }
  }

  private void note(long rank, long length, RandomAccessFile in) throws IOException {
    long offset = in.getFilePointer();
    Packed.require(rank >= 0 && rank < ranks, "a tree is of no rank");
    Packed.require(
        length >= 0 && length <= Math.min(in.length() - offset, Integer.MAX_VALUE),
        "it ends early");
    places.put((int) rank, new Place(current, offset, (int) length));
    in.seek(offset + length);
  }

  private byte[] bytesAt(Place place) throws IOException {
    current = place.file();
    try (RandomAccessFile in = new RandomAccessFile(current.toFile(), "r")) {
      byte[] packed = new byte[place.length()];
      in.seek(place.offset());
      in.readFully(packed);
      return packed;
    }
  }

  private Profile merge() throws IOException {
    CodeNames names = new CodeNames();
    boolean hasNative = false;
    for (Place place : places.values()) {
      byte[] packed = bytesAt(place);
      if (Packed.isOfKind(Packed.ADDRESSES, packed)) {
        names.collect(AddressTree.unpack(packed));
        hasNative = true;
      }
    }
    names.lookUp();
    Merger merger =
        new Merger(
            hasNative ? List.of(Profiler.UNIT, Profile.MAIN_THREAD_WORK) : List.of(Profiler.UNIT));
    for (int rank = 0; rank < ranks; rank++) {
      Place place = places.get(rank);
      byte[] packed = place == null ? new CallTree(Profiler.UNIT).pack() : bytesAt(place);
      if (Packed.isOfKind(Packed.ADDRESSES, packed)) {
        merger.add(rank, NativeTrees.of(AddressTree.unpack(packed), names));
      } else {
        merger.add(
            rank, hasNative ? asOfOneThread(CallTree.unpack(packed)) : CallTree.unpack(packed));
      }
    }
    return merger.finish();
  }

  private static CallTree asOfOneThread(CallTree own) {
    Packed.require(own.metrics().equals(List.of(Profiler.UNIT)), "a tree has other metrics");
    CallTree tree = new CallTree(Profiler.UNIT, Profile.MAIN_THREAD_WORK);
    int[] places = tree.include(own);
    boolean[] inMpi = own.within(Merger::isMpi);
    for (int node = 0; node < places.length; node++) {
      tree.add(places[node], 0, own.value(node, 0));
      tree.add(places[node], 1, inMpi[node] ? 0 : own.value(node, 0));
    }
    tree.addLinesOf(own);
    return tree;
  }
}
