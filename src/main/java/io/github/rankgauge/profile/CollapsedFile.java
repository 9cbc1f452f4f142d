package io.github.rankgauge.profile;

import io.github.rankgauge.storage.UnreadableFileException;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;

/** Reads collapsed stacks: lines such as {@code main;solve;dot 12}. */
final class CollapsedFile {
  private static final int LONGEST_LINE = 64 << 20;
  private static final int LONGEST_COUNT = 18;

  private final Path file;
  private final CallTree tree = new CallTree(ProfileReader.SAMPLES);

  /**
   * Neighbouring lines mostly begin alike, so the last one's frames are kept: their ends and nodes.
   */
  private String previous = "";

  private int[] ends = new int[64];
  private int[] nodes = new int[64];
  private int depth;
  private long number;

  private CollapsedFile(Path file) {
    this.file = file;
  }

  static CallTree read(Path file, InputStream bytes) throws IOException {
    CollapsedFile reading = new CollapsedFile(file);
    BufferedReader lines = new BufferedReader(reading.new Guarded(bytes), 1 << 16);
    try {
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        reading.add((reading.number++ == 0 ? line.replaceFirst("^\\uFEFF", "") : line).strip());
      }
    } catch (CharacterCodingException binary) {
      throw new UnreadableFileException(
          file, "is neither a JFR recording nor collapsed stacks in UTF-8");
    }
    return reading.tree;
  }

  private void add(String line) throws UnreadableFileException {
    if (line.isEmpty() || line.startsWith("# ")) {
      return;
    }
    int digits = line.length();
    while (digits > 0 && line.charAt(digits - 1) >= '0' && line.charAt(digits - 1) <= '9') {
      digits--;
    }
    if (digits == 0
        || !Character.isWhitespace(line.charAt(digits - 1))
        || line.length() - digits > LONGEST_COUNT) {
      if (line.startsWith("#")) {
        return;
      }
      throw new UnreadableFileException(
          file,
          (tree.size() == 1 ? "is neither a JFR recording nor collapsed stacks: " : "is damaged: ")
              + "line "
              + number
              + " is not frames, a space and a whole number of samples");
    }
    tree.add(
        nodeOf(line.substring(0, digits).stripTrailing()),
        0,
        Long.parseLong(line, digits, line.length(), 10));
  }

  private int nodeOf(String stack) {
    int same = 0;
    for (int most = Math.min(stack.length(), previous.length());
        same < most && stack.charAt(same) == previous.charAt(same); ) {
      same++;
    }
    while (depth > 0 && ends[depth - 1] >= same) {
      depth--;
    }
    for (int start = depth == 0 ? 0 : ends[depth - 1] + 1;
        start < stack.length();
        start = ends[depth++] + 1) {
      if (depth == ends.length) {
        ends = Arrays.copyOf(ends, 2 * depth);
        nodes = Arrays.copyOf(nodes, 2 * depth);
      }
      int end = stack.indexOf(';', start);
      ends[depth] = end < 0 ? stack.length() : end;
      nodes[depth] =
          tree.child(
              depth == 0 ? CallTree.ROOT : nodes[depth - 1],
              FrameNames.normal(stack.substring(start, ends[depth])));
    }
    previous = stack;
    return nodes[depth - 1];
  }

  /** Stops at a line with no end, before that has filled the memory. */
  private final class Guarded extends InputStreamReader {
    private long lineSeen;
    private long sinceThen;

    Guarded(InputStream bytes) {
      super(bytes, StandardCharsets.UTF_8.newDecoder());
    }

    @Override
    public int read(char[] buffer, int offset, int length) throws IOException {
      int count = super.read(buffer, offset, length);
      sinceThen = lineSeen == number ? sinceThen + count : 0;
      lineSeen = number;
      if (sinceThen > LONGEST_LINE) {
        throw new UnreadableFileException(
            file, "is past the limit of 64 MiB in line " + (number + 1));
      }
      return count;
    }
  }
}
